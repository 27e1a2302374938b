package org.prejni.tests.opencl.stub;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.prejni.opencl.Context;
import org.prejni.opencl.Dispatch;
import org.prejni.opencl.Kernel;
import org.prejni.opencl.Range;
import org.prejni.tests.support.Jdk;
import org.prejni.tests.support.Jvm;

/** The JVM exits although the driver joins, in {@code atexit}, threads that have called Java. */
class StubExitTest {
  private static final int STATUS = 7;

  static Stream<Arguments> exits() {
    return Jdk.all().stream()
        .flatMap(
            jdk ->
                Stream.of(
                    Arguments.of(jdk, false, "return", true),
                    Arguments.of(jdk, true, "return", true),
                    Arguments.of(jdk, false, "exit", true),
                    Arguments.of(jdk, true, "exit", true),
                    Arguments.of(jdk, true, "halt", true),
                    // Without the agent nothing announces a halt, so no callback may be in flight.
                    Arguments.of(jdk, false, "halt", false)));
  }

  @ParameterizedTest(name = "{0}, agent: {1}, by {2}, callbacks in flight: {3}")
  @MethodSource("exits")
  void exitsWhileTheDriverJoinsItsThreads(Jdk jdk, boolean agent, String how, boolean busy) {
    Scenario.withStub(agent ? Jvm.on(jdk).agent() : Jvm.on(jdk))
        .run(Exit.class, how, Boolean.toString(busy))
        .assertStatus(how.equals("return") ? 0 : STATUS)
        .assertPrinted("stub driver: joined " + (busy ? 3 : 1));
  }

  static final class Exit {
    public static void main(String[] arguments) throws InterruptedException {
      // On a busy machine, a callback may get no processor for longer than the default bound.
      System.setProperty("prejni.exitWaitSeconds", "3600");
      boolean busy = Boolean.parseBoolean(arguments[1]);
      CountDownLatch errors = new CountDownLatch(100);
      // Never closed, as in a program that ends in the middle of its work.
      Context context = Context.builder().onError(error -> errors.countDown()).create();
      Kernel kernel = context.build("").kernel("idle");
      if (busy) {
        Stub.storm(context.handle());
        errors.await();
      }

      CountDownLatch entered = new CountDownLatch(1);
      Stub.setPaused(true);
      context
          .newQueue()
          .launch(kernel, Range.of(1))
          .onComplete(
              Dispatch.INLINE,
              event -> {
                entered.countDown();
                LockSupport.parkNanos(busy ? 100_000_000 : 0);
              });
      Stub.setPaused(false);
      entered.await();
      if (!busy) {
        // The driver lets go of everything only after its thread has left the JVM.
        context.close();
        Stub.awaitAllReleased();
      }
      switch (arguments[0]) {
        case "exit" -> System.exit(STATUS);
        case "halt" -> Runtime.getRuntime().halt(STATUS);
        default -> {}
      }
    }
  }
}
