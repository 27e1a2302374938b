package org.prejni.benchmarks;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.nio.file.Files;
import java.nio.file.Path;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.prejni.benchmarks.harness.Compare;
import org.prejni.benchmarks.harness.Label;
import org.prejni.benchmarks.harness.WithoutAgent;

/**
 * Debian's builds of real JNI libraries, with and without the agent. They are on the class path
 * only at run time, so calls go through constant method handles, which the JIT inlines.
 */
@Label("Unmodified")
public class LibraryBenchmark {
  /** Z3's solver. */
  @State(Scope.Thread)
  public static class Z3 {
    private static final MethodHandle GET_INT = handle("com.microsoft.z3.IntNum", "getInt");

    private Object number;

    @Setup
    public void open() throws ReflectiveOperationException {
      Class<?> context = Class.forName("com.microsoft.z3.Context");
      number =
          context.getMethod("mkInt", int.class).invoke(context.getConstructor().newInstance(), 42);
    }
  }

  /** jblas: y += (2 + 0i) x, for four complex numbers. */
  @State(Scope.Thread)
  public static class Jblas {
    private static final Class<?> COMPLEX = load("org.jblas.ComplexDouble");
    private static final MethodHandle ZAXPY =
        handle(
            "org.jblas.NativeBlas",
            "zaxpy",
            int.class,
            COMPLEX,
            double[].class,
            int.class,
            int.class,
            double[].class,
            int.class,
            int.class);

    private final double[] x = {1, 2, 3, 4, 5, 6, 7, 8};
    private final double[] y = new double[8];
    private Object two;

    @Setup
    public void open() throws ReflectiveOperationException {
      two = COMPLEX.getConstructor(double.class, double.class).newInstance(2, 0);
    }
  }

  /** An empty HDF5 file. */
  @State(Scope.Thread)
  public static class Hdf5 {
    private static final String H5 = "hdf.hdf5lib.H5";
    private static final MethodHandle GET_INFO = handle(H5, "H5Oget_info", long.class);
    private static final MethodHandle REFERENCES = getter("hdf.hdf5lib.structs.H5O_info_t", "rc");

    private Path path;
    private long file;

    @Setup
    public void open() throws Throwable {
      path = Files.createTempFile("prejni", ".h5");
      Object truncate = load("hdf.hdf5lib.HDF5Constants").getField("H5F_ACC_TRUNC").get(null);
      file =
          (long)
              handle(H5, "H5Fcreate", String.class, int.class, long.class, long.class)
                  .invoke(path.toString(), truncate, 0L, 0L);
    }

    @TearDown
    public void close() throws Throwable {
      Work.check(0, (int) handle(H5, "H5Fclose", long.class).invoke(file));
      Files.delete(path);
    }
  }

  @Benchmark
  @Label("Z3 IntNum.getInt")
  @Compare(with = "z3Plain", must = 1.6, aim = 2)
  public void z3(Z3 state) throws Throwable {
    Work.check(42, (int) Z3.GET_INT.invokeExact(state.number));
  }

  @Benchmark
  @Label("no agent")
  @WithoutAgent
  public void z3Plain(Z3 state) throws Throwable {
    z3(state);
  }

  @Benchmark
  @Label("jblas zaxpy, n = 4")
  @Compare(with = "jblasPlain", must = 1.4, aim = 2.5)
  public void jblas(Jblas state) throws Throwable {
    state.y[7] = 0;
    Jblas.ZAXPY.invokeExact(4, state.two, (Object) state.x, 0, 1, (Object) state.y, 0, 1);
    Work.check(16, (long) state.y[7]);
  }

  @Benchmark
  @Label("no agent")
  @WithoutAgent
  public void jblasPlain(Jblas state) throws Throwable {
    jblas(state);
  }

  @Benchmark
  @Label("HDF5 H5Oget_info")
  @Compare(with = "hdf5Plain", must = 1, aim = 1.6)
  public void hdf5(Hdf5 state) throws Throwable {
    Object info = Hdf5.GET_INFO.invokeExact(state.file);
    Work.check(1, (int) Hdf5.REFERENCES.invokeExact(info));
  }

  @Benchmark
  @Label("no agent")
  @WithoutAgent
  public void hdf5Plain(Hdf5 state) throws Throwable {
    hdf5(state);
  }

  private static Class<?> load(String name) {
    try {
      return Class.forName(name);
    } catch (ClassNotFoundException e) {
      throw new IllegalStateException("scripts/bench installs the library with " + name, e);
    }
  }

  private static MethodHandle handle(String owner, String name, Class<?>... parameters) {
    try {
      return erased(MethodHandles.lookup().unreflect(load(owner).getMethod(name, parameters)));
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  private static MethodHandle getter(String owner, String name) {
    try {
      return erased(MethodHandles.lookup().unreflectGetter(load(owner).getField(name)));
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  private static MethodHandle erased(MethodHandle handle) {
    return handle.asType(handle.type().erase());
  }
}
