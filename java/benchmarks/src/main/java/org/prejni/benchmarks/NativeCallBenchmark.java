package org.prejni.benchmarks;

import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.prejni.benchmarks.harness.Compare;
import org.prejni.benchmarks.harness.Label;
import org.prejni.benchmarks.harness.WithoutAgent;

/** A whole native method, with the JVM's way into C and back. */
@State(Scope.Thread)
public class NativeCallBenchmark {
  private static final long SIZE = 4096;

  static final class Resource {
    long peer;
  }

  static final class Status {
    long size;
    long blocks;
    long modified;
    int mode;
    int user;
    int group;
    short links;
    double load;

    void check(int seed) {
      Work.check(seed, size);
      Work.check(seed + 1L, blocks);
      Work.check(seed + 2L, modified);
      Work.check(seed + 3L, mode);
      Work.check(seed + 4L, user);
      Work.check(seed + 5L, group);
      Work.check((short) (seed + 6), links);
      Work.check(seed + 7L, (long) load);
    }
  }

  static {
    System.loadLibrary("bench_native_calls");
  }

  private final Resource resource = new Resource();
  private final Status status = new Status();
  private int seed;

  @Setup(Level.Iteration)
  public void prepare() {
    open(resource, SIZE);
    seed = 0;
    fillByCachedId(status, seed);
  }

  /** Once an iteration: after every call, it would cost as much as the call. */
  @TearDown(Level.Iteration)
  public void checkLastFill() {
    status.check(seed);
  }

  @Benchmark
  @Compare(with = "peerLookUp", must = 8, aim = 12)
  @Compare(with = "peerHandCached")
  public void peer() {
    Work.check(SIZE, sizeByHandle(resource));
  }

  @Benchmark
  @WithoutAgent
  @Compare(with = "peerHandCached", maxExtraNanos = 2)
  public void peerWithoutAgent() {
    Work.check(SIZE, sizeByHandle(resource));
  }

  @Benchmark
  @Label("hand-cached JNI")
  @WithoutAgent
  public void peerHandCached() {
    Work.check(SIZE, sizeByCachedId(resource));
  }

  @Benchmark
  @Label("look-up per call")
  @WithoutAgent
  public void peerLookUp() {
    Work.check(SIZE, sizeByName(resource));
  }

  @Benchmark
  @Compare(with = "eightFieldsHandCached", must = 4, aim = 7)
  public void eightFields() {
    fillByMapping(status, ++seed);
  }

  @Benchmark
  @Compare(with = "eightFieldsHandCached")
  public void eightFieldsOneByOne() {
    fillByHandle(status, ++seed);
  }

  @Benchmark
  @WithoutAgent
  @Compare(with = "eightFieldsHandCached", maxExtraNanos = 8 * 2)
  public void eightFieldsWithoutAgent() {
    fillByMapping(status, ++seed);
  }

  @Benchmark
  @Label("hand-cached JNI")
  @WithoutAgent
  public void eightFieldsHandCached() {
    fillByCachedId(status, ++seed);
  }

  private static native void open(Resource resource, long size);

  private static native long sizeByHandle(Resource resource);

  private static native long sizeByCachedId(Resource resource);

  private static native long sizeByName(Resource resource);

  private static native void fillByMapping(Status status, int seed);

  private static native void fillByHandle(Status status, int seed);

  private static native void fillByCachedId(Status status, int seed);
}
