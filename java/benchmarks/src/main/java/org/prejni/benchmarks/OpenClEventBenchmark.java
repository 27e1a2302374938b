package org.prejni.benchmarks;

import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;
import org.prejni.benchmarks.harness.Compare;
import org.prejni.benchmarks.harness.WithoutAgent;
import org.prejni.opencl.CommandQueue;
import org.prejni.opencl.Context;
import org.prejni.opencl.Dispatch;
import org.prejni.opencl.Platform;
import org.prejni.opencl.UserEvent;

/**
 * A marker on PoCL and its completion callback, from the enqueue until Java has heard of it; the
 * driver's own work is included. Each batch waits behind a user event, so that no marker is done
 * before its callback is set and every callback comes from the driver's thread.
 */
@State(Scope.Thread)
@Warmup(iterations = 2, time = 1)
@OperationsPerInvocation(OpenClEventBenchmark.BATCH)
public class OpenClEventBenchmark {
  static final int BATCH = 200;

  static final class Listener {
    private final Thread caller = Thread.currentThread();
    private final AtomicInteger received = new AtomicInteger();
    private final Semaphore batches = new Semaphore(0);
    private volatile boolean ranOnCaller;

    void onEvent() {
      if (Thread.currentThread().equals(caller)) {
        ranOnCaller = true;
      }
      if (received.incrementAndGet() == BATCH) {
        batches.release();
      }
    }

    void awaitBatch() throws InterruptedException {
      boolean arrived = batches.tryAcquire(1, TimeUnit.MINUTES);
      Work.check(BATCH, received.getAndSet(0));
      if (!arrived || ranOnCaller) {
        throw new IllegalStateException("the callbacks did not come from the driver's thread");
      }
    }
  }

  static {
    System.loadLibrary("bench_events");
  }

  private Listener listener;
  private Context context;
  private CommandQueue queue;

  /** The baselines use the binding for this too: it guards the JVM's signal handlers. */
  @Setup
  public void open() {
    listener = new Listener();
    Platform pocl =
        Platform.all().stream()
            .filter(platform -> platform.name().equals("Portable Computing Language"))
            .findFirst()
            .orElseThrow(() -> new IllegalStateException("this benchmark needs PoCL"));
    context = Context.create(pocl.devices().get(0));
    queue = context.newQueue();
  }

  @TearDown
  public void close() {
    context.close();
  }

  @Benchmark
  @Compare(with = "handCached")
  @Compare(with = "lookUp")
  public void inline() throws InterruptedException {
    throughBinding(Dispatch.INLINE);
  }

  @Benchmark
  @Compare(with = "handCached")
  @Compare(with = "lookUp")
  public void queued() throws InterruptedException {
    throughBinding(Dispatch.QUEUED);
  }

  /** The driver's thread stays attached. */
  @Benchmark
  @WithoutAgent
  public void handCached() throws InterruptedException {
    throughJni(true);
  }

  /** Each callback attaches the thread, looks its method up and detaches. */
  @Benchmark
  @WithoutAgent
  public void lookUp() throws InterruptedException {
    throughJni(false);
  }

  private void throughBinding(Dispatch dispatch) throws InterruptedException {
    try (UserEvent gate = context.newUserEvent()) {
      queue.marker(gate).onComplete(dispatch, event -> listener.onEvent());
      for (int i = 1; i < BATCH; i++) {
        queue.marker().onComplete(dispatch, event -> listener.onEvent());
      }
      gate.complete();
      listener.awaitBatch();
    }
  }

  private void throughJni(boolean cached) throws InterruptedException {
    long gate = newUserEvent(context.handle());
    long rawQueue = queue.handle();
    for (int i = 0; i < BATCH; i++) {
      long event = marker(rawQueue, i == 0 ? gate : 0);
      Work.check(0, setCallback(event, listener, cached));
      Work.check(0, release(event));
    }
    Work.check(0, flush(rawQueue));
    Work.check(0, complete(gate));
    listener.awaitBatch();
    Work.check(0, release(gate));
  }

  private static native long newUserEvent(long context);

  private static native int complete(long event);

  private static native long marker(long queue, long after);

  private static native int setCallback(long event, Listener listener, boolean cached);

  private static native int flush(long queue);

  private static native int release(long event);
}
