package org.prejni.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;
import org.prejni.benchmarks.harness.Compare;
import org.prejni.benchmarks.harness.Label;
import org.prejni.benchmarks.harness.WithoutAgent;

/** Whole JVMs, from start to exit, with and without the agent. */
@Warmup(iterations = 0)
public class StartUpBenchmark {
  private static final int FIELDS_PER_CLASS = 100;

  /** 200 jars of 300 classes; every tenth has a manifest. */
  @State(Scope.Thread)
  public static class Jars {
    private final List<Path> paths = new ArrayList<>();

    @Setup
    public void write() throws IOException {
      for (int i = 0; i < 200; i++) {
        paths.add(new GeneratedJar("library" + i, 300, 1, 0, i % 10 == 0).path());
      }
    }
  }

  /** A jar whose manifest lists so many fields, in classes that are all loaded. */
  @State(Scope.Thread)
  public static class Members {
    @Param({"10000", "100000"})
    public int members;

    private Path path;
    private long bytesWithAgent;

    @Setup
    public void write() throws IOException {
      path = new GeneratedJar("many", members / FIELDS_PER_CLASS, FIELDS_PER_CLASS, 0, true).path();
    }

    /** Notes the memory that a member takes, the JVM's own share included, beside the jar. */
    @TearDown
    public void noteMemory() throws IOException, InterruptedException {
      if (bytesWithAgent != 0) {
        long each = (bytesWithAgent - load(false, this)) / members;
        Files.writeString(path.resolveSibling("bytes-per-member-" + members), each + "\n");
      }
    }
  }

  /** Initialises so many classes, and prints how much malloc has handed out. */
  static final class Program {
    private Program() {}

    public static void main(String[] args) throws ClassNotFoundException {
      int classes = Integer.parseInt(args[0]);
      for (int i = 0; i < classes; i++) {
        Class.forName("many.C".concat(Integer.toString(i)));
      }
      if (classes != 0) {
        System.loadLibrary("bench_look_ups");
      }
      System.out.print(classes == 0 ? 0 : mallocBytes());
    }

    private static native long mallocBytes();
  }

  @Benchmark
  @Compare(with = "emptyJvmPlain", must = 0.909)
  public void emptyJvm() throws IOException, InterruptedException {
    start(true, List.of());
  }

  @Benchmark
  @Label("no agent")
  @WithoutAgent
  public void emptyJvmPlain() throws IOException, InterruptedException {
    start(false, List.of());
  }

  @Benchmark
  @Compare(with = "manyJarsPlain", maxExtraNanos = 50e6)
  public void manyJars(Jars jars) throws IOException, InterruptedException {
    start(true, jars.paths);
  }

  @Benchmark
  @Label("no agent")
  @WithoutAgent
  public void manyJarsPlain(Jars jars) throws IOException, InterruptedException {
    start(false, jars.paths);
  }

  @Benchmark
  @Compare(with = "manyMembersPlain")
  @Measurement(iterations = 3)
  public void manyMembers(Members jar) throws IOException, InterruptedException {
    jar.bytesWithAgent = load(true, jar);
  }

  @Benchmark
  @Label("no agent")
  @WithoutAgent
  @Measurement(iterations = 3)
  public void manyMembersPlain(Members jar) throws IOException, InterruptedException {
    load(false, jar);
  }

  /** Returns how much malloc had handed out at the end. */
  private static long load(boolean withAgent, Members jar)
      throws IOException, InterruptedException {
    ChildJvm jvm = new ChildJvm(withAgent, List.of(jar.path)).withNativeCode();
    return Long.parseLong(jvm.run(Program.class, Integer.toString(jar.members / FIELDS_PER_CLASS)));
  }

  private static void start(boolean withAgent, List<Path> jars)
      throws IOException, InterruptedException {
    Work.check(0, Long.parseLong(new ChildJvm(withAgent, jars).run(Program.class, "0")));
  }
}
