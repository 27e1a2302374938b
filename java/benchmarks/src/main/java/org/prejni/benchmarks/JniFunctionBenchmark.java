package org.prejni.benchmarks;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.openjdk.jmh.annotations.Benchmark;
import org.prejni.benchmarks.harness.Compare;
import org.prejni.benchmarks.harness.Settings;
import org.prejni.benchmarks.harness.Timed;

/**
 * Single JNI functions, in the loops of a library that caches its IDs and doesn't use prejni. A row
 * includes the release or deletion of what its function returns. The first row is the loop alone,
 * which no function can beat. Of the rows that are left to the JVM, NewLocalRef pays for the
 * agent's attempt; the others run the same code with and without the agent, and so show how far
 * forks differ.
 */
public class JniFunctionBenchmark extends Settings {
  static {
    System.loadLibrary("bench_jni_functions");
  }

  private static final int CALLS = 10_000;

  /** Native code reads, writes and calls its members. */
  static class Subject implements IntUnaryOperator {
    static long shared;
    long value;
    int one = 1;
    Object reference = this;

    Subject(long value) {
      this.value = value;
    }

    static int sum(int first, int second) {
      return first + second;
    }

    @Override
    public int applyAsInt(int operand) {
      return operand + one;
    }

    Object choose(Object object, long number, double fraction) {
      return number > fraction ? object : null;
    }
  }

  private final List<String> rows =
      List.of(prepare(new Subject(0), new byte[32], ByteBuffer.allocateDirect(32)));

  @Benchmark
  @Compare(with = "g1Plain", rows = "^Floor")
  @Compare(with = "g1Plain", rows = "^Set\\w*Field|^GetObject|Length|^Is", must = 4, aim = 7)
  @Compare(with = "g1Plain", rows = "^ExceptionCheck|Direct", must = 4, aim = 7)
  @Compare(with = "g1Plain", rows = "Region|^Call", must = 2.5, aim = 4)
  @Compare(with = "g1Plain", rows = "^NewObject$|^\\w+StringUTF", must = 2, aim = 4)
  @Compare(with = "g1Plain", rows = "^New\\w+Array", must = 1.7, aim = 3)
  @Compare(with = "g1Plain", rows = "Elements|ArrayCritical", must = 1.5, aim = 3)
  @Compare(with = "g1Plain", rows = "^Outside ASCII|^Left to the JVM", must = NO_SLOWER)
  public void g1() {
    timeRows();
  }

  @Override
  protected void timeRows() {
    for (int row = 0; row < rows.size(); row++) {
      long start = System.nanoTime();
      int right = repeat(row, CALLS);
      Timed.record(rows.get(row), System.nanoTime() - start, CALLS);
      Work.check(CALLS, right);
    }
  }

  /** Keeps the objects for the life of the fork, and returns the rows' names. */
  private static native String[] prepare(Subject subject, byte[] bytes, ByteBuffer buffer);

  /** Returns how many of the calls gave the right result. */
  private static native int repeat(int row, int calls);
}
