package org.prejni.benchmarks;

import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.prejni.dispatch.Dispatcher;

/** The routes whose callback is written in C: prejni's, plain JNI's, and one that stays in C. */
final class NativeCallbacks {
  private static final Dispatcher DISPATCHER = new Dispatcher(NativeCallbacks.class);

  private enum Function {
    BY_DISPATCHER,
    BY_TOKEN,
    BY_CACHED_ID,
    BY_ATTACHING,
    IN_C;

    @SuppressWarnings("EnumOrdinal")
    void add(long userData) {
      CallingThreads.add(address(ordinal()), userData);
    }
  }

  static final class Listener {
    void onEvent(long event, int status) {
      Arrivals.add(event, status);
    }
  }

  static {
    System.loadLibrary("bench_callbacks");
  }

  private NativeCallbacks() {}

  static CallbackRoute inline() {
    open(DISPATCHER);
    return () -> Function.BY_DISPATCHER.add(DISPATCHER.inline(NativeCallbacks::onEvent));
  }

  static CallbackRoute queued() {
    open(DISPATCHER);
    Semaphore drained = new Semaphore(0);
    long marker =
        DISPATCHER.queued(
            (first, second, third) -> {
              drained.release();
              return 0;
            });
    return new CallbackRoute() {
      @Override
      public void register() {
        Function.BY_DISPATCHER.add(DISPATCHER.queued(NativeCallbacks::onEvent));
      }

      @Override
      public long await() throws InterruptedException {
        dispatch(marker);
        if (!drained.tryAcquire(1, TimeUnit.MINUTES)) {
          throw new IllegalStateException("the queued callbacks did not arrive");
        }
        return Arrivals.take();
      }
    };
  }

  static CallbackRoute method() {
    return () -> Function.BY_TOKEN.add(token(new Listener()));
  }

  /** Attaches once, and keeps the JNIEnv and the method's ID. */
  static CallbackRoute handTuned() {
    return () -> Function.BY_CACHED_ID.add(globalReference(new Listener()));
  }

  /** Keeps the method's ID. */
  static CallbackRoute attachPerCall() {
    return () -> Function.BY_ATTACHING.add(globalReference(new Listener()));
  }

  static CallbackRoute plainC() {
    return new CallbackRoute() {
      @Override
      public void register() {
        Function.IN_C.add(0);
      }

      @Override
      public long await() {
        return IntStream.rangeClosed(1, 8).mapToLong(NativeCallbacks::takeArrivedInC).sum();
      }
    };
  }

  @SuppressWarnings("unused")
  private static long onEvent(long event, long status, long third) {
    Arrivals.add(event, (int) status);
    return 0;
  }

  /** How often this library's copy of prejni has allocated. */
  static native int allocations();

  private static native long address(int function);

  private static native void open(Dispatcher dispatcher);

  private static native void dispatch(long token);

  private static native long token(Listener listener);

  private static native long globalReference(Listener listener);

  private static native long takeArrivedInC(int event);
}
