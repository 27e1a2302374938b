package org.prejni.benchmarks;

import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.prejni.benchmarks.harness.Compare;
import org.prejni.benchmarks.harness.Label;
import org.prejni.benchmarks.harness.WithoutAgent;

/** One call from C into Java, timed in a native loop. */
@State(Scope.Thread)
@OperationsPerInvocation(MethodBenchmark.BATCH)
public class MethodBenchmark {
  static final int BATCH = 1000;

  static final class Subject {
    static int constructed;

    Subject() {}

    Subject(int weight) {
      count(weight);
    }

    int next(int value) {
      return value + 1;
    }

    static int nextStatic(int value) {
      return value + 1;
    }

    static void count(int weight) {
      constructed += weight;
    }

    static void checkConstructed() {
      Work.check(BATCH, constructed);
      constructed = 0;
    }
  }

  static {
    System.loadLibrary("bench_methods");
  }

  private final Subject subject = new Subject();

  @Benchmark
  @Compare(with = "virtualHandCached", maxExtraNanos = 2)
  public void virtual() {
    Work.check(BATCH, virtualByHandle(subject, BATCH));
  }

  @Benchmark
  @Label("hand-cached JNI")
  @WithoutAgent
  public void virtualHandCached() {
    Work.check(BATCH, virtualByCachedId(subject, BATCH));
  }

  @Benchmark
  @Compare(with = "staticCallHandCached", maxExtraNanos = 2)
  public void staticCall() {
    Work.check(BATCH, staticByHandle(BATCH));
  }

  @Benchmark
  @Label("hand-cached JNI")
  @WithoutAgent
  public void staticCallHandCached() {
    Work.check(BATCH, staticByCachedId(BATCH));
  }

  @Benchmark
  @Compare(with = "constructHandCached", maxExtraNanos = 2)
  public void construct() {
    constructByHandle(BATCH);
    Subject.checkConstructed();
  }

  @Benchmark
  @Label("hand-cached JNI")
  @WithoutAgent
  public void constructHandCached() {
    constructByCachedId(BATCH);
    Subject.checkConstructed();
  }

  private static native int virtualByHandle(Subject subject, int count);

  private static native int virtualByCachedId(Subject subject, int count);

  private static native int staticByHandle(int count);

  private static native int staticByCachedId(int count);

  private static native void constructByHandle(int count);

  private static native void constructByCachedId(int count);
}
