package org.prejni.tests.safety;

/** Threads for the programs that these tests run. */
final class Threads {
  private Threads() {}

  /** Makes an exception on any thread end the JVM, with status 1. */
  static void failTogether() {
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, thrown) -> {
          thrown.printStackTrace();
          Runtime.getRuntime().halt(1);
        });
  }

  static Thread startDaemon(Runnable body) {
    Thread thread = new Thread(body);
    thread.setDaemon(true);
    thread.start();
    return thread;
  }

  /** A virtual thread, or a daemon on a JDK that has none. */
  static Thread startVirtual(Runnable body) throws ReflectiveOperationException {
    return Runtime.version().feature() < 21
        ? startDaemon(body)
        : (Thread) Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, body);
  }
}
