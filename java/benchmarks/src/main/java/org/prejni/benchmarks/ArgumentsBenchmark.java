package org.prejni.benchmarks;

import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.prejni.benchmarks.harness.Compare;
import org.prejni.benchmarks.harness.Label;
import org.prejni.benchmarks.harness.WithoutAgent;

/** A whole native method that reads an {@code Object[]} of arguments, as for a kernel. */
@State(Scope.Thread)
public class ArgumentsBenchmark {
  private static final long SUM = 87_654_321;

  record Buffer(long value) {}

  static {
    System.loadLibrary("bench_arguments");
  }

  private final Object[] boxes = {1, 20f, 300, 4000f, 50_000L, 600_000.0, 7_000_000, 8e7f};
  private final Object[] mixed = {
    1, 20f, new Buffer(300), new Buffer(4000), 50_000L, 600_000.0, 7_000_000, 8e7f
  };

  @Benchmark
  @Compare(with = "handCached", must = 2)
  public void walk() {
    Work.check(SUM, sumByWalker(boxes));
  }

  @Benchmark
  @WithoutAgent
  @Compare(with = "handCached")
  public void walkWithoutAgent() {
    Work.check(SUM, sumByWalker(boxes));
  }

  @Benchmark
  @Label("hand-cached JNI")
  @WithoutAgent
  public void handCached() {
    Work.check(SUM, sumByCachedId(boxes));
  }

  @Benchmark
  @Compare(with = "mixedHandCached")
  public void walkMixed() {
    Work.check(SUM, sumByWalker(mixed));
  }

  @Benchmark
  @Label("hand-cached JNI")
  @WithoutAgent
  public void mixedHandCached() {
    Work.check(SUM, sumByCachedId(mixed));
  }

  private static native long sumByWalker(Object[] arguments);

  private static native long sumByCachedId(Object[] arguments);
}
