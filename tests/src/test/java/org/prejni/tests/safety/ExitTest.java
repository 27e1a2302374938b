package org.prejni.tests.safety;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.prejni.dispatch.Dispatcher;
import org.prejni.tests.safety.Caller.ExitHandler;
import org.prejni.tests.safety.Caller.On;
import org.prejni.tests.support.Jdk;
import org.prejni.tests.support.Jvm;
import org.prejni.tests.support.Outcome;

/** What becomes of queued calls, and of the C library's exit handlers, when the JVM ends. */
class ExitTest {
  private static final int CALLS = 10_000;

  /** Longer than any test waits, so that a slow machine changes nothing. */
  private static final String NO_BOUND = "-Dprejni.exitWaitSeconds=3600";

  @ParameterizedTest
  @CsvSource({"17, false, return", "21, false, exit", "25, true, halt"})
  void queuedCallsAreDelivered(int jdk, boolean agent, String how) {
    Jvm jvm = Jvm.on(new Jdk(jdk)).options(NO_BOUND, "-Xcheck:jni");
    Outcome outcome = (agent ? jvm.agent() : jvm).run(Backlog.class, "slow", how).assertClean();
    assertEquals("all ran\n", outcome.output());
  }

  @Test
  void whatTheBoundCutsOffIsCounted() {
    Jvm.on(Jdk.OLDEST)
        .options("-Dprejni.exitWaitSeconds=1")
        .run(Backlog.class, "blocked", "return")
        .assertClean()
        .assertPrinted("prejni: dropped " + (CALLS - 1) + " queued callbacks");
  }

  @Test
  void aQueuedCallbackThatExitsDoesNotWaitForItself() {
    Jvm.on(Jdk.OLDEST)
        .options(NO_BOUND)
        .run(Backlog.class, "exiting", "wait")
        .assertClean()
        .assertPrinted("prejni: dropped " + (CALLS - 1) + " queued callbacks");
  }

  @Test
  void aHaltThatRunsNoHookSaysWhatItDropped() {
    Jvm.on(Jdk.OLDEST)
        .run(Backlog.class, "blocked", "halt")
        .assertClean()
        .assertPrinted("prejni: dropped up to " + CALLS + " queued callbacks");
  }

  /** Each of the four mostly sleeps, so they run together. */
  @Test
  void onlyABlockedExitHandlerIsSkipped() {
    CompletableFuture.allOf(
            check(ExitHandler.SLEEPS, true),
            check(ExitHandler.JOINS_SLOW_THREAD, true),
            check(ExitHandler.JOINS_CALLBACK, false),
            check(ExitHandler.WANTS_CALLBACKS_LOCK, false))
        .join();
  }

  private static CompletableFuture<Void> check(ExitHandler handler, boolean ends) {
    return CompletableFuture.runAsync(
        () -> {
          Outcome outcome = Jvm.on(Jdk.OLDEST).run(ExitFromCallback.class, handler.name());
          outcome.assertStatus(ends ? 0 : 1);
          assertEquals("the handler began\n" + (ends ? "the handler ended\n" : ""), outcome.out());
          assertEquals(!ends, outcome.err().contains("a callback was still running"));
        },
        Threads::startDaemon);
  }

  /** Ends the JVM with a queue whose first callback is slow, is blocked, or exits. */
  static final class Backlog {
    private Backlog() {}

    public static void main(String[] arguments) throws InterruptedException {
      Threads.failTogether();
      Dispatcher dispatcher = new Dispatcher(Backlog.class);
      long handle = Caller.open(dispatcher);
      CountDownLatch allQueued = new CountDownLatch(1);
      CountDownLatch begun = new CountDownLatch(1);
      AtomicInteger ran = new AtomicInteger();
      // A late callback may itself call native code that calls back.
      long report =
          dispatcher.inline(
              (first, second, third) -> {
                System.out.println("all ran");
                return 0;
              });
      long token =
          dispatcher.queued(
              (first, second, third) -> {
                int count = ran.incrementAndGet();
                if (count == 1) {
                  allQueued.await();
                  begun.countDown();
                  if (arguments[0].equals("exiting")) {
                    System.exit(0);
                  }
                  Thread.sleep(arguments[0].equals("slow") ? 500 : Long.MAX_VALUE);
                } else if (count == CALLS) {
                  On.JAVA_THREAD.dispatch(handle, report, 1);
                }
                return 0;
              });
      assertEquals(CALLS, On.JAVA_THREAD.dispatch(handle, token, CALLS));
      allQueued.countDown();
      begun.await();
      switch (arguments[1]) {
        case "exit" -> System.exit(0);
        case "halt" -> Runtime.getRuntime().halt(0);
        case "wait" -> Thread.sleep(Long.MAX_VALUE);
        default -> {}
      }
    }
  }

  /** The driver's thread never comes back from its callback. */
  static final class ExitFromCallback {
    private ExitFromCallback() {}

    public static void main(String[] arguments) {
      ExitHandler.valueOf(arguments[0]).register();
      On.DRIVER_THREAD.call(Caller.Way.METHOD, 0, Caller.methodToken(() -> System.exit(0)), 1);
    }
  }
}
