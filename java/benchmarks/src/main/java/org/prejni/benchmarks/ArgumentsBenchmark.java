package org.prejni.benchmarks;

import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.prejni.benchmarks.harness.Compare;
import org.prejni.benchmarks.harness.WithoutAgent;

/** A whole native method that reads an {@code Object[]} of six arguments, as for a kernel. */
@State(Scope.Thread)
public class ArgumentsBenchmark {
  private static final long SUM = 654_321;

  record Buffer(long value) {}

  static {
    System.loadLibrary("bench_arguments");
  }

  private final Object[] arguments = {
    1, 20f, new Buffer(300), new Buffer(4000), 50_000L, 600_000.0
  };

  @Benchmark
  @Compare(with = "handCached")
  @Compare(with = "lookUp")
  public void walk() {
    Work.check(SUM, sumByWalker(arguments));
  }

  @Benchmark
  @WithoutAgent
  @Compare(with = "handCached")
  public void walkWithoutAgent() {
    Work.check(SUM, sumByWalker(arguments));
  }

  @Benchmark
  @WithoutAgent
  public void handCached() {
    Work.check(SUM, sumByCachedId(arguments));
  }

  @Benchmark
  @WithoutAgent
  public void lookUp() {
    Work.check(SUM, sumByName(arguments));
  }

  private static native long sumByWalker(Object[] arguments);

  private static native long sumByCachedId(Object[] arguments);

  private static native long sumByName(Object[] arguments);
}
