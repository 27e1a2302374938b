package org.prejni.benchmarks;

import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.prejni.benchmarks.harness.Compare;
import org.prejni.benchmarks.harness.Label;
import org.prejni.benchmarks.harness.WithoutAgent;

/** One field access, timed in a native loop so that the call into C does not count. */
@State(Scope.Thread)
@OperationsPerInvocation(FieldBenchmark.BATCH)
public class FieldBenchmark {
  static final int BATCH = 10_000;
  private static final long VALUE = 42;

  /** Apart from the benchmark, whose generated subclass has padding that would slow look-ups. */
  static final class Subject {
    static long shared = VALUE;
    long value = VALUE;
  }

  static {
    System.loadLibrary("bench_fields");
  }

  private final Subject subject = new Subject();
  private long next;

  @Benchmark
  @Compare(with = "writeHandCached", must = 6, aim = 12)
  public void write() {
    writeByHandle(subject, next, BATCH);
    checkWritten();
  }

  @Benchmark
  @WithoutAgent
  @Compare(with = "writeHandCached", maxExtraNanos = 2)
  public void writeWithoutAgent() {
    writeByHandle(subject, next, BATCH);
    checkWritten();
  }

  @Benchmark
  @Label("hand-cached JNI")
  @WithoutAgent
  public void writeHandCached() {
    writeByCachedId(subject, next, BATCH);
    checkWritten();
  }

  @Benchmark
  @Compare(with = "readHandCached", must = 1, aim = 2)
  public void read() {
    Work.check(BATCH * VALUE, readByHandle(subject, BATCH));
  }

  @Benchmark
  @WithoutAgent
  @Compare(with = "readHandCached", maxExtraNanos = 2)
  public void readWithoutAgent() {
    Work.check(BATCH * VALUE, readByHandle(subject, BATCH));
  }

  @Benchmark
  @Label("hand-cached JNI")
  @WithoutAgent
  public void readHandCached() {
    Work.check(BATCH * VALUE, readByCachedId(subject, BATCH));
  }

  @Benchmark
  @Compare(with = "readStaticHandCached", must = 6, aim = 12)
  public void readStatic() {
    Work.check(BATCH * VALUE, readStaticByHandle(BATCH));
  }

  @Benchmark
  @WithoutAgent
  @Compare(with = "readStaticHandCached", maxExtraNanos = 2)
  public void readStaticWithoutAgent() {
    Work.check(BATCH * VALUE, readStaticByHandle(BATCH));
  }

  @Benchmark
  @Label("hand-cached JNI")
  @WithoutAgent
  public void readStaticHandCached() {
    Work.check(BATCH * VALUE, readStaticByCachedId(BATCH));
  }

  private void checkWritten() {
    next += BATCH;
    Work.check(next - 1, subject.value);
  }

  private static native void writeByHandle(Subject subject, long first, int count);

  private static native void writeByCachedId(Subject subject, long first, int count);

  private static native long readByHandle(Subject subject, int count);

  private static native long readByCachedId(Subject subject, int count);

  private static native long readStaticByHandle(int count);

  private static native long readStaticByCachedId(int count);
}
