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
 * Sets eight arguments, all changed, and launches. The first row keeps the driver's threads out of
 * it: the launches wait behind a user event while they are enqueued, and the finish, in which
 * prejni releases their events, is timed once they have run. The second row times everything.
 *
 * <p>Every binding makes the same nine calls into the driver. The peers then release the event,
 * while prejni keeps it to report the outcome. C that does the same is about as slow as hand-tuned
 * JNI, so a tie with that is the floor.
 */
@State(Scope.Thread)
@Warmup(iterations = 6, time = 300, timeUnit = TimeUnit.MILLISECONDS)
public class OpenClLaunchBenchmark {
  private static final String HELD = "the caller's time";
  private static final int BATCH = 200;

  /** Above the values whose boxes the JDK keeps. */
  private static final int FIRST = 1000;

  /** At most 1.15 times as long. */
  private static final double NEAR_C = 0.87;

  private final Fixture fixture = new Fixture(Integer.BYTES);
  private Peer peer;
  private long batches;

  @Benchmark
  @Compare(with = "lwjgl3", rows = HELD, must = 1)
  @Compare(with = "ffm", rows = HELD, must = 1)
  @Compare(with = "jni", rows = HELD, must = 1)
  @Compare(with = "c", must = NEAR_C)
  @Compare(with = "cKeepingEvents")
  public void boxed() {
    run(() -> new PrejniPeer(Dispatch.INLINE, true));
  }

  @Benchmark
  @Compare(with = "lwjgl3", rows = HELD, must = 1)
  @Compare(with = "ffm", rows = HELD, must = 1)
  @Compare(with = "jni", rows = HELD, must = 1)
  @Compare(with = "c", must = NEAR_C)
  @Compare(with = "cKeepingEvents")
  public void kept() {
    run(() -> new PrejniPeer(Dispatch.INLINE, false));
  }

  @Benchmark
  @WithoutAgent
  @Label("LWJGL 3")
  public void lwjgl3() {
    run(Lwjgl3Peer::new);
  }

  @Benchmark
  @WithoutAgent
  @Since(22)
  @Label("FFM")
  public void ffm() {
    run(FfmPeer::new);
  }

  @Benchmark
  @WithoutAgent
  @Label("hand-tuned JNI")
  public void jni() {
    run(JniPeer::new);
  }

  @Benchmark
  @WithoutAgent
  @Label("C")
  public void c() {
    run(CPeer::new);
  }

  @Benchmark
  @WithoutAgent
  @Label("C that keeps its events")
  public void cKeepingEvents() {
    run(() -> new CPeer(true));
  }

  @TearDown
  public void check() {
    long[] expected = new long[2];
    for (long n = FIRST; n < FIRST + BATCH; n++) {
      int odd = (int) n & 1;
      expected[odd] += (1 + odd) * n + (2 - odd) * (n + 1) + (n + 2) + (n + 3) + (n + 4);
    }
    for (int i = 0; i < expected.length; i++) {
      long[] sum = new long[1];
      fixture.queue.read(fixture.outs.get(i), sum);
      Work.check(batches * expected[i], sum[0]);
    }
    fixture.close();
  }

  private void run(Supplier<Peer> maker) {
    if (peer == null) {
      peer = maker.get().on(fixture);
      peer.use(fixture.kernel().handle());
    }
    Runnable open = fixture.hold();
    long start = System.nanoTime();
    peer.launches(FIRST, BATCH);
    long enqueueing = System.nanoTime() - start;
    open.run();
    fixture.drain();
    start = System.nanoTime();
    peer.finish();
    Timed.record(HELD, enqueueing + System.nanoTime() - start, BATCH);

    start = System.nanoTime();
    peer.launches(FIRST, BATCH);
    peer.finish();
    Timed.record("until all have run", System.nanoTime() - start, BATCH);
    batches += 2;
  }
}
