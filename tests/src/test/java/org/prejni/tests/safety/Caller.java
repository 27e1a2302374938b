package org.prejni.tests.safety;

import org.prejni.dispatch.Dispatcher;

/** Drives caller.c and second_caller.c. Each call returns how many of its calls were accepted. */
@SuppressWarnings("EnumOrdinal") // caller.c has the same enums.
final class Caller {
  enum Way {
    SCOPE,
    METHOD,
    DISPATCH
  }

  enum On {
    JAVA_THREAD,
    /** One native thread that lasts as long as the process. */
    DRIVER_THREAD,
    /** A new native thread that attaches itself. */
    ATTACHED_THREAD;

    long call(Way way, long dispatcher, long token, long times) {
      return Caller.call(ordinal(), way.ordinal(), dispatcher, token, times);
    }

    long dispatch(long dispatcher, long token, long times) {
      return call(Way.DISPATCH, dispatcher, token, times);
    }
  }

  enum ExitHandler {
    SLEEPS,
    JOINS_SLOW_THREAD,
    JOINS_CALLBACK,
    WANTS_CALLBACKS_LOCK;

    void register() {
      atExit(ordinal());
    }
  }

  static volatile Runnable scopeBody = () -> {};

  static {
    System.loadLibrary("safety_caller");
    System.loadLibrary("safety_second_caller");
  }

  private Caller() {}

  static void inScope() {
    scopeBody.run();
  }

  static native void initScopes();

  static native void initSecondScopes();

  static native void enterSecondScope();

  static native long methodToken(Runnable target);

  static native long open(Dispatcher dispatcher);

  static native void close(long dispatcher);

  private static native long call(int thread, int way, long dispatcher, long token, long times);

  private static native void atExit(int handler);
}
