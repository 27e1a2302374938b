package org.prejni.tests.opencl.stub;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.prejni.opencl.CommandQueue;
import org.prejni.opencl.Context;
import org.prejni.opencl.Event;
import org.prejni.opencl.Kernel;
import org.prejni.opencl.OpenClException;
import org.prejni.opencl.Program;
import org.prejni.opencl.Range;
import org.prejni.tests.support.Jdk;
import org.prejni.tests.support.Jvm;

/** Closing a context waits for work that can still end, or throws. */
class StubClosingTest {
  /** In one JVM only, because closing waits for ten seconds before it gives up. */
  @Test
  void closingWaitsForCommandsButNotForAStuckCallback() {
    Scenario.withStub(Jvm.on(Jdk.OLDEST).options("-Xcheck:jni")).run(Slow.class).assertClean();
  }

  @Test
  void closingThatGivesUpFailsWhatIsPending() {
    Scenario.run(GivesUp.class);
  }

  /** A context that is being closed while the driver sits on a read and a build. */
  private static final class Closing {
    final int[] read = new int[3];
    final CompletableFuture<Program> build;
    final CompletableFuture<Void> closed = new CompletableFuture<>();

    Closing(Consumer<Runnable> caller) {
      Context context = Context.create();
      context.newQueue().readAsync(context.newBuffer(new int[] {1, 2, 3}), read);
      build = context.source("").buildAsync();
      caller.accept(
          () -> {
            context.close();
            closed.complete(null);
          });
    }
  }

  static final class Slow {
    public static void main(String[] arguments) throws InterruptedException {
      Stub.setPaused(true);
      try (Context other = Context.create()) {
        List<Closing> closings =
            List.of(
                new Closing(close -> new Thread(close).start()),
                new Closing(close -> callBack(other, close)));

        Context stuck = Context.create();
        Semaphore never = new Semaphore(0);
        CountDownLatch started = new CountDownLatch(1);
        callBack(
            stuck,
            () -> {
              started.countDown();
              never.acquireUninterruptibly();
            });
        started.await();
        assertThrows(OpenClException.class, stuck::close);
        assertThrows(IllegalStateException.class, stuck::newQueue);
        never.release();

        closings.forEach(closing -> assertFalse(closing.closed.isDone()));
        Stub.setPaused(false);
        for (Closing closing : closings) {
          Stub.await("it has closed", closing.closed::isDone);
          assertArrayEquals(new int[] {1, 2, 3}, closing.read);
          assertTrue(closing.build.isDone() && !closing.build.isCompletedExceptionally());
        }
      }
      Stub.awaitAllReleased();
    }

    private static void callBack(Context context, Runnable callback) {
      var event = context.newUserEvent();
      event.onComplete(ended -> callback.run());
      event.complete();
    }
  }

  static final class GivesUp {
    public static void main(String[] arguments) throws InterruptedException {
      run(context -> context.close(Duration.ofMillis(20)));
      run(
          context -> {
            Thread.currentThread().interrupt();
            try {
              context.close();
            } finally {
              assertTrue(Thread.interrupted());
            }
          });
    }

    private static void run(Consumer<Context> close) throws InterruptedException {
      List<Event.Status> calls = new CopyOnWriteArrayList<>();
      int[] read = new int[3];
      Context context = Context.create();
      CommandQueue queue = context.newQueue();
      Kernel kernel = context.build("").kernel("idle");
      Stub.setPaused(true);
      Event launch = queue.launch(kernel, Range.of(1));
      launch.onComplete(event -> calls.add(event.status()));
      List<CompletableFuture<?>> futures =
          List.of(
              launch.future(),
              queue.readAsync(context.newBuffer(new int[] {1, 2, 3}), read).future(),
              context.source("").buildAsync());
      assertThrows(OpenClException.class, () -> close.accept(context));
      context.close();
      for (CompletableFuture<?> future : futures) {
        String failure = assertThrows(CompletionException.class, future::join).toString();
        assertTrue(failure.contains("closed"), failure);
      }

      // The driver wakes up, and still writes to the memory that it was given.
      Stub.setPaused(false);
      Stub.awaitAllReleased();
      Stub.await("the callback has run", () -> !calls.isEmpty());
      assertEquals(List.of(Event.Status.FAILED), calls);
      assertArrayEquals(new int[3], read);
    }
  }
}
