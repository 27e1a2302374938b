package org.prejni.tests.core;

import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Phaser;

/** Drives first_use.c. It needs only Java 8, because scripts/check/versions runs it too. */
final class FirstUse {
  private static final String PREFIX = "org/prejni/tests/core/FirstUse$";
  private static final int FIELD = 0x10;
  private static final int STATIC_FIELD = 0x20;
  private static final int CONSTANT = 0x30;
  private static final int METHOD = 0x50;
  private static final int STATIC_METHOD = 0x60;
  private static final int CONSTRUCTOR = 0x70;
  private static final int INT = 5;

  private static final Phaser BOTH_INSIDE = new Phaser(2);
  private static final List<FutureTask<Integer>> READERS = new ArrayList<>();
  private static boolean isLoaded;
  private static int attempts;

  private FirstUse() {}

  private static synchronized void load() {
    if (!isLoaded) {
      attempts++;
      System.loadLibrary("core_first_use");
      isLoaded = true;
    }
  }

  /** This and the next load the library and call it from their initialisers, as zstd-jni's do. */
  static final class Compressor {
    static int level = 3;
    long context = 11;

    static {
      BOTH_INSIDE.arriveAndAwaitAdvance();
      load();
      level += read(0) + (int) context(new Compressor());
    }
  }

  static final class Decompressor {
    static int level = 4;

    static {
      BOTH_INSIDE.arriveAndAwaitAdvance();
      load();
      level += read(1);
    }
  }

  /** Uses its own handle, and then lets other threads try it before the value is final. */
  static final class Slow {
    static int value = 1;

    static {
      expect(1, read(2));
      startReaders();
      value = 42;
    }
  }

  static final class Failing {
    static final int CONSTANT = Integer.parseInt("2");
    static int value = 1;

    static {
      expect(3, read(3) + read(4));
      value = Integer.parseInt("fails");
    }
  }

  /** Classes of another loader cannot reach this one's fields, so they sign a property. */
  static final class Log {
    private Log() {}

    static int add(String name, int value) {
      System.setProperty("initialised", System.getProperty("initialised", "") + name);
      return value;
    }
  }

  @SuppressWarnings("serial")
  static final class Hidden extends Exception {}

  /** Verifying it takes the absent class. */
  static final class Unlinkable {
    private Unlinkable() {}

    static Exception widen(Hidden hidden) {
      return hidden;
    }
  }

  @SuppressWarnings("serial")
  static final class Lazy extends RuntimeException {
    static final int CONSTANT = Log.add("Lazy", 6);
    static int number = 5;
    static String text = "text";
    static Hidden[] ofAbsentType = null;
    long field = 7;

    Lazy() {}

    Lazy(String message) {
      super(message);
    }

    static int get() {
      return number;
    }

    void take(Hidden unused) {}
  }

  interface Top {
    int A = Log.add("Top", 1);

    static void helper() {}

    void open();

    default void given() {}
  }

  interface Below extends Top {}

  abstract static class Parent implements Below {
    static int b = Log.add("Parent", 2);
    int c;
    volatile int d;

    Parent() {}

    Parent(int unused) {}

    static void make() {}

    @SuppressWarnings("UnusedMethod")
    private void secret() {}
  }

  /** Each field hides one of the other static-ness. */
  @SuppressWarnings({"HidingField", "ConstantField"})
  abstract static class Child extends Parent {
    static int c = Log.add("Child", 3);
    int A;
    int b;
  }

  public static void main(String[] arguments) throws Exception {
    FutureTask<Integer> other = start(() -> Decompressor.level);
    expect(17, Compressor.level);
    expect(8, other.get());
    expect(1, attempts);
    expect(1, loads());
    expect(0, READERS.size());

    expect(42, read(2));
    expect(4, READERS.size());
    for (FutureTask<Integer> reader : READERS) {
      expect(42, reader.get());
    }
    expect(ExceptionInInitializerError.class, thrownBy(() -> read(3)).getClass());
    expect(NoClassDefFoundError.class, thrownBy(() -> read(3)).getClass());
    expect(NoClassDefFoundError.class, thrownBy(() -> read(4)).getClass());

    checkEachUse();
    checkMismatches();
    checkAgreesWithJni();
    System.out.println("all is well");
  }

  private static void checkEachUse() throws InterruptedException {
    for (int kind = 0; ; kind++) {
      ClassLoader loader = newLoader();
      bindLazy(loader);
      expect("", takeLog());
      if (!useLazy(kind)) {
        break;
      }
      expect(kind + "Lazy", kind + takeLog());
      // Until here, nothing else keeps the loader alive.
      expect(true, loader.getParent() == null);
    }
    for (WeakReference<?> loader = bindInNewLoader(); loader.get() != null; Thread.sleep(1)) {
      System.gc();
    }
    checkLazyUnloaded();
  }

  private static WeakReference<?> bindInNewLoader() {
    ClassLoader loader = newLoader();
    bindLazy(loader);
    return new WeakReference<>(loader);
  }

  private static void checkMismatches() {
    expectMismatch(
        "Lazy has no field \"static int numbr\"", STATIC_FIELD + INT, "Lazy", "numbr", "I");
    expectMismatch(
        "Parent has no method \"void make()\"; it has \"static void make()\"",
        METHOD,
        "Parent",
        "make",
        "()V");
    expectMismatch("Lazy can change its field \"number\"", CONSTANT + INT, "Lazy", "number", "I");
    expectMismatch("Unlinkable was not found", METHOD, "Unlinkable", "notify", "()V");
    String[] damaged = {PREFIX + "Damaged", "run", "()V"};
    expect(
        true,
        thrownBy(() -> bindOne(newLoader(), METHOD, damaged, true))
            .toString()
            .contains("Damaged cannot be used"));
    expectMismatch("Hidden was not found", METHOD, "Hidden", "run", "()V");
    expect("", takeLog());
  }

  private static void expectMismatch(
      String text, int kind, String type, String name, String descriptor) {
    String[] words = {PREFIX + type, name, descriptor};
    Throwable thrown = thrownBy(() -> bindOne(newLoader(), kind, words, false));
    if (!(thrown instanceof UnsatisfiedLinkError) || !thrown.toString().contains(text)) {
      throw new AssertionError("expected " + text, thrown);
    }
  }

  /** An initialised class is bound through JNI's own look-ups. */
  private static void checkAgreesWithJni() throws ClassNotFoundException {
    ClassLoader loader = newLoader();
    List<String> types = Arrays.asList("Top", "Below", "Parent", "Child");
    List<String> before = bindEverything(loader, types);
    expect("", takeLog());
    for (String type : types) {
      Class.forName((PREFIX + type).replace('/', '.'), true, loader);
    }
    List<String> after = bindEverything(loader, types);
    for (int i = 0; i < before.size(); i++) {
      expect(after.get(i), before.get(i));
    }
    expect(true, after.stream().filter(line -> !line.endsWith(" 0")).count() > 30);
  }

  private static List<String> bindEverything(ClassLoader loader, List<String> types) {
    List<String> lines = new ArrayList<>();
    String[] members = {
      "A I",
      "b I",
      "c I",
      "d I",
      "e I",
      "helper ()V",
      "open ()V",
      "given ()V",
      "make ()V",
      "secret ()V",
      "finalize ()V",
      "notify ()V",
      "absent ()V",
      "<init> ()V",
      "<init> (I)V"
    };
    for (String type : types) {
      for (String member : members) {
        String[] words = (PREFIX + type + " " + member).split(" ", -1);
        int[] kinds =
            member.endsWith("I")
                ? new int[] {FIELD + INT, STATIC_FIELD + INT}
                : new int[] {member.startsWith("<") ? CONSTRUCTOR : METHOD, STATIC_METHOD};
        for (int kind : kinds) {
          long bits = bindOne(loader, kind, words, true);
          // Only a direct handle must know its offset.
          lines.add(
              type
                  + " "
                  + member
                  + " "
                  + kind
                  + " "
                  + ((bits & 1L << 61) != 0 ? bits : bits >> 32));
        }
      }
    }
    return lines;
  }

  private static ClassLoader newLoader() {
    URL classes = FirstUse.class.getProtectionDomain().getCodeSource().getLocation();
    return new URLClassLoader(new URL[] {classes}, null) {
      @Override
      protected Class<?> findClass(String name) throws ClassNotFoundException {
        if (name.endsWith("$Hidden")) {
          throw new ClassNotFoundException(name);
        }
        return name.endsWith("$Damaged")
            ? defineClass(name, new byte[8], 0, 8)
            : super.findClass(name);
      }
    };
  }

  private static String takeLog() {
    return Objects.toString(System.clearProperty("initialised"), "");
  }

  /** A slow machine can hide a reader that does not wait, but not fail one that does. */
  private static void startReaders() {
    for (int i = 0; i < 4; i++) {
      READERS.add(start(() -> read(2)));
    }
    try {
      Thread.sleep(100);
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  private static FutureTask<Integer> start(Callable<Integer> work) {
    FutureTask<Integer> task = new FutureTask<>(work);
    Thread thread = new Thread(task);
    thread.setDaemon(true);
    thread.start();
    return task;
  }

  private static Throwable thrownBy(Runnable action) {
    try {
      action.run();
    } catch (LinkageError e) {
      return e;
    }
    throw new AssertionError("nothing was thrown");
  }

  private static void expect(Object expected, Object actual) {
    if (!expected.equals(actual)) {
      throw new AssertionError("expected " + expected + ", got " + actual);
    }
  }

  private static native int loads();

  private static native long context(Compressor compressor);

  private static native int read(int which);

  private static native void bindLazy(ClassLoader loader);

  private static native boolean useLazy(int kind);

  private static native void checkLazyUnloaded();

  private static native long bindOne(
      ClassLoader loader, int kind, String[] words, boolean isOptional);
}
