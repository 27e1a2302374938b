package org.prejni.benchmarks.opencl;

import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** One binding's side of {@code OpenClJobBenchmark}, whose comment says what each job does. */
public abstract class Jobs {
  /** What a launch adds to the counter. */
  public static final int STEP = 3;

  static final String SOURCE =
      """
      kernel void count(global long *counter, int step) { *counter += step; }
      kernel void twice(global float *x) { x[get_global_id(0)] *= 2; }
      """;

  private final Semaphore permits = new Semaphore(0);
  private volatile boolean hasFailed;

  public abstract void launchAndJoin(int count);

  public abstract void launchAndFinish(int count);

  /** Doubles each element on the device. */
  public abstract void twice(float[] array);

  public abstract long counter();

  /** Its callback calls {@link #ended}. */
  abstract void launchWithCallback(boolean inline);

  abstract void flush();

  /** Launches with a callback each, and returns once all have called back. */
  public final void call(int count, int inFlight, boolean inline) {
    permits.release(inFlight);
    for (int i = 0; i < count; i++) {
      take(1);
      launchWithCallback(inline);
    }
    take(inFlight);
    if (hasFailed || permits.availablePermits() != 0) {
      throw new IllegalStateException("a launch failed, or called back twice");
    }
  }

  final void ended(boolean isComplete) {
    if (!isComplete) {
      hasFailed = true;
    }
    permits.release();
  }

  private void take(int count) {
    if (permits.tryAcquire(count)) {
      return;
    }
    flush();
    try {
      if (!permits.tryAcquire(count, 1, TimeUnit.MINUTES)) {
        throw new IllegalStateException("some callbacks never came");
      }
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }
}
