package org.prejni.tests.faults;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assertions.fail;

import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import org.prejni.dispatch.Dispatcher;
import org.prejni.tests.faults.Faults.Attempt;
import org.prejni.tests.faults.Faults.Keeps;

/**
 * Drives sweeps.c. The first argument is a {@link Keeps}: CACHES under the agent. Any others choose
 * the sweeps.
 */
final class CoreSweeps {
  /** More than the ring and its first spare chunk hold. */
  private static final int OVERFLOW = 20_000;

  private static Keeps keeps = Keeps.NOTHING;

  private CoreSweeps() {}

  public static void main(String[] arguments) throws Exception {
    keeps = Keeps.valueOf(arguments[0]);
    Faults.chosen = List.of(arguments).subList(1, arguments.length);
    System.loadLibrary("prejni-sweeps");
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, thrown) -> {
          if (!(thrown instanceof OutOfMemoryError || thrown instanceof ArithmeticException)) {
            Faults.complain("uncaught " + thrown);
          }
        });
    Target target = new Target();
    Object stranger = newTarget();

    sweepTwice("eager", () -> bindEagerly(target, null));
    ClassLoader loader = stranger.getClass().getClassLoader();
    sweep("lazy", () -> bindLazily(stranger, loader));
    sweep("absent type", () -> bindConstantOfAbsentType(stranger, loader));
    sweep("new loader", CoreSweeps::bindInNewLoader);
    sweep("uninitialised", () -> bindUninitialised(target, newLoader()));
    sweep("look-ups", () -> lookUp(newTarget(), null));
    sweep("natives", CoreSweeps::registerAndUnbind);
    sweep("loader", () -> findLoader(target, null));
    sweepRefusal("mismatches", UnsatisfiedLinkError.class, () -> bindMismatches(target, null));
    sweepRefusal("clean-up", ArithmeticException.class, () -> cleanUpAfterThrowing(target, null));

    bindForGood(target, null);
    sweepRefusal("throw", ArithmeticException.class, () -> throwFormatted(target, null));
    sweepRefusal("argument", IllegalArgumentException.class, () -> refuseArgument(target, null));
    sweepRefusal("count", IllegalArgumentException.class, () -> refuseCount(target, null));
    sweepRefusal("closed", IllegalStateException.class, () -> useClosedPeer(target, null));
    Class<ArithmeticException> error = ArithmeticException.class;
    sweepRefusal("closed by name", error, () -> acquireClosedPeer(target, null));
    sweepRefusal("closed in use", error, () -> closePeerInUse(new Target(), null));
    Object[] boxes = {10, new float[3], "", null};
    Faults.sweep("arguments", Keeps.CACHES, () -> walkArguments(target, boxes));
    sweep("strings", () -> convertStrings(target, "€".repeat(2000)));
    sweepTwice("spans", () -> acquireSpans(target, new long[4]));
    Object readOnly = ByteBuffer.allocateDirect(1).asReadOnlyBuffer();
    sweepRefusal("read-only", IllegalArgumentException.class, () -> refuseSpan(target, readOnly));
    sweepTwice("scopes", () -> enterScopes(target, null));
    sweep("callbacks", () -> callBack(target, null));
    sweepRefusal("to the caller", error, () -> throwToCaller(target, null));
    Thread.currentThread().setContextClassLoader(loader);
    sweep("scopes with a loader", () -> enterScopes(target, null));
    sweep("callbacks with a loader", () -> callBack(target, null));
    Thread.currentThread().setContextClassLoader(ClassLoader.getSystemClassLoader());
    sweep("dispatch", () -> dispatchTo(new Dispatcher(CoreSweeps.class), 2));
    sweep("weak dispatch", () -> dispatchTo(new Dispatcher(stranger.getClass()), 2));
    sweepOverflow();
  }

  private static final class Registered {
    static native int seven();

    static native int again();
  }

  /** Whatever fails, no method stays registered. */
  private static void registerAndUnbind() {
    try {
      registerNatives(null, null);
    } finally {
      assertThrows(UnsatisfiedLinkError.class, Registered::seven);
      assertThrows(UnsatisfiedLinkError.class, Registered::again);
    }
  }

  private static void sweep(String name, Attempt attempt) {
    Faults.sweep(name, keeps, attempt);
  }

  private static void sweepTwice(String name, Attempt attempt) {
    Faults.sweep(name + " at first use", Keeps.CACHES, attempt);
    sweep(name, attempt);
  }

  /** An exception of the expected class must also have the words that it has with no fault. */
  private static void sweepRefusal(String name, Class<? extends Throwable> type, Runnable attempt) {
    String expected = describe(assertThrows(type, attempt::run));
    sweep(
        name,
        () -> {
          try {
            attempt.run();
          } catch (LinkageError | RuntimeException e) {
            assertEquals(expected, describe(e));
            return;
          }
          fail("nothing was thrown");
        });
  }

  private static String describe(Throwable thrown) {
    return thrown + " because of " + thrown.getCause();
  }

  static Object newTarget() throws ReflectiveOperationException {
    return newLoader().loadClass(Target.class.getName()).getConstructor().newInstance();
  }

  private static ClassLoader newLoader() {
    URL classes = Target.class.getProtectionDomain().getCodeSource().getLocation();
    return new URLClassLoader(new URL[] {classes}, null) {
      @Override
      protected Class<?> findClass(String name) throws ClassNotFoundException {
        if (name.endsWith("$Hidden")) {
          throw new ClassNotFoundException(name);
        }
        return super.findClass(name);
      }
    };
  }

  /** The agent meets these classes for the first time. */
  private static void bindInNewLoader() throws ReflectiveOperationException {
    Object target = newTarget();
    bindLazily(target, target.getClass().getClassLoader());
  }

  private static void dispatchTo(Dispatcher dispatcher, int calls) {
    AtomicLong ran = new AtomicLong();
    long inline =
        dispatcher.inline(
            (a, b, c) -> {
              ran.incrementAndGet();
              return a + b + c;
            });
    long queued = dispatcher.queued((a, b, c) -> ran.incrementAndGet());
    long handle = open(dispatcher);
    long accepted = dispatch(handle, inline, calls, 6) + dispatch(handle, queued, calls, 0);
    close(handle);
    assertAccountedFor(accepted, ran.get());
  }

  /** Only a dispatcher that closes while the JVM still refuses every call may drop any. */
  private static void assertAccountedFor(long accepted, long ran) {
    assertTrue(
        Faults.isLasting ? ran <= accepted : ran == accepted,
        accepted + " callbacks were accepted, and " + ran + " ran");
  }

  /** The dispatcher's thread is held up, so that records pile up past the ring. */
  private static void sweepOverflow() {
    sweep(
        "overflow",
        () -> {
          Dispatcher dispatcher = new Dispatcher(CoreSweeps.class);
          Semaphore go = new Semaphore(0);
          AtomicLong ran = new AtomicLong();
          long token =
              dispatcher.queued(
                  (a, b, c) -> {
                    go.acquireUninterruptibly();
                    return ran.incrementAndGet();
                  });
          long handle = open(dispatcher);
          long accepted = dispatch(handle, token, OVERFLOW / 2, 0);
          go.release(OVERFLOW);
          close(handle);
          assertAccountedFor(accepted, ran.get());
        });
  }

  static native void bindEagerly(Object target, Object extra);

  private static native void bindLazily(Object target, Object extra);

  private static native void registerNatives(Object target, Object extra);

  private static native void findLoader(Object target, Object extra);

  private static native void bindMismatches(Object target, Object extra);

  private static native void bindUninitialised(Object target, Object extra);

  private static native void bindConstantOfAbsentType(Object target, Object extra);

  private static native void cleanUpAfterThrowing(Object target, Object extra);

  static native void lookUp(Object target, Object extra);

  private static native void bindForGood(Object target, Object extra);

  private static native void throwFormatted(Object target, Object extra);

  private static native void refuseArgument(Object target, Object extra);

  private static native void refuseCount(Object target, Object extra);

  private static native void useClosedPeer(Object target, Object extra);

  private static native void acquireClosedPeer(Object target, Object extra);

  private static native void closePeerInUse(Object target, Object extra);

  private static native void throwToCaller(Object target, Object extra);

  static native void walkArguments(Object target, Object extra);

  private static native void convertStrings(Object target, Object extra);

  private static native void acquireSpans(Object target, Object extra);

  private static native void refuseSpan(Object target, Object extra);

  static native void startThreads(Object target, Object extra);

  private static native void enterScopes(Object target, Object extra);

  private static native void callBack(Object target, Object extra);

  private static native long open(Dispatcher dispatcher);

  /** Calls from this thread and then from a new one; returns how many calls were accepted. */
  private static native long dispatch(long dispatcher, long token, long calls, long result);

  private static native void close(long dispatcher);
}
