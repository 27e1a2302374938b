package org.prejni.tests.opencl.stub;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.prejni.opencl.CommandQueue;
import org.prejni.opencl.Context;
import org.prejni.opencl.DeviceBuffer;
import org.prejni.opencl.Event;
import org.prejni.opencl.Kernel;
import org.prejni.opencl.OpenClException;
import org.prejni.opencl.Range;
import org.prejni.tests.support.Jdk;
import org.prejni.tests.support.Jvm;

/** A failure of a command is reported; a passing one of the driver or the heap loses nothing. */
class StubFailuresTest {
  private static final int OUT_OF_RESOURCES = -5;

  @Test
  void aLaunchThatFailsUnwatchedIsReportedOnce() {
    Scenario.run(Unwatched.class);
  }

  @Test
  void aQueryThatFailsSaysNothingOfItsCommand() {
    Scenario.run(FailingQueries.class);
  }

  @Test
  void aFullHeapLosesNoCallback() {
    Scenario.withStub(Jvm.on(Jdk.OLDEST).options("-Xmx16m", "-XX:+UseSerialGC"))
        .run(FullHeap.class)
        .assertClean();
  }

  static final class Unwatched {
    public static void main(String[] arguments) {
      try (Context context = Context.create()) {
        CommandQueue queue = context.newQueue();
        Kernel failing = context.build("").kernel("fail");
        Kernel idle = context.build("").kernel("idle");
        DeviceBuffer buffer = context.newBuffer(new int[] {1});
        for (Executable wait :
            List.<Executable>of(queue::finish, () -> queue.read(buffer, new int[1]))) {
          // However much comes after it.
          for (int later : List.of(0, 1000)) {
            queue.launch(failing, Range.of(1));
            for (int i = 0; i < later; i++) {
              queue.launch(idle, Range.of(1));
            }
            assertEquals(OUT_OF_RESOURCES, assertThrows(OpenClException.class, wait).code());
            queue.finish();
          }
        }

        // The stub, like some drivers, would run it.
        Stub.setPaused(true);
        int[] read = new int[1];
        Event failed = queue.launch(failing, Range.of(1));
        Event dependent = context.newQueue().after(failed).readAsync(buffer, read);
        Stub.setIgnoresFailures(true);
        Stub.setPaused(false);
        assertThrows(OpenClException.class, dependent::await);
        assertArrayEquals(new int[1], read);
      }
    }
  }

  static final class FailingQueries {
    public static void main(String[] arguments) throws InterruptedException {
      try (Context context = Context.create()) {
        int[] read = new int[3];
        Stub.setPaused(true);
        Event event = context.newQueue().readAsync(context.newBuffer(new int[] {1, 2, 3}), read);
        CompletableFuture<Event> future = event.future();
        Stub.failQueriesOf(event.handle());
        assertFalse(event.failure().isPresent());
        Stub.await("the binding has asked a few times", () -> Stub.failedQueries() >= 3);
        assertFalse(future.isDone());
        Stub.setPaused(false);
        Stub.failQueriesOf(0);
        future.join();
        assertArrayEquals(new int[] {1, 2, 3}, read);

        // A later command is seen to have stopped first, and nothing watches the earlier one.
        Kernel idle = context.build("").kernel("idle");
        Stub.setPaused(true);
        Event earlier = context.newQueue().launch(idle, Range.of(1));
        Event later = context.newQueue().after(earlier).launch(idle, Range.of(1));
        Stub.failQueriesOf(earlier.handle());
        int before = Stub.failedQueries();
        Stub.setPaused(false);
        Stub.await(
            "the binding has got to the earlier one",
            () -> later.status() == Event.Status.COMPLETE || Stub.failedQueries() > before);
        Stub.failQueriesOf(0);
        assertTrue(later.await(Duration.ofMinutes(1)));
      }
      Stub.awaitAllReleased();
    }
  }

  static final class FullHeap {
    @SuppressWarnings("unused") // It only takes up room.
    private static volatile Object[] hog;

    public static void main(String[] arguments) throws InterruptedException {
      try (Context context = Context.create()) {
        CommandQueue queue = context.newQueue();
        DeviceBuffer buffer = context.newBuffer(new int[] {7});
        Kernel idle = context.build("").kernel("idle");
        // The first round loads classes: one whose initialiser fails is lost to any program.
        for (boolean fills : List.of(false, true)) {
          Stub.setPaused(true);
          int[] read = new int[1];
          // The launch frees no memory as it ends, and the second read waits for the first.
          List<Event> events =
              List.of(
                  queue.launch(idle, Range.of(1)),
                  queue.readAsync(buffer, read),
                  queue.readAsync(buffer, read));
          AtomicInteger calls = new AtomicInteger();
          Consumer<Event> callback = ended -> calls.incrementAndGet();
          events.forEach(event -> event.onComplete(callback));
          List<CompletableFuture<Event>> futures = events.stream().map(Event::future).toList();
          Thread waiter = new Thread(events.get(0)::await);
          waiter.start();
          Stub.await("it waits", () -> waiter.getState() != Thread.State.RUNNABLE);
          if (fills) {
            fillTheHeap();
          }
          Stub.setPaused(false);
          Thread.sleep(fills ? 500 : 0);
          hog = null;
          Stub.await("the callbacks have run", () -> calls.get() >= events.size());
          Stub.await("the waiter has woken", () -> !waiter.isAlive());
          assertEquals(events, futures.stream().map(CompletableFuture::join).toList());
          assertEquals(List.of(events.size(), 7), List.of(calls.get(), read[0]));
        }
      }
      Stub.awaitAllReleased();
    }

    private static void fillTheHeap() {
      for (int length = 1 << 16; length > 0; ) {
        try {
          Object[] more = new Object[length];
          more[0] = hog;
          hog = more;
        } catch (OutOfMemoryError e) {
          length /= 4;
        }
      }
    }
  }
}
