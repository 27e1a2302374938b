package org.prejni.tests.opencl.stub;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.function.BooleanSupplier;
import org.prejni.tests.support.Build;

/** Tells the stub driver in {@code tests/opencl/stub} what to do. For use inside a scenario. */
final class Stub {
  /** How the driver hands over what kernels print. */
  enum Printf {
    NONE,
    ARM_PRINTF,
    SET_PRINTF_CALLBACK
  }

  /** How the driver calls one-shot callbacks. */
  enum Delivery {
    PROMPT,
    /** While they are registered, and not when they are due. */
    EARLY,
    /** Twice, and again at {@link #deliverLate}. */
    REPEATED,
    /** Only at {@link #deliverLate}. */
    LATE,
    MISSING,
    /** With success for a failure, and the reverse. */
    WRONG_STATUS,
    /** The registration returns an error, and calls them all the same. */
    REFUSED
  }

  private static final long PATIENCE_NANOS = 60_000_000_000L;

  static {
    // The ICD loader opens the same file, so both see one driver.
    System.load(Build.testLibrary("stub_icd").toString());
  }

  private Stub() {}

  /** The version, 30 by default, is fixed at the first use of OpenCL. */
  static void pose(int version, Printf printf) {
    configure(version, indexOf(printf));
  }

  static void deliver(Delivery delivery) {
    setDelivery(indexOf(delivery));
  }

  /** Fails the scenario if the condition does not come true. */
  static void await(String what, BooleanSupplier condition) throws InterruptedException {
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      assertTrue(System.nanoTime() - start < PATIENCE_NANOS, "gave up waiting until " + what);
      Thread.sleep(2);
    }
  }

  static void awaitAllReleased() throws InterruptedException {
    await("every object is released", () -> liveObjects() == 0);
  }

  @SuppressWarnings("EnumOrdinal") // stub.h has the same enums.
  private static int indexOf(Enum<?> constant) {
    return constant.ordinal();
  }

  /** While the driver is paused, no build or command ends. */
  static native void setPaused(boolean paused);

  /** Makes the calls that were held back, on a new thread, and returns their number. */
  static native int deliverLate();

  /** Calls a context's error callback on a new thread, even if the context has been released. */
  static native void reportError(long context, byte[] text, byte[] privateData);

  /** Starts two threads that report errors until the process exits. */
  static native void storm(long context);

  static native int liveObjects();

  static native int liveNonEvents();

  /** Has the driver run a command whose wait list has failed, and report success. */
  static native void setIgnoresFailures(boolean ignores);

  /** Has each query of this event's status return {@code CL_OUT_OF_RESOURCES}; 0 ends that. */
  static native void failQueriesOf(long event);

  static native int failedQueries();

  /** How many callbacks have been registered on events. */
  static native int eventCallbacks();

  private static native void configure(int version, int printf);

  private static native void setDelivery(int delivery);
}
