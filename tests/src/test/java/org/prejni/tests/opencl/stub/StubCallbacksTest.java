package org.prejni.tests.opencl.stub;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.prejni.opencl.BuildException;
import org.prejni.opencl.CommandQueue;
import org.prejni.opencl.Context;
import org.prejni.opencl.DeviceBuffer;
import org.prejni.opencl.Dispatch;
import org.prejni.opencl.Event;
import org.prejni.opencl.Kernel;
import org.prejni.opencl.OpenClException;
import org.prejni.opencl.Program;
import org.prejni.opencl.Range;
import org.prejni.tests.opencl.stub.Stub.Delivery;

/** A one-shot callback runs exactly once, with the true status, however the driver calls it. */
class StubCallbacksTest {
  private static final int OUT_OF_RESOURCES = -5;
  private static final int FAILED_WAIT_LIST = -14;

  @Test
  void eventCallbacksRunOnce() {
    Scenario.run(Events.class, "PROMPT", "EARLY", "REPEATED", "LATE", "MISSING", "WRONG_STATUS");
  }

  @Test
  void asynchronousBuildsEndWithTheirTrueResult() {
    Scenario.run(Builds.class, "PROMPT", "EARLY", "REPEATED", "LATE", "MISSING");
  }

  @Test
  void destructorsRunOnce() {
    Scenario.run(Destructors.class, "REPEATED", "LATE");
  }

  @Test
  void callbackWhoseRegistrationThrowsNeverRuns() {
    Scenario.run(Refusals.class);
  }

  private static OpenClException failureOf(CompletableFuture<?> future) {
    return assertInstanceOf(
        OpenClException.class, assertThrows(CompletionException.class, future::join).getCause());
  }

  /** Has the driver make the calls that it held back, and checks that it has some if it should. */
  private static void deliverLate(Delivery delivery) {
    assertEquals(
        delivery == Delivery.LATE || delivery == Delivery.REPEATED, Stub.deliverLate() > 0);
  }

  static final class Events {
    private static final List<String> CALLS = new CopyOnWriteArrayList<>();

    public static void main(String[] arguments) throws InterruptedException {
      for (String delivery : arguments) {
        System.out.println(delivery);
        run(Delivery.valueOf(delivery));
      }
    }

    private static void run(Delivery delivery) throws InterruptedException {
      CALLS.clear();
      Stub.deliver(Delivery.PROMPT);
      try (Context context = Context.create()) {
        CommandQueue queue = context.newQueue();
        Program program = context.build("");
        DeviceBuffer buffer = context.newBuffer(new int[] {1, 2, 3});
        int[] read = new int[3];
        Stub.deliver(delivery);
        Stub.setPaused(true);

        Event good = queue.readAsync(buffer, read);
        Event bad = queue.launch(program.kernel("fail"), Range.of(1));
        Event behind = queue.after(bad).launch(program.kernel("idle"), Range.of(1));
        WeakReference<Object> state = listen(good, "good", Dispatch.QUEUED);
        listen(good, "good inline", Dispatch.INLINE);
        listen(bad, "bad", Dispatch.QUEUED);
        listen(behind, "behind inline", Dispatch.INLINE);
        CompletableFuture<Event> goodFuture = good.future();
        CompletableFuture<Event> badFuture = bad.future();
        assertEquals(List.of(), CALLS);
        assertFalse(goodFuture.isDone() || badFuture.isDone());
        good.onSubmitted(event -> CALLS.add("submitted"));
        bad.onRunning(event -> CALLS.add("running"));

        // From here nobody asks for a status, so the binding has to find out by itself.
        Stub.setPaused(false);
        Stub.await("every callback has run", () -> CALLS.size() >= 6);
        assertEquals(good, goodFuture.join());
        assertArrayEquals(new int[] {1, 2, 3}, read);
        assertEquals(OUT_OF_RESOURCES, failureOf(badFuture).code());

        // Also after the end, and for a blocking call.
        listen(bad, "bad afterwards", Dispatch.QUEUED);
        queue.read(buffer, read);
        Stub.await(
            "a spent callback is freed",
            () -> {
              System.gc();
              return state.get() == null;
            });
        deliverLate(delivery);
      }
      Stub.awaitAllReleased();
      Stub.deliverLate();
      assertEquals(
          List.of(
              "bad " + OUT_OF_RESOURCES,
              "bad afterwards " + OUT_OF_RESOURCES,
              "behind inline " + FAILED_WAIT_LIST,
              "good 0",
              "good inline 0",
              "running",
              "submitted"),
          CALLS.stream().sorted().toList());
    }

    private static WeakReference<Object> listen(Event event, String name, Dispatch dispatch) {
      Consumer<Event> callback =
          ended -> CALLS.add(name + " " + ended.failure().map(OpenClException::code).orElse(0));
      event.onComplete(dispatch, callback);
      return new WeakReference<>(callback);
    }
  }

  static final class Builds {
    public static void main(String[] arguments) throws InterruptedException {
      for (String delivery : arguments) {
        System.out.println(delivery);
        run(Delivery.valueOf(delivery));
      }
    }

    private static void run(Delivery delivery) throws InterruptedException {
      Stub.deliver(delivery);
      try (Context context = Context.create()) {
        Stub.setPaused(true);
        CompletableFuture<Program> good = context.source("warning: größe").buildAsync();
        CompletableFuture<Program> bad = context.source("error: größe").buildAsync();
        CompletableFuture<Program> badPart = context.source("error: part").compileAsync();
        CompletableFuture<Program> unwanted = context.source("").buildAsync();
        Stub.await("all four programs exist", () -> Stub.liveObjects() == 5);
        assertTrue(unwanted.cancel(false));
        assertFalse(good.isDone() || bad.isDone() || badPart.isDone());
        Stub.setPaused(false);

        // The driver ends the process if it is asked for a kernel too soon.
        good.join().kernel("idle").close();
        assertEquals("warning: größe", good.join().log(context.device()));
        assertLog(context, "error: größe", failureOf(bad));
        assertLog(context, "error: part", failureOf(badPart));
        Stub.await("only the good program is left", () -> Stub.liveObjects() == 2);

        context.link(context.source("").compile()).build().kernel("idle").close();
        Program part = context.source("unresolved: f").compile();
        assertLog(context, "unresolved: f", failureOf(context.link(part).buildAsync()));
        assertLog(
            context, "error", assertThrows(BuildException.class, () -> context.build("error")));
      }
      Stub.awaitAllReleased();
      deliverLate(delivery);
    }

    private static void assertLog(Context context, String log, OpenClException failure) {
      assertEquals(
          Map.of(context.device(), log), assertInstanceOf(BuildException.class, failure).logs());
      assertTrue(failure.toString().contains(log), failure::toString);
    }
  }

  static final class Destructors {
    public static void main(String[] arguments) throws InterruptedException {
      for (String delivery : arguments) {
        System.out.println(delivery);
        run(Delivery.valueOf(delivery));
      }
    }

    private static void run(Delivery delivery) throws InterruptedException {
      Stub.deliver(delivery);
      List<String> calls = new CopyOnWriteArrayList<>();
      try (Context context = Context.create()) {
        context.onDestroy(() -> calls.add("context"));
        DeviceBuffer buffer = context.newBuffer(16);
        buffer.onDestroy(() -> calls.add("buffer"));
        buffer.onDestroy(Dispatch.INLINE, () -> calls.add("buffer inline"));
      }
      assertEquals(delivery == Delivery.LATE, calls.isEmpty());
      System.gc();
      assertEquals(3, Stub.deliverLate());
      Stub.await("every destructor has run", () -> calls.size() >= 3);
      assertEquals(List.of("buffer", "buffer inline", "context"), calls.stream().sorted().toList());
    }
  }

  static final class Refusals {
    public static void main(String[] arguments) throws InterruptedException {
      List<String> calls = new CopyOnWriteArrayList<>();
      try (Context context = Context.create()) {
        Program part = context.source("").compile();
        Kernel kernel = context.build("").kernel("idle");
        DeviceBuffer buffer = context.newBuffer(16);
        Stub.deliver(Delivery.REFUSED);
        Stub.setPaused(true);
        Event event = context.newQueue().launch(kernel, Range.of(1));
        List<Runnable> registrations =
            List.of(
                () -> event.onComplete(e -> calls.add("queued")),
                () -> event.onComplete(Dispatch.INLINE, e -> calls.add("inline")),
                () -> event.onRunning(e -> calls.add("running")),
                () -> buffer.onDestroy(() -> calls.add("buffer")),
                () -> context.onDestroy(() -> calls.add("context")),
                () -> context.build(""),
                () -> context.link(part).build());
        for (Runnable registration : registrations) {
          assertEquals(
              OUT_OF_RESOURCES, assertThrows(OpenClException.class, registration::run).code());
        }
        assertEquals(OUT_OF_RESOURCES, failureOf(context.source("").buildAsync()).code());
        Stub.deliver(Delivery.PROMPT);
        event.onComplete(e -> calls.add("accepted"));
        CompletableFuture<Event> future = event.future();
        Stub.setPaused(false);
        assertEquals(event, future.join());
      }
      Stub.awaitAllReleased();
      assertEquals(List.of("accepted"), calls);
    }
  }
}
