package org.prejni.tests.safety;

import java.util.Arrays;

/**
 * Collects as often as it can beside one thread that copies arrays, and goes on while the JVM
 * exits. The argument is how many milliseconds pass before that.
 */
final class LateStore {
  private static final int LENGTH = 1 << 16;

  static volatile byte[] garbage = {};
  private static volatile boolean exiting;

  private LateStore() {}

  public static void main(String[] arguments) throws InterruptedException {
    Threads.failTogether();
    System.loadLibrary("safety_late_store");
    Threads.startDaemon(LateStore::copyForGood);
    Threads.startDaemon(
        () -> {
          while (true) {
            garbage = new byte[1 << 16];
          }
        });
    Thread.sleep(Long.parseLong(arguments[0]));
    exiting = true;
    System.exit(0);
  }

  private static void copyForGood() {
    long[] ones = new long[LENGTH];
    long[] zeros = new long[LENGTH];
    Arrays.fill(ones, 1);
    while (!exiting) {
      read(ones, zeros);
    }
    while (true) {
      write(new long[LENGTH]);
    }
  }

  private static native void read(long[] one, long[] other);

  private static native void write(long[] array);
}
