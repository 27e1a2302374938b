package org.prejni.benchmarks;

import java.io.IOException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.prejni.benchmarks.harness.Compare;
import org.prejni.benchmarks.harness.Label;
import org.prejni.benchmarks.harness.Since;
import org.prejni.benchmarks.harness.WithoutAgent;

/** What the agent costs a program that uses no JNI. */
public class JavaOnlyBenchmark {
  private static final int YIELDS = 1000;

  /** A class that each operation defines anew. */
  @State(Scope.Thread)
  public static class Definition {
    private byte[] file;

    @Setup
    public void write() throws IOException {
      file = ClassFiles.withFields("Loaded", 10);
    }
  }

  /** Virtual threads, by reflection since this compiles for Java 17. */
  @State(Scope.Thread)
  public static class VirtualThreads {
    private ExecutorService executor;

    @Setup
    public void open() throws ReflectiveOperationException {
      executor =
          (ExecutorService)
              Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
    }
  }

  private static final class Loader extends ClassLoader {
    Class<?> define(byte[] file) {
      return defineClass(null, file, 0, file.length);
    }
  }

  @Benchmark
  @Compare(with = "loadClassPlain")
  public void loadClass(Definition state) {
    Work.check(10, new Loader().define(state.file).getFields().length);
  }

  @Benchmark
  @Label("no agent")
  @WithoutAgent
  public void loadClassPlain(Definition state) {
    loadClass(state);
  }

  @Benchmark
  @Since(21)
  @OperationsPerInvocation(YIELDS)
  @Compare(with = "virtualYieldPlain")
  public void virtualYield(VirtualThreads state) throws InterruptedException, ExecutionException {
    Work.check(YIELDS, state.executor.submit(JavaOnlyBenchmark::yieldOften).get());
  }

  @Benchmark
  @Label("no agent")
  @Since(21)
  @OperationsPerInvocation(YIELDS)
  @WithoutAgent
  public void virtualYieldPlain(VirtualThreads state)
      throws InterruptedException, ExecutionException {
    virtualYield(state);
  }

  @SuppressWarnings("ThreadPriorityCheck")
  private static int yieldOften() {
    int count = 0;
    for (; count < YIELDS; count++) {
      Thread.yield();
    }
    return count;
  }
}
