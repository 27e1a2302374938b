package org.prejni.opencl.internal.memory;

import java.util.concurrent.atomic.AtomicLong;
import org.prejni.opencl.internal.driver.Cl;
import org.prejni.opencl.internal.driver.Handle;
import org.prejni.opencl.internal.driver.Scope;

/**
 * One context's native copies of host data, the device's buffers for host data that kernels take,
 * and the budget for the copies.
 */
public final class Staging {
  /** Past this, a producer waits for the device. */
  private static final long BUDGET = 256L << 20;

  /** Past this it is refused, if only the program itself can let the commands go on. */
  private static final long LIMIT = Math.max(4 * BUDGET, Runtime.getRuntime().maxMemory());

  private static final int HUGE_PAGE = 2 << 20;

  /** Whether a kernel can work on a copy where it is, with no further one on the device. */
  public final boolean isDeviceMemory;

  private final AtomicLong used = new AtomicLong();
  private final Spares copies = new Spares(BUDGET, Staging::newCopy);
  private final Spares buffers;

  /** {@code maxAllocation} is the devices'; spare buffers take a small part of that. */
  public Staging(Scope scope, boolean isDeviceMemory, long maxAllocation) {
    this.isDeviceMemory = isDeviceMemory;
    buffers =
        new Spares(
            Math.min(BUDGET, maxAllocation / 4),
            size ->
                scope.adoptInUse(scope.driver.create(Cl.clCreateBuffer, scope.raw, 0, size, null)));
  }

  /** One command may have any size. */
  public boolean isOverBudget(long more) {
    return more > 0 && exceeds(more, BUDGET);
  }

  public boolean isOverLimit(long more) {
    return exceeds(more, LIMIT);
  }

  /** Frees what no command has used since the last call. Returns whether anything is kept. */
  public boolean trim() {
    boolean keepsCopies = copies.trim();
    return buffers.trim() || keepsCopies;
  }

  /** From now on, nothing is kept. */
  public void close() {
    copies.close();
    buffers.close();
  }

  Handle lendCopy(long size) {
    if (used.get() > LIMIT) {
      throw new OutOfMemoryError(
          "commands that cannot start yet hold "
              + used.get()
              + " bytes of staging memory; set the user events that they wait for, or use direct"
              + " buffers");
    }
    // Up to an eighth more, so that sizes which are nearly alike share blocks.
    long step = Math.max(Long.highestOneBit(size) / 8, 64);
    Handle memory = copies.lend((size + step - 1) / step * step, () -> used.addAndGet(-size));
    used.addAndGet(size);
    return memory;
  }

  /** Its size is exact, so that a driver which checks a kernel's indexes still can. */
  Handle lendBuffer(long size) {
    return buffers.lend(size, () -> {});
  }

  private static Handle newCopy(long size) {
    int alignment = size >= 2L * HUGE_PAGE ? HUGE_PAGE : Budget.alignmentFor(size);
    Handle memory = Handle.allocate(size, alignment, () -> {});
    memory.acquire();
    return memory;
  }

  private boolean exceeds(long more, long limit) {
    long now = used.get();
    return now > 0 && now + more > limit;
  }
}
