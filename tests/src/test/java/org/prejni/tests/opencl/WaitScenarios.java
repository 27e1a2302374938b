package org.prejni.tests.opencl;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.junit.jupiter.api.function.Executable;
import org.prejni.opencl.CommandQueue;
import org.prejni.opencl.Context;
import org.prejni.opencl.DeviceBuffer;
import org.prejni.opencl.Dispatch;
import org.prejni.opencl.Event;
import org.prejni.opencl.Kernel;
import org.prejni.opencl.Mapping;
import org.prejni.opencl.OpenClException;
import org.prejni.opencl.Range;
import org.prejni.opencl.UserEvent;

/** Waits: what they report, how they end early, and which threads they take. */
final class WaitScenarios extends Scenarios {
  private static final int MANY = 100_000;

  private final DeviceBuffer buffer = context.newBuffer(new int[] {5});

  private Event failUnwatched(Consumer<Event> before) {
    UserEvent gate = context.newUserEvent();
    Event event = queue.after(gate).fill(buffer, 6);
    before.accept(event);
    gate.fail(-5);
    return event;
  }

  public void aFailureThatNobodyWatchedIsThrownOnce() {
    List<Executable> calls =
        List.of(
            queue::finish,
            () -> queue.read(buffer, new int[1]),
            () -> queue.write(buffer, new int[] {5}),
            () -> queue.map(buffer, Mapping.Access.READ).close());
    for (Executable call : calls) {
      // These two fail together, and count as one.
      failUnwatched(event -> queue.fill(buffer, 7));
      context.newQueue().finish();
      assertThrows(OpenClException.class, call);
      queue.finish();
      assertArrayEquals(new int[] {5}, ints(buffer));
    }
  }

  public void aFailureThatWasSeenIsNotThrownAgain() throws InterruptedException {
    assertThrows(OpenClException.class, failUnwatched(event -> {})::await);
    queue.finish();
    Event asked = failUnwatched(event -> {});
    eventually(() -> asked.status() == Event.Status.FAILED);
    queue.finish();
    Event examined = failUnwatched(event -> {});
    eventually(() -> examined.failure().isPresent());
    queue.finish();
    failureOf(failUnwatched(event -> {}).future());
    queue.finish();
    failUnwatched(event -> event.onComplete(ended -> {}));
    queue.finish();
    assertArrayEquals(new int[] {5}, ints(buffer));
  }

  public void aNativeKernelsExceptionFollowsWaitListsOnly() {
    assumeNativeKernels();
    IOException thrown = new IOException("no");
    Event failed =
        queue.launchNative(
            buffers -> {
              throw thrown;
            });
    Event behind = queue.fill(buffer, 6);
    Event dependent = context.newQueue().after(failed).fill(buffer, 7);
    behind.await();
    Throwable cause = assertThrows(OpenClException.class, dependent::await);
    while (cause.getCause() != null) {
      cause = cause.getCause();
    }
    assertSame(thrown, cause);
    assertThrows(OpenClException.class, failed::await);
    assertArrayEquals(new int[] {6}, ints(buffer));
  }

  public void aHundredThousandMayWaitBehindAFailure() {
    Kernel put = kernel("put");
    UserEvent gate = context.newUserEvent();
    Event last = gate;
    for (int i = 0; i < MANY; i++) {
      last = queue.after(last).launch(put, Range.of(1), buffer, 0, i);
    }
    gate.fail(-5);
    // A cause for each link of the chain would overflow the stack of whoever logs it.
    assertThrows(OpenClException.class, last::await)
        .printStackTrace(new PrintWriter(Writer.nullWriter()));
    assertArrayEquals(new int[] {5}, ints(buffer));
  }

  public void aHundredThousandMayWaitWhenTheContextCloses() {
    Kernel put = kernel("put");
    Event last = queue.marker(context.newUserEvent());
    for (int i = 0; i < MANY; i++) {
      last = queue.launch(put, Range.of(1), buffer, 0, i);
    }
    context.close();
    assertEquals(Event.Status.FAILED, last.status());
  }

  public void timedWaitsGiveUpAndMayBeRepeated() throws InterruptedException {
    UserEvent gate = context.newUserEvent();
    int[] array = new int[1];
    Event read = queue.after(gate).readAsync(buffer, array);
    for (Duration limit : List.of(Duration.ofDays(-1), Duration.ZERO, Duration.ofMillis(5))) {
      assertFalse(read.await(limit));
      assertFalse(queue.finish(limit));
    }
    gate.complete();
    assertTrue(queue.finish(ChronoUnit.FOREVER.getDuration()));
    assertEquals(5, array[0]);
    assertTrue(read.await(Duration.ZERO));

    Duration ample = Duration.ofMinutes(1);
    assertThrows(OpenClException.class, () -> failUnwatched(event -> {}).await(ample));
    failUnwatched(event -> {});
    assertThrows(OpenClException.class, () -> queue.finish(ample));
  }

  public void anInterruptEndsATimedWait() {
    Event stalled = queue.marker(context.newUserEvent());
    Duration ample = Duration.ofMinutes(1);
    for (Executable wait :
        List.<Executable>of(() -> stalled.await(ample), () -> queue.finish(ample))) {
      assertFalse(interrupted(InterruptedException.class, wait));
    }
  }

  public void anInterruptCancelsABlockingCall() {
    int[] small = new int[1];
    int[] large = new int[1 << 19];
    DeviceBuffer ones = context.newBuffer((long) large.length * Integer.BYTES);
    queue.fill(ones, 1);
    UserEvent gate = context.newUserEvent();
    Event stalled = queue.marker(gate);
    for (Executable call :
        List.<Executable>of(
            stalled::await,
            queue::finish,
            () -> queue.read(ones, small),
            () -> queue.read(ones, large),
            () -> queue.map(ones, Mapping.Access.READ_WRITE))) {
      assertTrue(interrupted(CancellationException.class, call));
    }
    gate.complete();
    queue.finish();
    assertEquals(List.of(0, 0), List.of(small[0], large[0]));
    queue.read(ones, large);
    assertEquals(1, large[0]);
  }

  /** Interrupts the call once it waits, and returns whether the interrupt is still pending. */
  private static boolean interrupted(Class<? extends Exception> expected, Executable call) {
    Thread caller = Thread.currentThread();
    CompletableFuture<Void> interrupt =
        CompletableFuture.runAsync(
            () -> {
              while (!isWaiting(caller)) {
                LockSupport.parkNanos(50_000);
              }
              caller.interrupt();
            });
    assertThrows(expected, call);
    boolean isPending = Thread.interrupted();
    interrupt.join();
    return isPending;
  }

  public void callbacksThatReadTakeFewThreads() throws InterruptedException {
    assumeFalse(isOclgrind, "it runs a command in the thread that waits");
    Kernel spin =
        context
            .build(
                """
                kernel void spin(global uint *x) {
                  uint v = x[0];
                  for (int i = 0; i < 50000; i++) v = v * v + 12345;
                  x[0] = v;
                }
                """)
            .kernel("spin");
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    threads.resetPeakThreadCount();
    int before = threads.getThreadCount();
    CountDownLatch done = new CountDownLatch(2000);
    for (long i = done.getCount(); i > 0; i--) {
      queue
          .launch(spin, Range.of(1), buffer)
          .onComplete(
              event -> {
                ints(buffer);
                done.countDown();
              });
    }
    eventually(() -> done.getCount() == 0);
    int added = threads.getPeakThreadCount() - before;
    assertTrue(added < 64 + 2 * Runtime.getRuntime().availableProcessors(), added + " threads");
  }

  public void callbacksHaveTheirRegistrantsContextClassLoader() throws InterruptedException {
    Thread thread = Thread.currentThread();
    ClassLoader host = thread.getContextClassLoader();
    ClassLoader plugin = new ClassLoader(host) {};
    Map<String, Boolean> seen = new ConcurrentHashMap<>();
    Consumer<String> look =
        name -> seen.put(name, Thread.currentThread().getContextClassLoader() == plugin);
    thread.setContextClassLoader(plugin);
    try (Context its = Context.create()) {
      UserEvent gate = its.newUserEvent();
      CommandQueue itsQueue = its.newQueue();
      Event marker = itsQueue.marker(gate);
      marker.onComplete(event -> look.accept("queued"));
      marker.onComplete(Dispatch.INLINE, event -> look.accept("inline"));
      CompletableFuture<Void> stage = marker.future().thenRun(() -> look.accept("stage"));
      its.newBuffer(4).onDestroy(() -> look.accept("destructor"));
      thread.setContextClassLoader(host);
      gate.complete();
      assertSame(host, thread.getContextClassLoader());
      eventually(stage::isDone);
    } finally {
      thread.setContextClassLoader(host);
    }
    eventually(() -> seen.size() == 4);
    assertEquals(Map.of("queued", true, "inline", true, "stage", true, "destructor", true), seen);
  }
}
