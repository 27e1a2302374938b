package org.prejni.opencl.internal.command;

import java.util.concurrent.atomic.AtomicInteger;
import org.prejni.opencl.internal.driver.Cl;
import org.prejni.opencl.internal.driver.Driver;
import org.prejni.opencl.internal.driver.Handle;
import org.prejni.opencl.internal.driver.Trampoline;

/**
 * Holds SVM open until the command's turn, and then queues a callback. The memory's handle does the
 * freeing, so the driver's callback only keeps the driver from doing it.
 */
public final class SvmFree extends Command {
  private final Handle memory;
  private final Listener onFreed;
  private final AtomicInteger missing = new AtomicInteger(2);
  private boolean isReleased;

  public SvmFree(Callbacks callbacks, Handle memory, Runnable onFreed) {
    super(Cl.clEnqueueSVMFree.name(), NO_HOST_DATA);
    this.memory = memory;
    this.onFreed = callbacks.task(false, onFreed);
  }

  /** The callback takes this and the command's end, in either order. */
  public void accepted() {
    step();
  }

  @Override
  void prepare() {
    untilStopped().add(memory);
  }

  @Override
  void enqueue(Driver driver, long queue, long[] waits) {
    event =
        driver.enqueue(
            Cl.clEnqueueSVMFree,
            queue,
            waits,
            1,
            new long[] {memory.raw},
            Trampoline.SVM_FREE.address,
            0);
  }

  @Override
  void release() {
    super.release();
    if (!isReleased) {
      isReleased = true;
      step();
    }
  }

  private void step() {
    if (missing.decrementAndGet() == 0) {
      onFreed.eventEnded();
    }
  }
}
