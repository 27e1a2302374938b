package org.prejni.internal;

import java.nio.ByteBuffer;

/**
 * Holds the JVM's exit until native threads have left it, and keeps them out afterwards.
 *
 * <p>libprejni defines this class in the boot loader, where all its copies and versions share it,
 * so {@link #adopt} and the layout of the state (see exit_guard.h) never change. It has no native
 * method, because any copy may be unloaded.
 */
final class ExitGuard implements Runnable {
  private static final int LINE = 64;
  private static final long PATIENCE_NANOS = 1_000_000_000L;

  private static ByteBuffer state;
  private static ExitGuard hook;
  private static volatile boolean closed;

  private ExitGuard() {}

  /** Returns the process's state, which is {@code candidate} for the first caller. */
  static synchronized ByteBuffer adopt(ByteBuffer candidate) {
    if (state == null) {
      hook = new ExitGuard();
      state = candidate;
    }
    return state;
  }

  @Override
  public void run() {
    if (closed) {
      return;
    }
    state.put(0, (byte) 1);
    // This write and read of a volatile order the store above before the loads below. A thread that
    // enters counts itself and then reads the flag, so one of the two sides sees the other.
    closed = true;
    long start = System.nanoTime();
    while (closed && isAnyInside() && System.nanoTime() - start < PATIENCE_NANOS) {
      try {
        Thread.sleep(1);
      } catch (InterruptedException e) {
        // The exit goes on whatever the thread was asked, so keep waiting.
      }
    }
  }

  private static boolean isAnyInside() {
    for (int counter = LINE; counter < state.capacity(); counter += LINE) {
      if (state.getInt(counter) != 0) {
        return true;
      }
    }
    return false;
  }
}
