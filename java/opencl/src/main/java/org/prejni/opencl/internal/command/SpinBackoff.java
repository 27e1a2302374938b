package org.prejni.opencl.internal.command;

/**
 * Says whether to spin before sleeping, since being woken takes longer than a short command. While
 * what is waited for outlasts the spin, ever fewer waits try it. Threads may race for it.
 */
final class SpinBackoff {
  static final long SPIN_NANOS = 100_000;

  private static final boolean HAS_SPARE_CPU = Runtime.getRuntime().availableProcessors() > 1;
  private static final int MOST_SKIPS = 255;

  private int skipsAfterMiss;
  private int skipsLeft;

  boolean shouldSpin() {
    if (skipsLeft > 0) {
      skipsLeft--;
      return false;
    }
    return HAS_SPARE_CPU;
  }

  void paidOff() {
    skipsAfterMiss /= 2;
  }

  /** A wait that did not spin took this long. Short ones soon bring the spinning back. */
  void slept(long nanos) {
    if (nanos < SPIN_NANOS) {
      skipsLeft /= 2;
    }
  }

  void missed() {
    skipsLeft = skipsAfterMiss;
    skipsAfterMiss = Math.min(2 * skipsAfterMiss + 1, MOST_SKIPS);
  }
}
