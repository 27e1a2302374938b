package org.prejni.tests.faults;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Sweeps inside a JVM that has libfaults; see {@code tests/faults/faults.h}. */
final class Faults {
  /** Mirrors {@code faults_kind}. */
  private static final int KINDS = 5;

  /** Only there to end a wait for what has leaked. */
  private static final int PATIENCE_MILLIS = 10_000;

  private static final List<String> CLEAR_WORDS =
      List.of(
          "OutOfMemoryError",
          "cannot start a thread",
          "CL_OUT_OF_HOST_MEMORY",
          "clSVMAlloc failed",
          "never reached the Java code");

  /** Whether the current attempt's fault lasts, so that not even a report may get through. */
  static volatile boolean isLasting;

  /** The sweeps to run; none means all. */
  static List<String> chosen = List.of();

  private Faults() {}

  /** Returns if the result is right, and throws the product's error, or an AssertionError. */
  interface Attempt {
    void run() throws Exception;
  }

  /** What an attempt may leave behind, besides what {@link #checkLeaks} would call lost. */
  enum Keeps {
    NOTHING,
    /** Nothing, once other threads have caught up. */
    NOTHING_SOON,
    /** What is set up at first use, and the agent's tables. */
    CACHES
  }

  /**
   * Fails each call together with all later ones, and then each alone. In this order no attempt
   * gets past its fault to finish a set-up that happens once, before that has had its faults.
   */
  static void sweep(String name, Keeps keeps, Attempt attempt) {
    if (!chosen.isEmpty() && !chosen.contains(name)) {
      return;
    }
    int injected = 0;
    // The OpenCL binding waits for memory to come back, rather than guess that a command has ended.
    for (boolean lasting : keeps == Keeps.NOTHING_SOON ? List.of(false) : List.of(true, false)) {
      // The number of calls varies where threads race, so one attempt with too few is no end.
      for (int nth = 1, misses = 0; misses < 3; nth++) {
        boolean wasMet = attempt(name, nth, lasting, keeps, attempt);
        injected += wasMet ? 1 : 0;
        misses = wasMet ? 0 : misses + 1;
      }
    }
    if (keeps == Keeps.CACHES) {
      checkLeaks();
    }
    if (injected == 0) {
      complain(name + " met no fault");
    }
    System.out.println(name + ": " + injected + " faults");
  }

  private static boolean attempt(
      String name, int nth, boolean lasting, Keeps keeps, Attempt attempt) {
    List<Integer> before = held();
    Throwable thrown = null;
    isLasting = lasting;
    arm(nth, lasting);
    try {
      attempt.run();
    } catch (Throwable e) {
      thrown = e;
    }
    String fault = disarm();
    if (thrown != null && (fault == null || !isClear(thrown))) {
      complain(name + " threw " + thrown + "; after " + fault);
    }
    // A driver never destroys a buffer whose unmap it refused, so its host memory has to stay. Any
    // other memory of such an attempt may be freed during a later one.
    boolean mayKeepBlocks = fault != null && fault.contains("Unmap");
    BooleanSupplier holdsTheSame =
        () ->
            held().subList(1, KINDS).equals(before.subList(1, KINDS))
                && (mayKeepBlocks || held(0) <= before.get(0));
    for (int wait = 0;
        keeps == Keeps.NOTHING_SOON && wait < PATIENCE_MILLIS && !holdsTheSame.getAsBoolean();
        wait++) {
      if (wait % 100 == 2) {
        // A mapping's memory lasts until its views are collected.
        System.gc();
      }
      LockSupport.parkNanos(1_000_000);
    }
    if (keeps != Keeps.CACHES && !holdsTheSame.getAsBoolean()) {
      complain(name + " held " + before + " and now holds " + held() + "; after " + fault);
    }
    return fault != null;
  }

  /** Whether it, or what it wraps, names the fault. */
  private static boolean isClear(Throwable thrown) {
    return CLEAR_WORDS.stream().anyMatch(thrown.toString()::contains)
        || (thrown.getCause() != null && isClear(thrown.getCause()));
  }

  static void complain(String message) {
    System.err.println("COMPLAINT: " + message.replace('\n', ' '));
  }

  private static List<Integer> held() {
    List<Integer> counts = new ArrayList<>();
    for (int kind = 0; kind < KINDS; kind++) {
      counts.add(held(kind));
    }
    return counts;
  }

  static native void arm(int nth, boolean lasting);

  /** While paused, calls neither count nor fail. */
  static native void pause(boolean paused);

  /** Returns the call that failed, or null if there were too few. */
  static native String disarm();

  static native int held(int kind);

  /** Complains of memory and references that prejni's static data does not lead to. */
  static native void checkLeaks();
}
