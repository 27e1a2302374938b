package org.prejni.tests.opencl;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.prejni.opencl.Context;
import org.prejni.opencl.Range;
import org.prejni.tests.support.Jdk;
import org.prejni.tests.support.Jvm;

/**
 * The JVM keeps its signal handlers, also while a driver starts, and kernels may divide by zero.
 */
class SignalsTest {
  /**
   * Other threads depend on SIGFPE and SIGSEGV from before the driver loads until after a kernel.
   */
  static final class Child {
    private static volatile int zero;
    private static volatile int[] nothing;
    private static volatile boolean done;

    public static void main(String[] arguments) {
      CompletableFuture<Void> faults =
          CompletableFuture.runAsync(() -> Scenarios.together(2, Child::faultUntilDone));
      List<String> before = caughtSignals();
      try (Context context = Context.create()) {
        // A new source each time, so that the compiler runs in spite of the driver's cache.
        String source =
            "kernel void divide(global int *x) { x[2] = x[0] / x[1]; x[0] = "
                + (int) System.nanoTime()
                + "; x[1] = 1; }";
        int[] values = {7, arguments.length == 0 ? 0 : 7, 0};
        context
            .newQueue()
            .launch(context.build(source).kernel("divide"), Range.of(1), values)
            .await();
        assertEquals(1, values[1]);
      } finally {
        done = true;
      }
      faults.join();
      faultUntilDone(0);
      faultUntilDone(1);
      assertEquals(before, caughtSignals());
    }

    private static void faultUntilDone(int kind) {
      do {
        if (kind == 0) {
          assertThrows(ArithmeticException.class, () -> zero = 7 / zero);
        } else {
          assertThrows(NullPointerException.class, () -> zero = nothing.length);
        }
        LockSupport.parkNanos(100_000);
      } while (!done);
    }

    private static List<String> caughtSignals() {
      try {
        return Files.readAllLines(Path.of("/proc/self/status")).stream()
            .filter(line -> line.startsWith("SigCgt"))
            .toList();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  /** Compiled code stops faulting after a few faults; the interpreter never does. */
  private static Jvm faulting(Jvm jvm) {
    return jvm.options("-XX:CompileCommand=quiet", "-XX:CompileCommand=exclude,*SignalsTest*::*");
  }

  @Test
  void systemPocl() {
    faulting(RealDriver.SYSTEM_POCL.on(Jdk.OLDEST)).run(Child.class).assertClean();
  }

  @Test
  void condaPocl() {
    faulting(RealDriver.CONDA_POCL.on(Jdk.NEWEST)).run(Child.class).assertClean();
  }

  @Test
  void whenTheLoaderStartsSeveralDriversToSortThem() {
    faulting(RealDriver.SYSTEM_POCL.on(Jdk.NEWEST, RealDriver.OCLGRIND))
        .environment("PREJNI_OPENCL_DEVICE", "Portable")
        .run(Child.class)
        .assertClean();
  }

  @Test
  void whenLlvmInstallsItsHandlersAtTheFirstBuild() {
    faulting(RealDriver.SYSTEM_POCL.on(new Jdk(21)))
        .environment("POCL_SIGFPE_HANDLER", "0")
        .run(Child.class, "no division by zero")
        .assertClean();
  }

  @Test
  void withLibjsig() {
    faulting(RealDriver.SYSTEM_POCL.on(Jdk.OLDEST))
        .environment("LD_PRELOAD", Jdk.OLDEST.home().resolve("lib/libjsig.so").toString())
        .run(Child.class)
        .assertClean();
  }
}
