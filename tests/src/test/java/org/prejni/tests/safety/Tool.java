package org.prejni.tests.safety;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;

import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;

/** Does to a running program what debuggers do. For one thread at a time. */
final class Tool {
  /** The class that {@link JniWork} calls. Each is unloaded some time after the next has come. */
  static volatile Class<?> versioned = Versioned.class;

  static int counted;

  static final class Versioned {
    @Override
    public String toString() {
      return "version 0";
    }
  }

  static {
    System.loadLibrary("safety_tool");
  }

  private Tool() {}

  static void redefineClass() throws IOException {
    versioned = Versioned.class;
    for (int version = 1; version <= 2; version++) {
      redefine(Versioned.class, classFile(version));
      assertEquals("version " + version, JniWork.askVersion(Versioned.class));
    }
  }

  static void replaceClass() throws IOException, IllegalAccessException {
    versioned = MethodHandles.lookup().defineHiddenClass(classFile(3), true).lookupClass();
    assertEquals("version 3", JniWork.askVersion(versioned));
  }

  /** Sends an asynchronous exception to a thread in C, and to one that keeps calling Java. */
  static void stopThreads() throws InterruptedException {
    for (Runnable body :
        List.<Runnable>of(() -> awaitStop(false), () -> awaitStop(true), Tool::callUntilStopped)) {
      Throwable sent = new IllegalStateException();
      AtomicReference<Throwable> caught = new AtomicReference<>();
      Thread thread = new Thread(body);
      thread.setUncaughtExceptionHandler((ended, thrown) -> caught.set(thrown));
      thread.start();
      stop(thread, sent);
      thread.join();
      assertSame(sent, caught.get());
    }
  }

  static void count() {
    counted++;
  }

  private static byte[] classFile(int version) throws IOException {
    try (InputStream in = Tool.class.getResourceAsStream("Tool$Versioned.class")) {
      String file = new String(in.readAllBytes(), ISO_8859_1);
      return file.replace("version 0", "version " + version).getBytes(ISO_8859_1);
    }
  }

  /** Checks that the thread, which does this work, stands still meanwhile. */
  static native void suspendBriefly(Thread thread, JniWork work);

  private static native void redefine(Class<?> type, byte[] file);

  private static native void stop(Thread thread, Throwable thrown);

  private static native void awaitStop(boolean calls);

  private static native void callUntilStopped();
}
