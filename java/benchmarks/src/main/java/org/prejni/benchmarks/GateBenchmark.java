package org.prejni.benchmarks;

import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.prejni.benchmarks.harness.Compare;
import org.prejni.benchmarks.harness.Label;
import org.prejni.benchmarks.harness.WithoutAgent;

/**
 * A young collection of a small heap while threads write fields without a pause. What it takes
 * beyond the same without the agent is the gate's cost.
 */
@State(Scope.Thread)
@Fork(jvmArgsAppend = {"-Xms32m", "-Xmx32m", "-Xmn2m"})
public class GateBenchmark {
  private static final int BATCH = 10_000;
  private static final GarbageCollectorMXBean YOUNG =
      ManagementFactory.getGarbageCollectorMXBeans().stream()
          .filter(collector -> collector.getName().equals("G1 Young Generation"))
          .findFirst()
          .orElseThrow();

  static final class Writer extends Thread {
    long written;
    private long expected;
    private volatile boolean stopping;

    @Override
    public void run() {
      do {
        increment(this, BATCH);
        expected += BATCH;
      } while (!stopping);
    }

    void finish() throws InterruptedException {
      stopping = true;
      join();
      Work.check(expected, written);
    }
  }

  static {
    System.loadLibrary("bench_gate");
  }

  @Param({"1", "3"})
  public int writers;

  public byte[] garbage;
  private final List<Writer> threads = new ArrayList<>();

  @Setup(Level.Iteration)
  public void start() {
    for (int i = 0; i < writers; i++) {
      threads.add(new Writer());
    }
    threads.forEach(Thread::start);
  }

  @TearDown(Level.Iteration)
  public void finish() throws InterruptedException {
    for (Writer writer : threads) {
      writer.finish();
    }
    threads.clear();
  }

  @Benchmark
  @Compare(with = "collectWithoutAgent")
  public void collect() {
    collectOnce();
  }

  @Benchmark
  @Label("no agent")
  @WithoutAgent
  public void collectWithoutAgent() {
    collectOnce();
  }

  /**
   * Allocates until a collection has taken place. A weak reference would not always tell: one that
   * is promoted at once stays set.
   */
  private void collectOnce() {
    for (long before = YOUNG.getCollectionCount(); YOUNG.getCollectionCount() == before; ) {
      garbage = new byte[64 * 1024];
    }
  }

  private static native void increment(Writer writer, int count);
}
