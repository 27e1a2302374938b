package org.prejni.tests.differential;

import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Comparator;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.prejni.tests.differential.Samples.Kind;

/** What the steps call. call_steps.c knows each list of parameters by its length. */
@SuppressWarnings({"UnusedMethod", "UnusedVariable"})
final class Callees {
  private static final int VIRTUAL = 0;
  private static final int STATIC = 2;
  private static final int CONSTRUCTOR = 3;

  private Callees() {}

  static void addAll() throws NoSuchMethodException {
    add(Kind.SHAPE, Shape.class.getDeclaredMethods());
    add(Kind.CALLEE, Base.class.getDeclaredMethods());
    add(Kind.INTS, Object.class.getDeclaredMethod("clone"));
    add(Kind.ANY, Object.class.getDeclaredMethod("getClass"));
    for (Class<?> type : new Class<?>[] {Made.class, Finalized.class, Base.class, Square.class}) {
      add(Kind.CALLEE, type.getDeclaredConstructors());
    }
    add(Kind.ANY, Object.class.getDeclaredConstructors());
  }

  private static void add(Kind receiver, Executable... all) {
    for (Executable each :
        Stream.of(all)
            .filter(one -> !one.isSynthetic())
            .sorted(Comparator.comparing(Executable::toString))
            .toList()) {
      int how =
          each instanceof Constructor
              ? CONSTRUCTOR
              : Modifier.isStatic(each.getModifiers()) ? STATIC : VIRTUAL;
      char result =
          each instanceof Method method ? method.getReturnType().descriptorString().charAt(0) : 'V';
      Program.addMethod(
          each,
          each.getDeclaringClass(),
          how,
          receiver.number(),
          result == '[' ? 'L' : result,
          each.getParameterCount());
    }
  }

  interface Shape {
    long sides(long x);

    default long corners(long x) {
      return x + 1;
    }

    default long edges(long x) {
      return x + 2;
    }

    static long count(long x) {
      return x + 3;
    }
  }

  /** Comes before Shape in the itable. */
  interface Named {
    default long name(long x) {
      return x + 4;
    }
  }

  abstract static class Base implements Named, Shape {
    abstract long version(long x);

    long overridden(long x) {
      return x + 6;
    }

    final long fixed(long x) {
      return x + 7;
    }

    private long own(long x) {
      return x + 8;
    }

    synchronized boolean locked() {
      return Thread.holdsLock(this);
    }

    boolean toBoolean(long x) {
      return x % 2 == 0;
    }

    byte toByte(long x) {
      return (byte) x;
    }

    char toChar(long x) {
      return (char) x;
    }

    short toShort(long x) {
      return (short) x;
    }

    int toInt(long x) {
      return (int) x;
    }

    float toFloat(long x) {
      return (float) x;
    }

    double toDouble(long x) {
      return (double) x;
    }

    Object toObject(long x) {
      return x % 4 == 0 ? null : Long.toString(x);
    }

    int[] toArray(long x) {
      return new int[] {(int) x};
    }

    void empty() {}

    void note(long x) {
      Program.log(x);
    }

    long everyType(
        boolean z,
        byte b,
        char c,
        short s,
        int i,
        long j,
        float f,
        double d,
        Object l,
        int[] array) {
      return Program.log(
          z, b, (int) c, s, i, j, f, d, Samples.describe(l), Samples.describe(array));
    }

    long floats(
        float a,
        float b,
        float c,
        float d,
        float e,
        float f,
        float g,
        float h,
        float i,
        int j,
        double k,
        float l) {
      return Program.log(a, b, c, d, e, f, g, h, i, j, k, l);
    }

    long many(
        int a,
        int b,
        int c,
        int d,
        int e,
        int f,
        int g,
        int h,
        int i,
        int j,
        int k,
        int l,
        int m,
        int n,
        double o,
        long p) {
      return Program.log(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p);
    }

    static boolean staticToBoolean(long x) {
      return x % 2 == 0;
    }

    static byte staticToByte(long x) {
      return (byte) x;
    }

    static char staticToChar(long x) {
      return (char) x;
    }

    static short staticToShort(long x) {
      return (short) x;
    }

    static int staticToInt(long x) {
      return (int) x;
    }

    static float staticToFloat(long x) {
      return (float) x;
    }

    static double staticToDouble(long x) {
      return (double) x;
    }

    static Object staticToObject(long x) {
      return x % 4 == 0 ? null : Long.toString(x);
    }

    static int[] staticToArray(long x) {
      return new int[] {(int) x};
    }

    static void staticEmpty() {}

    static void staticNote(long x) {
      Program.log(x);
    }

    static long staticEveryType(
        boolean z,
        byte b,
        char c,
        short s,
        int i,
        long j,
        float f,
        double d,
        Object l,
        int[] array) {
      return Program.log(
          z, b, (int) c, s, i, j, f, d, Samples.describe(l), Samples.describe(array));
    }

    static long staticFloats(
        float a,
        float b,
        float c,
        float d,
        float e,
        float f,
        float g,
        float h,
        float i,
        int j,
        double k,
        float l) {
      return Program.log(a, b, c, d, e, f, g, h, i, j, k, l);
    }

    static long staticMany(
        int a,
        int b,
        int c,
        int d,
        int e,
        int f,
        int g,
        int h,
        int i,
        int j,
        int k,
        int l,
        int m,
        int n,
        double o,
        long p) {
      return Program.log(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p);
    }

    long fail(long x) {
      throw new IllegalStateException("thrown " + x);
    }

    static Object staticFail(long x) throws Exception {
      throw new Exception("thrown " + x);
    }

    long overflow(long x) {
      return x % 8 == 0 ? overflow(x) + 1 : x % 8 == 1 ? Program.descend() : x;
    }

    /** The arguments and the receiver move meanwhile. */
    Object block(long x) {
      if (x % 32 == 0) {
        Program.collect();
      } else if (x % 32 == 1) {
        Program.collectSoon();
      }
      LockSupport.parkNanos(1000);
      return this;
    }

    static Object callBack(long x) {
      Program.runNested((int) (x & 15));
      return "called back";
    }

    /** A stack walk passes the call's frame. */
    static int depth() {
      return (int)
          Stream.of(new Throwable().getStackTrace())
              .filter(frame -> frame.getMethodName().equals("runNested"))
              .count();
    }
  }

  static final class Square extends Base {
    @Override
    long version(long x) {
      return x;
    }

    @Override
    public long sides(long x) {
      return x + 9;
    }

    @Override
    public long corners(long x) {
      return x + 10;
    }

    @Override
    long overridden(long x) {
      return x + 11;
    }

    @Override
    void empty() {
      Program.log("not empty");
    }
  }

  /** Program.redefineCallee changes the letter in the class file. */
  static final class Redefined extends Base {
    @Override
    long version(long x) {
      return "version A".charAt(8);
    }

    @Override
    char toChar(long x) {
      if (x % 4 == 0) {
        Program.redefineCallee();
      }
      return "version A".charAt(8);
    }

    @Override
    public long sides(long x) {
      return "version A".charAt(8);
    }
  }

  static final class Made {
    private long hash;
    private int untouched;

    Made() {}

    Made(long x) {
      if (x % 4 == 0) {
        throw new IllegalArgumentException("not made");
      }
      hash = x;
    }

    Made(
        boolean z,
        byte b,
        char c,
        short s,
        int i,
        long j,
        float f,
        double d,
        Object l,
        int[] array) {
      hash =
          Program.log(z, b, (int) c, s, i, j, f, d, Samples.describe(l), Samples.describe(array));
    }

    Made(
        float a,
        float b,
        float c,
        float d,
        float e,
        float f,
        float g,
        float h,
        float i,
        int j,
        double k,
        float l) {
      hash = Program.log(a, b, c, d, e, f, g, h, i, j, k, l);
    }

    Made(
        int a,
        int b,
        int c,
        int d,
        int e,
        int f,
        int g,
        int h,
        int i,
        int j,
        int k,
        int l,
        int m,
        int n,
        double o,
        long p) {
      hash = Program.log(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p);
    }

    @Override
    public String toString() {
      return "made " + hash + " " + untouched;
    }
  }

  static final class Finalized {
    /** The VM finalizes only what was constructed, so this goes back to 0. */
    static final AtomicInteger WAITING = new AtomicInteger();

    Finalized() {
      WAITING.incrementAndGet();
    }

    @Override
    @SuppressWarnings({"deprecation", "removal", "Finalize"})
    protected void finalize() {
      WAITING.decrementAndGet();
    }
  }

  /** Defined anew, as a hidden class, for each use. */
  static final class Lazy {
    static {
      Program.initialiseLazyClass();
    }

    private Lazy() {}
  }
}
