package org.prejni.tests.opencl;

import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.function.Executable;
import org.opentest4j.TestAbortedException;
import org.prejni.opencl.CommandQueue;
import org.prejni.opencl.Context;
import org.prejni.opencl.Kernel;
import org.prejni.opencl.LinearMemory;
import org.prejni.opencl.OpenClException;
import org.prejni.opencl.Program;

/**
 * Checks that run in a child JVM, against whatever driver it has. Each public method of a subclass
 * is one, and gets a context of its own.
 */
abstract class Scenarios {
  private static final List<Class<? extends Scenarios>> GROUPS =
      List.of(
          ArrayScenarios.class,
          EventScenarios.class,
          ImageScenarios.class,
          KernelScenarios.class,
          LifetimeScenarios.class,
          MemoryScenarios.class,
          NativeMemoryScenarios.class,
          OrderScenarios.class,
          ProgramScenarios.class,
          ReuseScenarios.class,
          TypeScenarios.class,
          WaitScenarios.class);

  /** One source for most checks, so that a driver compiles little. */
  static final String SOURCE =
      """
      kernel void saxpy(float a, global const float *x, global float *y) {
        size_t i = get_global_id(0);
        y[i] += a * x[i];
      }
      kernel void put(global int *out, int index, int value) { out[index] = value; }
      kernel void swap(global int *a, global int *b) { int t = *a; *a = *b; *b = t + 1; }
      kernel void ids(global int *out) {
        if (get_global_id(0) == 13 && get_global_id(1) == 21) {
          out[0] = get_global_size(0); out[1] = get_global_size(1); out[2] = get_local_size(0);
          out[3] = get_local_id(0);
        }
      }
      """;

  final List<Throwable> handled = new CopyOnWriteArrayList<>();
  final Context context = Context.builder().onException(handled::add).create();
  final CommandQueue queue = context.newQueue();
  final boolean isOclgrind = context.device().platform().name().equals("Oclgrind");
  final boolean isRusticl = context.device().platform().name().equals("rusticl");
  final boolean isPocl = context.device().platform().name().startsWith("Portable");

  static List<Method> all() {
    return GROUPS.stream()
        .flatMap(group -> Arrays.stream(group.getDeclaredMethods()))
        .filter(method -> Modifier.isPublic(method.getModifiers()))
        .sorted(Comparator.comparing(Scenarios::nameOf))
        .toList();
  }

  static String nameOf(Method method) {
    return method.getDeclaringClass().getSimpleName() + "." + method.getName();
  }

  /** The arguments: "platform" or "virtual" for the kind of thread, and a pattern for the names. */
  public static void main(String[] arguments) throws Exception {
    ExecutorService threads =
        arguments[0].equals("virtual")
            ? (ExecutorService)
                Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null)
            : Executors.newCachedThreadPool();
    for (Method method : all()) {
      if (nameOf(method).matches(arguments[1])) {
        System.out.println(threads.submit(() -> run(method)).get() + " " + nameOf(method));
      }
    }
    threads.shutdown();
  }

  private static String run(Method method) throws ReflectiveOperationException {
    Scenarios group = (Scenarios) method.getDeclaringClass().getDeclaredConstructor().newInstance();
    try (Context context = group.context) {
      method.invoke(group);
    } catch (InvocationTargetException e) {
      if (e.getCause() instanceof TestAbortedException) {
        return "SKIPPED";
      }
      group.handled.add(e.getCause());
    }
    group.handled.forEach(Throwable::printStackTrace);
    return group.handled.isEmpty() ? "PASSED" : "FAILED";
  }

  Kernel kernel(String name) {
    try (Program program = context.build(SOURCE)) {
      return program.kernel(name);
    }
  }

  void assumeNativeKernels() {
    assumeTrue(context.device().supportsNativeKernels());
  }

  static boolean isWaiting(Thread thread) {
    return Set.of(Thread.State.WAITING, Thread.State.TIMED_WAITING).contains(thread.getState());
  }

  int[] ints(LinearMemory memory) {
    int[] values = new int[(int) memory.size() / Integer.BYTES];
    queue.read(memory, values);
    return values;
  }

  static <T extends Throwable> T refused(Class<T> type, Executable call, String... words) {
    T thrown = assertThrows(type, call);
    for (String word : words) {
      assertTrue(thrown.getMessage().contains(word), () -> "expected <" + word + "> in " + thrown);
    }
    return thrown;
  }

  static OpenClException failureOf(CompletableFuture<?> future) {
    return assertInstanceOf(
        OpenClException.class, assertThrows(CompletionException.class, future::join).getCause());
  }

  /** Waits for something that must happen. The limit only ends a hang. */
  static void eventually(BooleanSupplier condition) throws InterruptedException {
    for (int i = 0; !condition.getAsBoolean(); i++) {
      assertTrue(i < 12_000, "it never happened");
      Thread.sleep(5);
    }
  }

  static void collectUntil(BooleanSupplier condition) throws InterruptedException {
    eventually(
        () -> {
          System.gc();
          return condition.getAsBoolean();
        });
  }

  /** Runs the task on several threads, which get their index. */
  static void together(int threads, IntConsumer task) {
    CompletableFuture.allOf(
            IntStream.range(0, threads)
                .mapToObj(
                    i ->
                        CompletableFuture.runAsync(
                            () -> task.accept(i), code -> new Thread(code).start()))
                .toArray(CompletableFuture<?>[]::new))
        .join();
  }
}
