package org.prejni.tests.agent;

import java.util.Optional;

/** The agent's interface, as the library sees it. Every request is for row 1. */
final class Probe {
  static final long STATIC = 1L << 63;
  static final long DIRECT = 1L << 61;
  static final long ROW = 1L << 32;

  static {
    System.loadLibrary("agent_probe");
  }

  private Probe() {}

  record Answer(long handle, long id, Optional<Class<?>> holder) {
    boolean direct() {
      return (handle & DIRECT) != 0;
    }

    long offset() {
      return handle & 0xffff_ffffL;
    }
  }

  static Answer askAgent(Class<?> type, String name, String descriptor, boolean isStatic) {
    return answer(true, type, name, descriptor, isStatic);
  }

  static Answer askJni(Class<?> type, String name, String descriptor, boolean isStatic) {
    return answer(false, type, name, descriptor, isStatic);
  }

  private static Answer answer(
      boolean ofAgent, Class<?> type, String name, String descriptor, boolean isStatic) {
    long[] words = {ROW | (isStatic ? STATIC : 0), 0};
    Optional<Class<?>> holder = Optional.ofNullable(ask(ofAgent, type, name, descriptor, words));
    return new Answer(words[0], words[1], holder);
  }

  /** Whether the agent has the interface that is so many versions after the tests' own. */
  static native boolean knows(int ahead);

  static native String refusal();

  static native void refusalWithPending(Throwable pending);

  /** Whether inline writes go without a fence, which begins a moment after the agent's start. */
  static native boolean isUnfenced();

  static native boolean blocksReads();

  /** Whether the agent finds that value in the first element, an Integer. */
  static native boolean unboxes(Object[] array, int expected);

  /** Whether the agent's description of a native thread is right, and lapses when it detaches. */
  static native boolean describesThreads();

  /** The class's loader, or null if that lasts; Probe.class if the agent leaves it to JNI. */
  static native Object definer(Class<?> type);

  static native void runAtDeath(Runnable task);

  private static native Class<?> ask(
      boolean ofAgent, Class<?> type, String name, String descriptor, long[] words);
}
