package org.prejni.benchmarks;

import com.microsoft.z3.Context;
import com.microsoft.z3.IntNum;
import hdf.hdf5lib.H5;
import hdf.hdf5lib.HDF5Constants;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jblas.ComplexDouble;
import org.jblas.NativeBlas;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.prejni.benchmarks.harness.Compare;
import org.prejni.benchmarks.harness.Label;
import org.prejni.benchmarks.harness.WithoutAgent;

/**
 * Single calls of Debian's builds of JNI libraries that look members up each time, with and without
 * the agent. A whole task gains less: see {@link TaskBenchmark}.
 */
public class LibraryBenchmark {
  /** A number of Z3's. */
  @State(Scope.Thread)
  public static class Z3 {
    private final IntNum number = new Context().mkInt(42);
  }

  /** jblas: y += (2 + 0i) x, for four complex numbers. */
  @State(Scope.Thread)
  public static class Jblas {
    private final double[] x = {1, 2, 3, 4, 5, 6, 7, 8};
    private final double[] y = new double[8];
    private final ComplexDouble two = new ComplexDouble(2, 0);
  }

  /** An empty HDF5 file. */
  @State(Scope.Thread)
  public static class Hdf5 {
    private Path path;
    private long file;

    @Setup
    public void open() throws IOException {
      path = Files.createTempFile("prejni", ".h5");
      long defaults = HDF5Constants.H5P_DEFAULT;
      file = H5.H5Fcreate(path.toString(), HDF5Constants.H5F_ACC_TRUNC, defaults, defaults);
    }

    @TearDown
    public void close() throws IOException {
      Work.check(0, H5.H5Fclose(file));
      Files.delete(path);
    }
  }

  @Benchmark
  @Compare(with = "z3Plain", must = 1.6, aim = 2)
  public void z3(Z3 state) {
    Work.check(42, state.number.getInt());
  }

  @Benchmark
  @Label("no agent")
  @WithoutAgent
  public void z3Plain(Z3 state) {
    z3(state);
  }

  @Benchmark
  @Compare(with = "jblasPlain", must = 1.4, aim = 2.5)
  public void jblas(Jblas state) {
    state.y[7] = 0;
    NativeBlas.zaxpy(4, state.two, state.x, 0, 1, state.y, 0, 1);
    Work.check(16, (long) state.y[7]);
  }

  @Benchmark
  @Label("no agent")
  @WithoutAgent
  public void jblasPlain(Jblas state) {
    jblas(state);
  }

  @Benchmark
  @Compare(with = "hdf5Plain", must = 1, aim = 1.6)
  public void hdf5(Hdf5 state) {
    Work.check(1, H5.H5Oget_info(state.file).rc);
  }

  @Benchmark
  @Label("no agent")
  @WithoutAgent
  public void hdf5Plain(Hdf5 state) {
    hdf5(state);
  }
}
