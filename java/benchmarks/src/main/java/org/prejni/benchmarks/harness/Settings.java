package org.prejni.benchmarks.harness;

import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/**
 * Runs the same {@link Timed} rows with and without the agent, on three collectors and with
 * HotSpot's own way to drop the fence. One fork for each setting runs all the rows. The heap is
 * fixed and touched, since ZGC would otherwise charge page faults to whoever allocates. A subclass
 * adds the benchmark {@code g1}, with its rows' targets.
 */
@State(Scope.Thread)
@Fork(jvmArgsPrepend = {"-Xms192m", "-Xmx192m", "-XX:+AlwaysPreTouch"})
public abstract class Settings {
  /** The target of every row, on every collector. */
  public static final double NO_SLOWER = 0.98;

  /** A row named "Floor" times the loop alone, and has no target. */
  private static final String NOT_FLOOR = "^(?!Floor)";

  private static final String NOT_G1 = "-XX:-UseG1GC";
  private static final String SERIAL = "-XX:+UseSerialGC";
  private static final String ZGC = "-XX:+UseZGC";
  private static final String BARRIER = "-XX:+UseSystemMemoryBarrier";

  /** Times each row once. */
  protected abstract void timeRows() throws Exception;

  @Benchmark
  @WithoutAgent
  @Label("no agent")
  public void g1Plain() throws Exception {
    timeRows();
  }

  @Benchmark
  @WithoutAgent
  @Since(21)
  @Fork(jvmArgsAppend = BARRIER)
  @Compare(with = "g1Plain")
  public void g1SystemBarrier() throws Exception {
    timeRows();
  }

  @Benchmark
  @Since(21)
  @Fork(jvmArgsAppend = BARRIER)
  @Compare(with = "g1Plain")
  public void g1SystemBarrierAndAgent() throws Exception {
    timeRows();
  }

  @Benchmark
  @Fork(jvmArgsAppend = {NOT_G1, SERIAL})
  @Compare(with = "serialPlain", rows = NOT_FLOOR, must = NO_SLOWER)
  public void serial() throws Exception {
    timeRows();
  }

  @Benchmark
  @WithoutAgent
  @Fork(jvmArgsAppend = {NOT_G1, SERIAL})
  @Label("no agent")
  public void serialPlain() throws Exception {
    timeRows();
  }

  @Benchmark
  @Fork(jvmArgsAppend = {NOT_G1, ZGC})
  @Compare(with = "zgcPlain", rows = NOT_FLOOR, must = NO_SLOWER)
  public void zgc() throws Exception {
    timeRows();
  }

  @Benchmark
  @WithoutAgent
  @Fork(jvmArgsAppend = {NOT_G1, ZGC})
  @Label("no agent")
  public void zgcPlain() throws Exception {
    timeRows();
  }
}
