package org.prejni.benchmarks;

import java.io.IOException;
import java.lang.invoke.MethodHandles;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.prejni.benchmarks.harness.Compare;
import org.prejni.benchmarks.harness.Label;
import org.prejni.benchmarks.harness.WithoutAgent;

/** Whole native calls that look their IDs up each time, with and without the agent. */
@State(Scope.Thread)
public class LookUpBenchmark {
  static {
    System.loadLibrary("bench_look_ups");
  }

  /** One object each of so many classes, whose fields have one name. */
  @State(Scope.Thread)
  public static class Namesakes {
    @Param({"1", "1000"})
    public int classes;

    private Object[] objects;
    private int next;

    @Setup
    public void define() throws IOException, IllegalAccessException {
      objects = new Object[classes];
      for (int i = 0; i < classes; i++) {
        byte[] file = ClassFiles.withFields("org.prejni.benchmarks.Namesake" + i, 1);
        objects[i] = allocate(MethodHandles.lookup().defineClass(file), i);
      }
    }
  }

  static final class Subject {
    long value0 = 42;
  }

  private final Subject subject = new Subject();

  @Benchmark
  @Compare(with = "fieldPlain", must = 3, aim = 4)
  public void field() {
    Work.check(subject.value0, readValue(subject));
  }

  @Benchmark
  @Label("no agent")
  @WithoutAgent
  public void fieldPlain() {
    field();
  }

  @Benchmark
  @Compare(with = "findClassPlain", must = 2, aim = 3)
  public void findClass() {
    Work.check(subject.value0, box(subject.value0));
  }

  @Benchmark
  @Label("no agent")
  @WithoutAgent
  public void findClassPlain() {
    findClass();
  }

  @Benchmark
  @Compare(with = "sharedNamePlain", must = 1)
  public void sharedName(Namesakes all) {
    all.next = all.next + 1 == all.classes ? 0 : all.next + 1;
    Work.check(all.next, readValue(all.objects[all.next]));
  }

  @Benchmark
  @Label("no agent")
  @WithoutAgent
  public void sharedNamePlain(Namesakes all) {
    sharedName(all);
  }

  private static native long readValue(Object object);

  private static native Long box(long value);

  private static native Object allocate(Class<?> type, long value);
}
