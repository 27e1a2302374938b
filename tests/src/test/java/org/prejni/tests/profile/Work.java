package org.prejni.tests.profile;

/** Native methods whose JNI calls are known by number. Whoever uses them loads the library. */
final class Work {
  /** What {@link #weigh} gives for the numbers 1 to 15. */
  static final int WEIGHT = 1240;

  private Work() {}

  static native double callWithDots(int times);

  static native void run(Runnable task, int times);

  static native int first(short[] array);

  static native int second(short[] array);

  static native Object allocate(Class<?> type);

  static native int addCritically(int[] one, int[] other);

  static native int lock(Object object);

  static native long longLength(String text);

  static native void readTable(long[] entries);

  static double weigh(
      int a,
      long b,
      int c,
      long d,
      int e,
      double f,
      float g,
      double h,
      float i,
      double j,
      float k,
      double l,
      float m,
      double n,
      float o) {
    double[] values = {a, (double) b, c, (double) d, e, f, g, h, i, j, k, l, m, n, o};
    double sum = 0;
    for (int place = 0; place < values.length; place++) {
      sum += (place + 1) * values[place];
    }
    return sum;
  }
}
