package com.example;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;

/** Checks sample.c, on Java 8 and later. Prints the path that fields take, then "all is well". */
public final class Sample {
  private static final long ANSWER = Long.parseLong("21");

  private static boolean staticBoolean;
  private static byte staticByte;
  private static char staticChar;
  private static short staticShort;
  private static int staticInt;
  private static long staticLong;
  private static float staticFloat;
  private static double staticDouble;

  private boolean z;
  private byte b;
  private char c;
  private short s;
  private int i;
  private long j;
  private float f;
  private double d;
  private Object l;
  private int plain = 5;
  private long address;

  private final AtomicLong total = new AtomicLong();
  private final Set<Thread> adders = ConcurrentHashMap.newKeySet();

  /**
   * The argument "return", "exit" or "halt" ends the JVM that way while a native thread calls back.
   * The property "agent" names an agent to load first, and "plugin" a build of sample.c to check
   * first, in a loader that can be unloaded.
   */
  public static void main(String[] args) throws Exception {
    if (System.getProperty("agent") != null) {
      System.load(System.getProperty("agent"));
    }
    if (System.getProperty("plugin") != null) {
      URL[] path = {Sample.class.getProtectionDomain().getCodeSource().getLocation()};
      Class<?> copy = new URLClassLoader(path, null).loadClass(Sample.class.getName());
      copy.getMethod("checkPlugin").invoke(null);
    }
    System.loadLibrary("sample");
    System.out.println("path: " + open());
    checkAll();
    System.out.println("all is well");
    if (args.length > 0) {
      endWhileBusy(args[0]);
    }
  }

  public static void checkPlugin() throws Exception {
    System.load(System.getProperty("plugin"));
    System.out.println("in the plugin: " + open());
    checkAll();
  }

  private static void checkAll() throws Exception {
    checkFields();
    checkWritesDuringCollections();
    checkCalls();
    checkPeers();
    checkCallbacks();
  }

  private static void checkFields() {
    Sample from = new Sample();
    from.z = true;
    from.b = -128;
    from.c = '\uffee';
    from.s = -32000;
    from.i = 0x89abcdef;
    from.j = 0x8123456789abcdefL;
    from.f = -1.5e30f;
    from.d = Math.PI;
    from.l = "object";
    Sample to = new Sample();
    from.copyThroughStatics(to);
    expect(from.primitives(), to.primitives());
    expect(from.primitives(), statics());
    expect(from.l, to.l);

    to = new Sample();
    from.copyPair(to);
    expect(Arrays.asList(from.i, from.d), Arrays.asList(to.i, to.d));
    expectThrown(NullPointerException.class, "", () -> from.copyPair(null));
  }

  private static void checkWritesDuringCollections() {
    Thread collector = new Thread(() -> IntStream.range(0, 3).forEach(round -> System.gc()));
    Sample counter = new Sample();
    long expected = 0;
    collector.start();
    do {
      counter.count(1000);
      expected += 1000;
    } while (collector.isAlive());
    expect(expected, counter.j);
  }

  private static void checkCalls() {
    expect(42L, twiceTheAnswer());
    expect(5_000_000_005L, sum(2, 5_000_000_000L, null, "text", new float[3]));
    for (int round = 0; round < 3; round++) {
      expect(5, new Sample().lookUp());
    }
    expectThrown(
        UnsatisfiedLinkError.class,
        "com.example.Sample has no field \"long adress\"; it has \"long address\"",
        Sample::bindMisspelt);
  }

  private static void checkPeers() throws Exception {
    Sample[] peers = IntStream.range(0, 500).mapToObj(n -> newPeer()).toArray(Sample[]::new);
    expect(7, peers[0].content());
    FutureTask<Long> rival = new FutureTask<>(() -> closeAll(peers));
    new Thread(rival).start();
    expect((long) peers.length, closeAll(peers) + rival.get());
    expect(0L, peers[0].address);
    expectThrown(IllegalStateException.class, "closed", peers[0]::content);
  }

  private static long closeAll(Sample[] peers) {
    return Arrays.stream(peers).filter(Sample::close).count();
  }

  private static void checkCallbacks() {
    Sample target = new Sample();
    target.addFromTwoThreads(1000, false);
    expect(2000L, target.total.get());
    expect(2, target.adders.size());
    for (Thread thread : target.adders) {
      expect(true, thread.isDaemon() && thread.getName().startsWith("prejni-"));
      expect(false, thread.isAlive());
    }
    target.addFromTwoThreads(10, true);
    expect(2001L, target.total.get());

    List<String> uncaught = new CopyOnWriteArrayList<>();
    Thread.setDefaultUncaughtExceptionHandler((thread, thrown) -> uncaught.add(thrown.toString()));
    throwOnAThread();
    Thread.setDefaultUncaughtExceptionHandler(null);
    expect(Arrays.asList(new IOException("bytes of 8").toString()), uncaught);
  }

  private static void endWhileBusy(String how) throws InterruptedException {
    Sample target = new Sample();
    target.startDriver();
    while (target.total.get() < 100) {
      Thread.sleep(1);
    }
    if (how.equals("exit")) {
      System.exit(0);
    } else if (how.equals("halt")) {
      Runtime.getRuntime().halt(0);
    }
  }

  private List<Object> primitives() {
    return Arrays.asList(z, b, c, s, i, j, f, d);
  }

  private static List<Object> statics() {
    return Arrays.asList(
        staticBoolean,
        staticByte,
        staticChar,
        staticShort,
        staticInt,
        staticLong,
        staticFloat,
        staticDouble);
  }

  private long add(long amount) {
    adders.add(Thread.currentThread());
    return total.addAndGet(amount);
  }

  private static long twice(long value) {
    return 2 * value;
  }

  private static void expect(Object expected, Object actual) {
    if (!Objects.equals(expected, actual)) {
      throw new AssertionError("expected " + expected + ", not " + actual);
    }
  }

  private static void expectThrown(Class<?> type, String text, Runnable action) {
    try {
      action.run();
    } catch (RuntimeException | LinkageError e) {
      if (type.isInstance(e) && String.valueOf(e.getMessage()).contains(text)) {
        return;
      }
      throw e;
    }
    throw new AssertionError("expected " + type.getName());
  }

  private static native String open();

  private native void copyThroughStatics(Sample to);

  private native void copyPair(Sample to);

  private native void count(int times);

  private static native long twiceTheAnswer();

  private native int lookUp();

  private static native void bindMisspelt();

  private static native long sum(Object... arguments);

  private static native Sample newPeer();

  private native int content();

  private native boolean close();

  private native void addFromTwoThreads(long calls, boolean once);

  private static native void throwOnAThread();

  private native void startDriver();
}
