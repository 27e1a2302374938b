package org.prejni.tests.opencl;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.prejni.opencl.CommandQueue;
import org.prejni.opencl.Context;
import org.prejni.opencl.ContextError;
import org.prejni.opencl.DeviceBuffer;
import org.prejni.opencl.Dispatch;
import org.prejni.opencl.Event;
import org.prejni.opencl.Kernel;
import org.prejni.opencl.OpenClException;
import org.prejni.opencl.QueueOption;
import org.prejni.opencl.Range;
import org.prejni.opencl.UserEvent;

/** Callbacks and futures: exactly once, with the true status. */
final class EventScenarios extends Scenarios {
  private final List<String> seen = new CopyOnWriteArrayList<>();

  private void listen(Event event) {
    event.onSubmitted(unused -> seen.add("submitted"));
    event.onRunning(unused -> seen.add("running"));
    event.onComplete(ended -> seen.add("queued " + ended.status()));
    event.onComplete(Dispatch.INLINE, ended -> seen.add("inline " + ended.status()));
  }

  private void assertHeardOnce(Event.Status status) throws InterruptedException {
    eventually(() -> seen.size() >= 4);
    context.close();
    assertEquals(
        List.of("inline " + status, "queued " + status, "running", "submitted"),
        seen.stream().sorted().toList());
  }

  public void aKernelReportsEachStage() throws InterruptedException {
    UserEvent gate = context.newUserEvent();
    DeviceBuffer out = context.newBuffer(new int[1]);
    Event done = queue.after(gate).launch(kernel("put"), Range.of(1), out, 0, 7);
    listen(done);
    CompletableFuture<Event> future = done.future();
    assertFalse(future.isDone());
    assertFalse(seen.contains("running"));
    gate.complete();
    assertSame(done, future.join());
    assertArrayEquals(new int[] {7}, ints(out));
    assertHeardOnce(Event.Status.COMPLETE);
  }

  public void aFinishedEventStillCallsBack() throws InterruptedException {
    Event done = queue.marker();
    queue.finish();
    listen(done);
    assertHeardOnce(Event.Status.COMPLETE);
  }

  public void aFailedUserEventCallsBack() throws InterruptedException {
    UserEvent gate = context.newUserEvent();
    listen(gate);
    gate.fail(-5);
    assertEquals(-5, failureOf(gate.future()).code());
    refused(IllegalStateException.class, gate::complete, "already been set");
    assertHeardOnce(Event.Status.FAILED);
  }

  public void dependentsOfAFailureFail() throws InterruptedException {
    UserEvent gate = context.newUserEvent();
    Event first = queue.marker(gate);
    Event second = queue.marker(first);
    listen(second);
    CompletableFuture<Event> future = first.future();
    gate.fail(-5);
    assertTrue(failureOf(future).code() < 0);
    assertThrows(OpenClException.class, second::await);
    assertHeardOnce(Event.Status.FAILED);
  }

  public void aCommandBehindAFailureNeverRuns() throws InterruptedException {
    UserEvent gate = context.newUserEvent();
    gate.fail(-5);
    DeviceBuffer out = context.newBuffer(new int[] {1});
    Event write = queue.after(gate).writeAsync(out, new int[] {2});
    listen(write);
    assertEquals(-5, ((OpenClException) failureOf(write.future()).getCause()).code());
    refused(OpenClException.class, () -> queue.after(gate).read(out, new int[1]), "WAIT_LIST");
    assertArrayEquals(new int[] {1}, ints(out));
    assertHeardOnce(Event.Status.FAILED);
  }

  public void aFailureThatRacesWithAnEnqueueIsNotLost() {
    for (int i = 0; i < 300; i++) {
      UserEvent gate = context.newUserEvent();
      CompletableFuture<Void> failing = CompletableFuture.runAsync(() -> gate.fail(-5));
      assertThrows(OpenClException.class, queue.marker(gate)::await);
      failing.join();
    }
  }

  /** A flush on Oclgrind stops at the newest command that fails, and skips the older ones. */
  public void commandsBeforeAFailureStillRun() {
    DeviceBuffer out = context.newBuffer(new int[1]);
    UserEvent gate = context.newUserEvent();
    Event before = queue.launch(kernel("put"), Range.of(1), out, 0, 7);
    List<Event> behind = Stream.generate(() -> queue.marker(gate)).limit(3).toList();
    gate.fail(-5);
    before.await();
    for (Event marker : behind) {
      String message = assertThrows(OpenClException.class, marker::await).getMessage();
      assertFalse(message.contains("CL_DEVICE_NOT_FOUND"), message);
    }
    assertArrayEquals(new int[] {7}, ints(out));
  }

  /** PoCL touches each failed command once more after it has let go of it. */
  public void aFailureThatIsSeenAtOnceFreesNothingUnderTheDriver() {
    for (int i = 0; i < 100; i++) {
      UserEvent gate = context.newUserEvent();
      List<Event> chain = Stream.generate(() -> queue.marker(gate)).limit(20).toList();
      CompletableFuture<Void> failing = CompletableFuture.runAsync(() -> gate.fail(-5));
      for (Event marker : chain) {
        while (!failing.isDone() && marker.failure().isEmpty()) {
          Thread.onSpinWait();
        }
      }
      failing.join();
      chain.forEach(marker -> assertThrows(OpenClException.class, marker::await));
    }
  }

  public void closingTheContextSettlesEveryFuture() {
    UserEvent gate = context.newUserEvent();
    List<CompletableFuture<Event>> futures = List.of(gate.future(), queue.marker(gate).future());
    context.close();
    futures.forEach(future -> assertTrue(future.isCompletedExceptionally()));
  }

  public void aHundredThousandMayBePending() throws InterruptedException {
    AtomicInteger calls = new AtomicInteger();
    List<UserEvent> events = Stream.generate(context::newUserEvent).limit(100_000).toList();
    events.forEach(event -> event.onComplete(unused -> calls.incrementAndGet()));
    System.gc();
    assertEquals(0, calls.get());
    events.forEach(UserEvent::complete);
    eventually(() -> calls.get() >= events.size());
    context.close();
    assertEquals(events.size(), calls.get());
  }

  public void queuedCallbacksMayBlockOnEachOther() {
    DeviceBuffer data = context.newBuffer(new int[] {5});
    // More than the pool has threads, and each waits for the one that is registered next.
    List<UserEvent> gates =
        Stream.generate(context::newUserEvent)
            .limit(Runtime.getRuntime().availableProcessors() + 20L)
            .toList();
    for (int i = 1; i < gates.size(); i++) {
      UserEvent mine = gates.get(i - 1);
      UserEvent next = gates.get(i);
      queue
          .marker()
          .onComplete(
              unused -> {
                next.future().join();
                assertArrayEquals(new int[] {5}, ints(data));
                mine.complete();
              });
    }
    queue.marker().onComplete(unused -> gates.get(gates.size() - 1).complete());
    gates.get(0).await();
  }

  public void inlineCallbacksMayEnqueueButNotBlock() {
    DeviceBuffer data = context.newBuffer(new int[1]);
    UserEvent gate = context.newUserEvent();
    UserEvent never = context.newUserEvent();
    CompletableFuture<Event> written = new CompletableFuture<>();
    queue
        .marker(gate)
        .onComplete(
            Dispatch.INLINE,
            unused -> {
              try {
                refused(IllegalStateException.class, queue::finish, "inline callback");
                refused(IllegalStateException.class, () -> ints(data), "inline callback");
                refused(
                    IllegalStateException.class, () -> context.build(SOURCE), "inline callback");
                refused(IllegalStateException.class, context::newQueue, "inline callback");
                refused(
                    IllegalStateException.class,
                    never.future().thenApply(event -> 1)::join,
                    "inline callback");
              } finally {
                written.complete(queue.writeAsync(data, new int[] {9}));
              }
            });
    gate.complete();
    written.join().await();
    assertArrayEquals(new int[] {9}, ints(data));
  }

  public void exceptionsGoToTheHandler() throws InterruptedException {
    Event done = queue.marker();
    for (Dispatch dispatch : Dispatch.values()) {
      done.onComplete(
          dispatch,
          unused -> {
            throw new StackOverflowError("from " + dispatch);
          });
    }
    listen(done);
    assertHeardOnce(Event.Status.COMPLETE);
    assertEquals(
        List.of("from INLINE", "from QUEUED"),
        handled.stream().map(Throwable::getMessage).sorted().toList());
    handled.clear();
  }

  public void nativeKernelsSeeTheirBuffers() {
    assumeNativeKernels();
    DeviceBuffer from = context.newBuffer(new int[] {1, 2, 3});
    DeviceBuffer to = context.newBuffer(new int[1]);
    AtomicReference<ByteBuffer> kept = new AtomicReference<>();
    queue
        .launchNative(
            buffers -> {
              kept.set(buffers.get(0));
              buffers.get(1).putInt(0, buffers.get(0).getInt(8) + buffers.get(0).capacity());
            },
            from,
            to)
        .await();
    assertArrayEquals(new int[] {15}, ints(to));
    assertThrows(IndexOutOfBoundsException.class, () -> kept.get().getInt(0));
  }

  public void aNativeKernelsExceptionFailsItsFuture() {
    assumeNativeKernels();
    IOException thrown = new IOException("no");
    Event failed =
        queue.launchNative(
            buffers -> {
              throw thrown;
            });
    assertSame(thrown, failureOf(failed.future()).getCause());
    assertEquals(Event.Status.FAILED, failed.status());
    queue.marker().await();
  }

  public void aNativeKernelBehindAFailureNeverRuns() {
    assumeNativeKernels();
    UserEvent gate = context.newUserEvent();
    Event event = queue.after(gate).launchNative(buffers -> seen.add("ran"));
    gate.fail(-5);
    assertThrows(OpenClException.class, event::await);
    assertEquals(List.of(), seen);
  }

  public void queuesWaitForEachOther() {
    assumeFalse(isOclgrind, "it has no out-of-order queues");
    CommandQueue loose = context.newQueue(QueueOption.OUT_OF_ORDER);
    DeviceBuffer data = context.newBuffer(new int[2]);
    UserEvent gate = context.newUserEvent();
    Event late = loose.after(gate).fill(data, 0, 4, 1);
    loose.fill(data, 4, 4, 2).await();
    assertNotEquals(Event.Status.COMPLETE, late.status());
    int[] values = new int[2];
    Event read = queue.after(loose.barrier(late)).readAsync(data, values);
    gate.complete();
    read.await();
    assertArrayEquals(new int[] {1, 2}, values);
  }

  public void profilesOutliveTheDriversEvent() {
    Kernel saxpy = kernel("saxpy");
    float[] x = new float[4096];
    Event timed =
        context.newQueue(QueueOption.PROFILING).launch(saxpy, Range.of(x.length), 1f, x, x.clone());
    assertTrue(timed.profile().running().toNanos() > 0);
    refused(OpenClException.class, queue.marker()::profile, "QueueOption.PROFILING");
  }

  public void timesAreOnOneClock() {
    assumeFalse(isRusticl, "its times are always 0, 1, 2 and 3");
    CommandQueue profiled = context.newQueue(QueueOption.PROFILING);
    float[] x = new float[4096];
    Event first = profiled.launch(kernel("saxpy"), Range.of(x.length), 1f, x, x);
    Event.Times later = profiled.launch(kernel("saxpy"), Range.of(x.length), 1f, x, x).times();
    Event.Times times = first.times();
    List<Long> all =
        List.of(times.queued(), times.submitted(), times.started(), times.ended(), later.started());
    assertEquals(all.stream().sorted().toList(), all);
    assertEquals(times.ended() - times.started(), first.profile().running().toNanos());
    refused(OpenClException.class, queue.marker()::times, "QueueOption.PROFILING");
  }

  public void contextErrorsBringTheirText() {
    assumeTrue(isOclgrind, "PoCL reports none");
    CompletableFuture<ContextError> error = new CompletableFuture<>();
    try (Context noisy = Context.builder().onError(error::complete).create()) {
      assertThrows(OpenClException.class, () -> noisy.build(SOURCE).kernel("absent"));
      assertTrue(error.join().text().contains("CL_INVALID_KERNEL_NAME"));
      assertTrue(error.join().privateData().isReadOnly());
    }
  }

  public void printfCallbacksAreClearlyUnsupported() {
    refused(
        OpenClException.class,
        Context.builder().onPrintf(seen::add)::create,
        "unsupported",
        "cl_arm_printf");
  }
}
