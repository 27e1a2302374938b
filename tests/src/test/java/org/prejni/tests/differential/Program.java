package org.prejni.tests.differential;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Executable;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.BooleanSupplier;
import org.prejni.tests.support.Build;
import org.prejni.tests.support.Outcome;

/**
 * Takes random steps over the JNI functions, on every kind of thread, and writes a trace that
 * depends only on the seed and the JDK. Then it prints how many calls of the second half the agent
 * served.
 */
final class Program {
  /** What happens between the halves. */
  enum Midway {
    NOTHING,
    ATTACH,
    TURN_OFF,
    REDEFINE_BUFFERS
  }

  private static final StringBuilder LOG = new StringBuilder();
  private static final byte[] LAZY = classFile(Callees.Lazy.class);
  private static final boolean COLLECTS = !Boolean.getBoolean("epsilon");
  private static boolean lazyClassFails;
  private static char version = 'A';
  private static int nesting;

  private Program() {}

  /** The trace's path, the seed, the steps in each round, a Midway, and pj_vm_functions' offset. */
  public static void main(String[] arguments) throws Exception {
    System.load(Build.testLibrary("differential").toString());
    start(arguments[0], Long.parseLong(arguments[1]), COLLECTS ? new Object() : null);
    int steps = Integer.parseInt(arguments[2]);
    collectUntil(Program::isGarbageGone);
    Samples.addAll();
    Callees.addAll();
    addFields(Samples.Fields.class, Boolean.getBoolean("pins"));
    startWatching(Samples.Fields.class);

    long[] held = new long[3];
    rounds(steps / 4);
    swapBuffers(held, "größe");
    change(Midway.valueOf(arguments[3]));
    startCounting(Long.parseLong(arguments[4]));
    swapBuffers(held, "größe");
    rounds(steps);
    System.out.println(System.getProperty("java.vm.info"));
    printCounts();
    collectUntil(() -> Callees.Finalized.WAITING.get() <= 0);
    finish(
        "unfinalized %d, held %d, seen %d"
            .formatted(
                COLLECTS ? Callees.Finalized.WAITING.get() : 0, held[0], seenByOtherAgent()));
  }

  private static void rounds(int steps) throws Exception {
    Runnable round = () -> run(steps);
    round.run();
    runOnNativeThread(steps);
    Thread platform = new Thread(round, "platform");
    platform.start();
    platform.join();
    if (Runtime.version().feature() >= 21) {
      ((Thread) Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, round))
          .join();
    } else {
      round.run();
    }
    /* Each return from a native method empties its references. */
    for (int i = 0; i < steps / 20; i++) {
      run(20);
    }
  }

  private static void change(Midway midway) {
    switch (midway) {
      case ATTACH -> attach("scan=off");
      case TURN_OFF -> attach("direct=off");
      case REDEFINE_BUFFERS -> redefineOrFail(ByteBuffer.class, classFile(ByteBuffer.class));
      case NOTHING -> {}
    }
  }

  private static void attach(String option) {
    String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
    String pid = Long.toString(ProcessHandle.current().pid());
    Outcome.of(jcmd, pid, "JVMTI.agent_load", Build.agent().toString(), '"' + option + '"')
        .assertPrinted("return code: 0");
  }

  private static void collectUntil(BooleanSupplier isDone) throws InterruptedException {
    for (int tries = 0; COLLECTS && !isDone.getAsBoolean() && tries < 200; tries++) {
      System.gc();
      Thread.sleep(tries);
    }
  }

  static void collect() {
    System.gc();
  }

  /** The steps go on beside it. */
  static void collectSoon() {
    new Thread(System::gc, "collector").start();
  }

  static void runNested(int steps) {
    if (nesting < 3) {
      nesting++;
      run(steps);
      nesting--;
    }
  }

  static void redefineCallee() {
    version = version == 'A' ? 'B' : 'A';
    String file = new String(classFile(Callees.Redefined.class), StandardCharsets.ISO_8859_1);
    redefineOrFail(
        Callees.Redefined.class,
        file.replace("version A", "version " + version).getBytes(StandardCharsets.ISO_8859_1));
    log("redefined");
  }

  private static void redefineOrFail(Class<?> type, byte[] file) {
    int error = redefine(type, file);
    if (error != 0) {
      throw new AssertionError("JVMTI error " + error);
    }
  }

  static Class<?> newLazyClass(boolean fails) throws IllegalAccessException {
    lazyClassFails = fails;
    Class<?> lazy = MethodHandles.lookup().defineHiddenClass(LAZY, false).lookupClass();
    /* So that only the initialiser is left for NewObjectArray to do. */
    return lazy.arrayType().componentType();
  }

  static void initialiseLazyClass() {
    log("initialised");
    if (lazyClassFails) {
      throw new IllegalStateException("not initialised");
    }
  }

  private static byte[] classFile(Class<?> type) {
    try (InputStream in =
        type.getResourceAsStream("/" + type.getName().replace('.', '/') + ".class")) {
      return in.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Adds to the step's line in the trace, and returns a hash of the values. */
  static long log(Object... values) {
    long hash = Arrays.hashCode(values) * 0x9e3779b97f4a7c15L;
    LOG.append(values[0]).append(' ').append(hash).append(' ');
    return hash;
  }

  static String takeLog() {
    String text = LOG.length() == 0 ? null : LOG.toString();
    LOG.setLength(0);
    return text;
  }

  static String describe(Object object) {
    return Samples.describe(object);
  }

  static native void addSample(int kind, Object object);

  static native void addMethod(
      Executable method, Class<?> holder, int how, int receiver, char result, int parameters);

  static native ByteBuffer newBuffer(long address, int capacity);

  static native long descend();

  private static native void start(String trace, long seed, Object garbage);

  private static native boolean isGarbageGone();

  private static native void addFields(Class<?> fields, boolean collectsInCriticalSections);

  private static native void run(int steps);

  private static native void runOnNativeThread(int steps);

  private static native void swapBuffers(long[] array, String string);

  private static native int redefine(Class<?> type, byte[] file);

  private static native void startWatching(Class<?> fields);

  private static native long seenByOtherAgent();

  private static native void startCounting(long offset);

  private static native void printCounts();

  private static native void finish(String lastLine);
}
