package org.prejni.opencl.internal.memory;

import java.util.concurrent.atomic.AtomicLong;
import org.prejni.opencl.internal.driver.Handle;

/** One context's native copies of host data, and the budget for them. */
public final class Staging {
  /** Past this, a producer waits for the device. */
  private static final long BUDGET = 256L << 20;

  /** Past this it is refused, if only the program itself can let the commands go on. */
  private static final long LIMIT = Math.max(4 * BUDGET, Runtime.getRuntime().maxMemory());

  private final AtomicLong used = new AtomicLong();

  /** One command may have any size. */
  public boolean isOverBudget(long more) {
    return more > 0 && exceeds(more, BUDGET);
  }

  public boolean isOverLimit(long more) {
    return exceeds(more, LIMIT);
  }

  Handle allocate(long size) {
    if (used.get() > LIMIT) {
      throw new OutOfMemoryError(
          "commands that cannot start yet hold "
              + used.get()
              + " bytes of staging memory; set the user events that they wait for, or use direct"
              + " buffers");
    }
    Handle memory = Handle.allocate(size, 0, () -> used.addAndGet(-size));
    used.addAndGet(size);
    return memory;
  }

  private boolean exceeds(long more, long limit) {
    long now = used.get();
    return now > 0 && now + more > limit;
  }
}
