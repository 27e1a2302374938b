package org.prejni.benchmarks;

import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;
import org.prejni.benchmarks.harness.Compare;
import org.prejni.benchmarks.harness.Label;
import org.prejni.benchmarks.harness.Since;
import org.prejni.benchmarks.harness.Timed;
import org.prejni.benchmarks.harness.WithoutAgent;
import org.prejni.benchmarks.opencl.CPeer;
import org.prejni.benchmarks.opencl.FfmPeer;
import org.prejni.benchmarks.opencl.Fixture;
import org.prejni.benchmarks.opencl.JniPeer;
import org.prejni.benchmarks.opencl.Lwjgl3Peer;
import org.prejni.benchmarks.opencl.Peer;
import org.prejni.benchmarks.opencl.PrejniPeer;
import org.prejni.opencl.Dispatch;

/**
 * A marker and its completion callback, from the enqueue until Java has heard of it, with the
 * registration and the driver's own work. A batch waits behind a user event, so that every callback
 * comes from the driver's thread. A single marker starts with the driver idle, and the caller
 * sleeps until its callback. Most of that latency is the waking of PoCL's thread, which every peer
 * pays, so a tie is the best there is.
 */
@State(Scope.Thread)
@Warmup(iterations = 6, time = 300, timeUnit = TimeUnit.MILLISECONDS)
public class OpenClEventBenchmark {
  private static final String MANY = "in a batch";
  private static final String SINGLE = "one at a time";
  private static final int BATCH = 200;

  private final Fixture fixture = new Fixture(Integer.BYTES);
  private Peer peer;

  @Benchmark
  @Compare(with = "lwjgl3", rows = SINGLE, must = 1)
  @Compare(with = "ffm", rows = SINGLE, must = 1)
  @Compare(with = "jni", rows = SINGLE, must = 1)
  @Compare(with = "lwjgl3", rows = MANY)
  @Compare(with = "ffm", rows = MANY)
  @Compare(with = "jni", rows = MANY)
  @Compare(with = "c")
  public void inline() throws InterruptedException {
    run(() -> new PrejniPeer(Dispatch.INLINE, false));
  }

  @Benchmark
  @Compare(with = "lwjgl3")
  @Compare(with = "ffm")
  @Compare(with = "jni")
  @Compare(with = "c")
  public void queued() throws InterruptedException {
    run(() -> new PrejniPeer(Dispatch.QUEUED, false));
  }

  @Benchmark
  @WithoutAgent
  @Label("LWJGL 3")
  public void lwjgl3() throws InterruptedException {
    run(Lwjgl3Peer::new);
  }

  @Benchmark
  @WithoutAgent
  @Since(22)
  @Label("FFM")
  public void ffm() throws InterruptedException {
    run(FfmPeer::new);
  }

  @Benchmark
  @WithoutAgent
  @Label("hand-tuned JNI")
  public void jni() throws InterruptedException {
    run(JniPeer::new);
  }

  @Benchmark
  @WithoutAgent
  @Label("C")
  public void c() throws InterruptedException {
    run(CPeer::new);
  }

  @TearDown
  public void close() {
    fixture.close();
  }

  private void run(Supplier<Peer> maker) throws InterruptedException {
    if (peer == null) {
      peer = maker.get().on(fixture);
    }
    Runnable open = fixture.hold();
    long start = System.nanoTime();
    peer.markers(BATCH);
    open.run();
    Timed.record(MANY, peer.awaitMarkers() - start, BATCH);

    for (int i = 0; i < BATCH; i++) {
      fixture.drain();
      start = System.nanoTime();
      peer.markers(1);
      Timed.sample(SINGLE, peer.awaitMarkers() - start);
    }
    fixture.drain();
  }
}
