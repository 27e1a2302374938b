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

  /** Below this, a transfer's time is its latency. */
  private static final long LEAST_TO_PIN = 256 << 10;

  private static final int HUGE_PAGE = 2 << 20;

  /** Whether a kernel can work on a copy where it is, with no further one on the device. */
  public final boolean isDeviceMemory;

  private final AtomicLong used = new AtomicLong();
  private final Spares copies = new Spares(BUDGET);
  private final Spares buffers;
  private final Scope scope;
  private final PinnedMemory pinned;

  /** {@code maxAllocation} is the devices'; spare buffers take a small part of that. */
  public Staging(Scope scope, long firstDevice, boolean isDeviceMemory, long maxAllocation) {
    this.scope = scope;
    this.isDeviceMemory = isDeviceMemory;
    buffers = new Spares(Math.min(BUDGET, maxAllocation / 4));
    pinned = new PinnedMemory(scope, firstDevice);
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

  Handle lendCopy(long size, boolean mayBlock) {
    if (used.get() > LIMIT) {
      throw new OutOfMemoryError(
          "commands that cannot start yet hold "
              + used.get()
              + " bytes of staging memory; set the user events that they wait for, or use direct"
              + " buffers");
    }
    // Up to an eighth more, so that sizes which are nearly alike share blocks.
    long step = Math.max(Long.highestOneBit(size) / 8, 64);
    boolean pins =
        mayBlock && !isDeviceMemory && size >= LEAST_TO_PIN && used.get() + size <= BUDGET;
    Handle memory =
        copies.lend(
            (size + step - 1) / step * step,
            pins ? this::newPinnedCopy : Staging::newCopy,
            () -> used.addAndGet(-size));
    used.addAndGet(size);
    return memory;
  }

  /** Its size is exact, so that a driver which checks a kernel's indexes still can. */
  Handle lendBuffer(long size) {
    return buffers.lend(size, this::newBuffer, () -> {});
  }

  private Handle newBuffer(long size) {
    return scope.adoptInUse(scope.driver.create(Cl.clCreateBuffer, scope.raw, 0, size, null));
  }

  private Handle newPinnedCopy(long size) {
    Handle memory = pinned.allocate(size);
    return memory == null ? newCopy(size) : memory;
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
