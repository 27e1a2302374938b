package org.prejni.benchmarks;

import java.io.IOException;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Warmup;
import org.prejni.benchmarks.harness.Compare;
import org.prejni.benchmarks.harness.Label;
import org.prejni.benchmarks.harness.Timed;
import org.prejni.benchmarks.harness.WithoutAgent;

/**
 * What a binding pays once: finding 1,000 members of 50 loaded classes, and the first callback from
 * a new native thread. Each is timed inside a new JVM, so all of it is cold. With a manifest, the
 * agent has resolved the members before the bind. Binding also asks whether each class is
 * initialised; these are.
 */
@Warmup(iterations = 0)
public class FirstUseBenchmark {
  static final int CLASSES = 50;
  static final int FIELDS = 10;
  static final int METHODS = 10;

  /** Prints the two times. */
  static final class Program {
    private int calls;

    public static void main(String[] args) throws ClassNotFoundException {
      boolean withPrejni = Boolean.parseBoolean(args[0]);
      for (int i = 0; i < CLASSES; i++) {
        Class.forName("bound.C".concat(Integer.toString(i)));
      }
      System.loadLibrary("bench_first_use");
      Program listener = new Program();
      long binding = bind(withPrejni);
      long callback = callBack(withPrejni, listener);
      Work.check(CLASSES * (FIELDS + METHODS), countFound(withPrejni));
      Work.check(1, listener.calls);
      System.out.println(binding);
      System.out.println(callback);
    }

    void onEvent() {
      calls++;
    }
  }

  @Benchmark
  @Compare(with = "plain", must = 1)
  public void listed() throws IOException, InterruptedException {
    run(true, true, true);
  }

  @Benchmark
  @Compare(with = "plain", must = 1)
  public void unlisted() throws IOException, InterruptedException {
    run(true, true, false);
  }

  @Benchmark
  @WithoutAgent
  @Compare(with = "plain")
  public void withoutAgent() throws IOException, InterruptedException {
    run(true, false, false);
  }

  @Benchmark
  @WithoutAgent
  @Label("plain JNI")
  public void plain() throws IOException, InterruptedException {
    run(false, false, false);
  }

  private static void run(boolean withPrejni, boolean withAgent, boolean listed)
      throws IOException, InterruptedException {
    GeneratedJar jar = new GeneratedJar("bound", CLASSES, FIELDS, METHODS, listed);
    ChildJvm jvm = new ChildJvm(withAgent, List.of(jar.path())).withNativeCode();
    List<String> times = jvm.run(Program.class, Boolean.toString(withPrejni)).lines().toList();
    Timed.record("bind 1,000 members", Long.parseLong(times.get(0)), 1);
    Timed.record("first callback", Long.parseLong(times.get(1)), 1);
  }

  private static native long bind(boolean withPrejni);

  private static native int countFound(boolean withPrejni);

  private static native long callBack(boolean withPrejni, Program listener);
}
