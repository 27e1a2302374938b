package org.prejni.benchmarks;

import static org.prejni.benchmarks.CallbackBatches.LARGE;
import static org.prejni.benchmarks.CallbackBatches.MEDIUM;
import static org.prejni.benchmarks.CallbackBatches.SMALL;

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
 * An event callback, from one native thread that does nothing but call the function that each peer
 * would give the driver. LWJGL 2, JavaCPP, JOCL and JNA are never the fastest here, so only the
 * inline callback is compared with them.
 */
@State(Scope.Thread)
public class CallbackBenchmark {
  private final CallbackBatches batches = new CallbackBatches(1);

  @TearDown
  public void stop() {
    batches.close();
  }

  @Benchmark
  @Compare(with = "attachPerCall", must = 100, aim = 200)
  @Compare(with = "handTuned", until = 21)
  @Compare(with = "handTuned", must = 2, since = 22)
  @Compare(with = "ffm")
  @Compare(with = "lwjgl3", must = 2, aim = 3, until = 21)
  @Compare(with = "lwjgl3", must = 1, aim = 1.3, since = 22)
  @Compare(with = "lwjgl2", must = 50)
  @Compare(with = "javaCpp")
  @Compare(with = "jocl")
  @Compare(with = "jna")
  @Compare(with = "plainC")
  public void inline() throws InterruptedException {
    withoutAllocating(NativeCallbacks::inline);
  }

  @Benchmark
  @Compare(with = "attachPerCall", must = 100, aim = 200)
  @Compare(with = "handTuned")
  public void method() throws InterruptedException {
    withoutAllocating(NativeCallbacks::method);
  }

  @Benchmark
  @WithoutAgent
  @Compare(with = "handTuned")
  public void methodWithoutAgent() throws InterruptedException {
    withoutAllocating(NativeCallbacks::method);
  }

  /** While the dispatcher's thread is awake and draining. */
  @Benchmark
  @Compare(with = "handTuned", must = 4)
  public void queuedCaller() throws InterruptedException {
    onCaller(NativeCallbacks::queued, LARGE);
  }

  /** A lone call finds the dispatcher's thread asleep, and pays the kernel to wake it. */
  @Benchmark
  @Compare(with = "handTuned")
  public void queuedCallerAfterPause() throws InterruptedException {
    Thread.sleep(1);
    onCaller(NativeCallbacks::queued, 1);
  }

  @Benchmark
  @Compare(with = "handTuned", must = 2, until = 21)
  @Compare(with = "handTuned", must = 1.2, since = 22)
  @Compare(with = "ffm", must = 1.2, since = 22)
  @Compare(with = "lwjgl3", must = 2, until = 21)
  @Compare(with = "lwjgl3", must = 1.2, since = 22)
  public void queued() throws InterruptedException {
    Timed.record(batches.run(NativeCallbacks::queued, LARGE).wholeNanos(), LARGE);
  }

  @Benchmark
  @WithoutAgent
  @Label("hand-tuned JNI")
  public void handTuned() throws InterruptedException {
    onCaller(NativeCallbacks::handTuned, LARGE / 2);
  }

  @Benchmark
  @WithoutAgent
  @Since(22)
  @Label("FFM")
  public void ffm() throws InterruptedException {
    onCaller(PeerCallbacks::ffm, LARGE);
  }

  @Benchmark
  @WithoutAgent
  @Label("LWJGL 3")
  public void lwjgl3() throws InterruptedException {
    onCaller(PeerCallbacks::lwjgl3, LARGE / 2);
  }

  @Benchmark
  @WithoutAgent
  @Label("LWJGL 2")
  public void lwjgl2() throws InterruptedException {
    onCaller(Lwjgl2::callbacks, SMALL);
  }

  @Benchmark
  @WithoutAgent
  @Label("JavaCPP")
  public void javaCpp() throws InterruptedException {
    onCaller(PeerCallbacks::javaCpp, LARGE / 4);
  }

  @Benchmark
  @WithoutAgent
  @Label("JOCL")
  public void jocl() throws InterruptedException {
    onCaller(PeerCallbacks::jocl, SMALL);
  }

  @Benchmark
  @WithoutAgent
  @Label("JNA")
  public void jna() throws InterruptedException {
    onCaller(PeerCallbacks::jna, MEDIUM);
  }

  @Benchmark
  @WithoutAgent
  @Label("JNI, attaching")
  public void attachPerCall() throws InterruptedException {
    onCaller(NativeCallbacks::attachPerCall, SMALL);
  }

  @Benchmark
  @WithoutAgent
  @Label("C")
  public void plainC() throws InterruptedException {
    onCaller(NativeCallbacks::plainC, LARGE);
  }

  private void onCaller(Supplier<CallbackRoute> route, int calls) throws InterruptedException {
    Timed.record(batches.run(route, calls).callersNanos(), calls);
  }

  private void withoutAllocating(Supplier<CallbackRoute> route) throws InterruptedException {
    // Makes the route, which does allocate.
    batches.run(route, 1);
    int before = NativeCallbacks.allocations();
    onCaller(route, LARGE / 2);
    Work.check(before, NativeCallbacks.allocations());
  }
}
