package org.prejni.tests.opencl;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.OutputStream;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.prejni.opencl.CommandQueue;
import org.prejni.opencl.Context;
import org.prejni.opencl.Device;
import org.prejni.opencl.DeviceBuffer;
import org.prejni.opencl.Range;
import org.prejni.tests.support.Build;
import org.prejni.tests.support.Jdk;
import org.prejni.tests.support.Jvm;
import org.prejni.tests.support.Outcome;

/**
 * The JVM and other libraries keep their signal handlers, whatever a driver tries, and kernels may
 * divide by zero.
 */
class SignalsTest {
  /** Other threads depend on SIGFPE and SIGSEGV for as long as some work takes. */
  static final class Faults {
    private static volatile int zero;
    private static volatile int[] nothing;
    private static volatile boolean done;

    static void during(Runnable work) {
      CompletableFuture<Void> faults =
          CompletableFuture.runAsync(() -> Scenarios.together(2, Faults::faultUntilDone));
      try {
        work.run();
      } finally {
        done = true;
      }
      faults.join();
      faultUntilDone(0);
      faultUntilDone(1);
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
  }

  /** The natives of bystander.c. */
  static final class Bystander {
    static {
      System.loadLibrary("signals_bystander");
    }

    static native void startProfiling();

    static native boolean isProfiling();

    static native int countPlatforms();
  }

  /** Builds on every device, and then divides on each: by its argument, or else by zero. */
  static final class Divides {
    public static void main(String[] arguments) {
      int divisor = arguments.length == 0 ? 0 : Integer.parseInt(arguments[0]);
      // A new source each time, so that the compiler runs in spite of the driver's cache.
      String source =
          "kernel void divide(global int *x) { x[2] = x[0] / x[1]; x[0] = "
              + (int) System.nanoTime()
              + "; x[1] = 1; }";
      Faults.during(
          () -> {
            List<Context> contexts = Device.all().stream().map(Context::create).toList();
            assertNotEquals(List.of(), contexts);
            System.out.println(contexts.size() + " devices");
            contexts.forEach(context -> context.build(source));
            for (Context context : contexts) {
              int[] values = {7, divisor, 0};
              DeviceBuffer buffer = context.newBuffer(values);
              CommandQueue queue = context.newQueue();
              queue.launch(context.build(source).kernel("divide"), Range.of(1), buffer);
              queue.read(buffer, values);
              assertEquals(1, values[1]);
              context.close();
            }
          });
    }
  }

  static final class DividesAfterAnotherBinding {
    public static void main(String[] arguments) {
      assertEquals(1, Bystander.countPlatforms());
      Divides.main(arguments);
    }
  }

  static final class Launches {
    public static void main(String[] arguments) {
      Faults.during(
          () -> {
            try (Context context = Context.create()) {
              context.newQueue().launch(context.build("").kernel("any"), Range.of(1)).await();
            }
          });
    }
  }

  /** A profiler and Java code install handlers in the middle of a build. */
  static final class ProfilesDuringBuild {
    public static void main(String[] arguments) throws Exception {
      CompletableFuture<Void> launch = CompletableFuture.runAsync(() -> Launches.main(arguments));
      CountDownLatch signalled = new CountDownLatch(1);
      OutputStream holdsTheBuild = Files.newOutputStream(Path.of(System.getenv("GREEDY_PIPE")));
      Bystander.startProfiling();
      Object signal = handle("USR1", signalled::countDown);
      holdsTheBuild.close();
      launch.join();
      assertTrue(Bystander.isProfiling());
      signal.getClass().getMethod("raise", signal.getClass()).invoke(null, signal);
      signalled.await();
    }

    /** By reflection, because javac warns of sun.misc.Signal. Returns the Signal. */
    private static Object handle(String name, Runnable action) throws Exception {
      Class<?> signalClass = Class.forName("sun.misc.Signal");
      Class<?> handlerClass = Class.forName("sun.misc.SignalHandler");
      Object signal = signalClass.getConstructor(String.class).newInstance(name);
      Object handler =
          Proxy.newProxyInstance(
              null,
              new Class<?>[] {handlerClass},
              (proxy, method, values) -> {
                action.run();
                return null;
              });
      signalClass.getMethod("handle", signalClass, handlerClass).invoke(null, signal, handler);
      return signal;
    }
  }

  /** Compiled code stops faulting after a few faults; the interpreter never does. */
  private static Jvm faulting(Jvm jvm) {
    return jvm.options("-XX:CompileCommand=quiet", "-XX:CompileCommand=exclude,*SignalsTest*::*");
  }

  /** A JVM that sees only the driver of tests/opencl/signals. */
  private static Jvm withGreedyDriver(Jdk jdk) {
    return faulting(Jvm.on(jdk))
        .environment("OCL_ICD_VENDORS", Build.folder().resolve("tests/greedy") + "/")
        .environment("PREJNI_OPENCL_DEVICE", "");
  }

  @ParameterizedTest
  @CsvSource({"SYSTEM_POCL, 17", "CONDA_POCL, 25", "INTEL, 17", "RUSTICL, 25"})
  void onARealDriver(RealDriver driver, int jdk) {
    faulting(driver.on(new Jdk(jdk))).run(Divides.class).assertClean();
  }

  /** The loader starts them all to sort them, and one's LLVM follows the other's handler. */
  @Test
  void onSeveralDrivers() {
    faulting(RealDriver.SYSTEM_POCL.on(Jdk.NEWEST, RealDriver.OCLGRIND, RealDriver.INTEL))
        .run(Divides.class)
        .assertClean()
        .assertPrinted("3 devices");
  }

  @Test
  void whenLlvmInstallsItsHandlersAtTheFirstBuild() {
    faulting(RealDriver.SYSTEM_POCL.on(new Jdk(21)))
        .environment("POCL_SIGFPE_HANDLER", "0")
        .run(Divides.class, "7")
        .assertClean();
  }

  @Test
  void withLibjsig() {
    faulting(RealDriver.SYSTEM_POCL.on(Jdk.OLDEST))
        .environment("LD_PRELOAD", Jdk.OLDEST.home().resolve("lib/libjsig.so").toString())
        .run(Divides.class)
        .assertClean();
  }

  @Test
  void whenOtherCodeLoadedTheDriver() {
    faulting(RealDriver.INTEL.on(Jdk.OLDEST)).run(DividesAfterAnotherBinding.class).assertClean();
  }

  @Test
  void aDriverOfAnUnknownNameNeverHoldsTheHandlers() {
    Outcome outcome = withGreedyDriver(Jdk.OLDEST).run(Launches.class).assertClean();
    assertEquals(
        List.of(
            "refused while the runtime loads",
            "refused while the driver loads",
            "refused on a constructor's thread",
            "refused in the runtime",
            "refused while the compiler loads",
            "refused in the compiler",
            "refused while the linker loads",
            "refused in the linker",
            "refused at a launch"),
        outcome.out().lines().filter(line -> line.startsWith("refused")).toList());
  }

  @Test
  void handlersThatOthersInstallDuringABuildStay(@TempDir Path folder) {
    String pipe = folder.resolve("pipe").toString();
    Outcome.of("mkfifo", pipe).assertStatus(0);
    withGreedyDriver(Jdk.NEWEST)
        .environment("GREEDY_PIPE", pipe)
        .run(ProfilesDuringBuild.class)
        .assertClean();
  }
}
