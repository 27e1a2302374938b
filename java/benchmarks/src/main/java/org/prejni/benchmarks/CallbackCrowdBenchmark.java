package org.prejni.benchmarks;

import static org.prejni.benchmarks.CallbackBatches.LARGE;

import java.util.function.Supplier;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.prejni.benchmarks.harness.Compare;
import org.prejni.benchmarks.harness.Label;
import org.prejni.benchmarks.harness.Since;
import org.prejni.benchmarks.harness.Timed;
import org.prejni.benchmarks.harness.WithoutAgent;

/**
 * Event callbacks from eight native threads at once: elapsed time for each that is delivered. The
 * inline ones run side by side and share nothing; the queued ones run in order on one thread.
 */
@State(Scope.Thread)
public class CallbackCrowdBenchmark {
  private final CallbackBatches batches = new CallbackBatches(8);

  @TearDown
  public void stop() {
    batches.close();
  }

  @Benchmark
  @Compare(with = "handTuned", must = 2, until = 21)
  @Compare(with = "handTuned", must = 1.2, aim = 2, since = 22)
  @Compare(with = "ffm", must = 1.2, aim = 2, since = 22)
  @Compare(with = "lwjgl3", must = 2, until = 21)
  @Compare(with = "lwjgl3", must = 1.2, aim = 2, since = 22)
  public void queued() throws InterruptedException {
    untilDelivered(NativeCallbacks::queued);
  }

  @Benchmark
  @WithoutAgent
  @Label("hand-tuned JNI")
  public void handTuned() throws InterruptedException {
    untilDelivered(NativeCallbacks::handTuned);
  }

  @Benchmark
  @WithoutAgent
  @Since(22)
  @Label("FFM")
  public void ffm() throws InterruptedException {
    untilDelivered(PeerCallbacks::ffm);
  }

  @Benchmark
  @WithoutAgent
  @Label("LWJGL 3")
  public void lwjgl3() throws InterruptedException {
    untilDelivered(PeerCallbacks::lwjgl3);
  }

  private void untilDelivered(Supplier<CallbackRoute> route) throws InterruptedException {
    Timed.record(batches.run(route, LARGE).wholeNanos(), LARGE);
  }
}
