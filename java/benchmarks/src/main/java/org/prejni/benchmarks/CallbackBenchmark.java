package org.prejni.benchmarks;

import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.prejni.benchmarks.harness.Compare;
import org.prejni.benchmarks.harness.WithoutAgent;
import org.prejni.dispatch.Dispatcher;

/**
 * One callback from a native thread. The native methods return how often prejni allocated after the
 * thread's first callback, which for inline ones must be never.
 */
@State(Scope.Thread)
@OperationsPerInvocation(CallbackBenchmark.BATCH)
public class CallbackBenchmark {
  static final int BATCH = 100_000;
  private static final int ATTACHING_BATCH = 200;
  private static final Dispatcher DISPATCHER = new Dispatcher(CallbackBenchmark.class);

  static final class Listener {
    private final Semaphore batches = new Semaphore(0);
    private long received;

    void onEvent(long weight) {
      received += weight;
    }

    long onInline(long weight, long second, long third) {
      onEvent(weight);
      return 0;
    }

    long onQueued(long weight, long second, long third) {
      onEvent(weight);
      if (received == BATCH) {
        batches.release();
      }
      return 0;
    }

    void awaitBatch() throws InterruptedException {
      if (!batches.tryAcquire(1, TimeUnit.MINUTES)) {
        throw new IllegalStateException("only " + received + " callbacks arrived");
      }
    }

    void check(int expected) {
      Work.check(expected, received);
      received = 0;
    }
  }

  static {
    System.loadLibrary("bench_callbacks");
  }

  private final Listener listener = new Listener();
  private final long inlineToken = DISPATCHER.inline(listener::onInline);
  private final long queuedToken = DISPATCHER.queued(listener::onQueued);

  @Setup
  public void openDispatcher() {
    open(DISPATCHER);
  }

  @Benchmark
  @Compare(with = "attachPerCall", must = 100, aim = 200)
  @Compare(with = "handCached")
  @Compare(with = "lookUp")
  public void method() {
    Work.check(0, callByToken(listener, BATCH));
    listener.check(BATCH);
  }

  @Benchmark
  @WithoutAgent
  @Compare(with = "attachPerCall")
  @Compare(with = "handCached")
  public void methodWithoutAgent() {
    Work.check(0, callByToken(listener, BATCH));
    listener.check(BATCH);
  }

  /** Through an FFM stub from JDK 22 on. */
  @Benchmark
  @Compare(with = "attachPerCall", must = 100, aim = 200)
  @Compare(with = "handCached")
  @Compare(with = "lookUp")
  public void inline() {
    Work.check(0, dispatch(inlineToken, BATCH));
    listener.check(BATCH);
  }

  /** Until the last has been delivered. A ring that fills up allocates. */
  @Benchmark
  @Compare(with = "attachPerCall")
  @Compare(with = "handCached")
  public void queued() throws InterruptedException {
    dispatch(queuedToken, BATCH);
    listener.awaitBatch();
    listener.check(BATCH);
  }

  /** The thread stays attached. */
  @Benchmark
  @WithoutAgent
  public void handCached() {
    Work.check(0, callByCachedId(listener, BATCH));
    listener.check(BATCH);
  }

  /** The thread stays attached. */
  @Benchmark
  @WithoutAgent
  public void lookUp() {
    Work.check(0, callByName(listener, BATCH));
    listener.check(BATCH);
  }

  /** With a cached ID. */
  @Benchmark
  @WithoutAgent
  @OperationsPerInvocation(ATTACHING_BATCH)
  public void attachPerCall() {
    Work.check(0, callByAttaching(listener, ATTACHING_BATCH));
    listener.check(ATTACHING_BATCH);
  }

  private static native void open(Dispatcher dispatcher);

  private static native int dispatch(long token, int count);

  private static native int callByToken(Listener listener, int count);

  private static native int callByCachedId(Listener listener, int count);

  private static native int callByName(Listener listener, int count);

  private static native int callByAttaching(Listener listener, int count);
}
