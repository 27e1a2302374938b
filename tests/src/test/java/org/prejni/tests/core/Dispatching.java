package org.prejni.tests.core;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.reflect.Method;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.prejni.dispatch.Callback;
import org.prejni.dispatch.Dispatcher;

/** Drives dispatching.c. */
final class Dispatching {
  private static final int THREADS = 4;
  private static final int CROWD = 70;
  private static final int CALLS = 20_000;

  private final List<Throwable> handled = new CopyOnWriteArrayList<>();
  private final Dispatcher dispatcher;

  private Dispatching(Class<?> owner) {
    dispatcher = new Dispatcher(owner, handled::add);
  }

  static void check() throws ReflectiveOperationException {
    // Bindings that link libprejni 0.1.0 call this as they open a dispatcher.
    Method upcallStub = Dispatcher.class.getDeclaredMethod("upcallStub");
    upcallStub.setAccessible(true);
    assertEquals(0L, upcallStub.invoke(new Dispatcher(Dispatching.class)));

    assertThrows(NullPointerException.class, () -> open(null));
    new Dispatching(Dispatching.class).run();
    new Dispatching(Tables.newLoader().loadClass(Sample.class.getName())).run();
  }

  private void run() {
    open(dispatcher);
    checkInline();
    checkCrowd();
    checkOverflowBelowJava();
    checkSmallStack();
    checkQueuedThenClose();
    assertEquals(0, dispatcher.pending());
  }

  private void checkInline() {
    long sum = dispatcher.inline((first, second, third) -> first * 100 + second * 10 + third);
    assertEquals(123, callHere(sum));
    assertEquals(-1 + 8, call(sum, 1, 2));
    assertTrue(dispatcher.cancel(sum));
    assertFalse(dispatcher.cancel(sum));

    long once = dispatcher.inlineOnce((first, second, third) -> isInline() ? 1 : 100);
    assertEquals(0, call(sum, 1, 2), "a spent token reached its slot's next callback");
    assertEquals(1, call(once, THREADS, 100));
    assertEquals(0, call(0, 1, 1));

    assertEquals(0, call(dispatcher.inlineOnce(Dispatching::fail), 1, 1));
    assertEquals(1, handled.size());
  }

  /** More threads than the exit's counters, all inside together, each get their own words. */
  @SuppressWarnings("ThreadLocalUsage") // the threads end with the check
  private void checkCrowd() {
    CountDownLatch allInside = new CountDownLatch(CROWD);
    ThreadLocal<long[]> expected = new ThreadLocal<>();
    long token =
        dispatcher.inline(
            (thread, count, inverse) -> {
              if (expected.get() == null) {
                expected.set(new long[] {thread, 0});
                allInside.countDown();
                allInside.await();
              }
              long[] own = expected.get();
              return thread == own[0] && count == own[1]++ && inverse == ~count ? 1 : 0;
            });
    assertEquals(CROWD * 100, call(token, CROWD, 100));
    assertTrue(dispatcher.cancel(token));
  }

  /** The dispatcher's thread is in no scope, and yet may have no stack left. */
  private void checkOverflowBelowJava() {
    long token = dispatcher.inline((first, second, third) -> 1);
    CompletableFuture<Long> result = new CompletableFuture<>();
    Callback descend =
        (first, second, third) -> {
          Thread.currentThread().setUncaughtExceptionHandler((thread, thrown) -> {});
          result.complete(callAtEndOfStack(token));
          return 0;
        };
    // Links the native method while there is room for that.
    assertEquals(1, callPlainly(token));
    call(dispatcher.queuedOnce(descend), 1, 1);
    assertEquals(1, result.join());
    assertTrue(dispatcher.cancel(token));
    handled.removeIf(StackOverflowError.class::isInstance);
  }

  /** A thread with room to attach may have none a little further down. */
  private void checkSmallStack() {
    long token = dispatcher.inline((first, second, third) -> 1);
    assertTrue(callOnSmallStack(token) > 0);
    assertTrue(dispatcher.cancel(token));
    handled.removeIf(StackOverflowError.class::isInstance);
  }

  /** Tries at each depth, from the deepest up, until the callback has room to run. */
  @SuppressWarnings("InfiniteRecursion")
  private static long callAtEndOfStack(long token) {
    long result;
    try {
      result = callAtEndOfStack(token);
    } catch (StackOverflowError e) {
      result = 0;
    }
    return result != 0 ? result : callPlainly(token);
  }

  private void checkQueuedThenClose() {
    CountDownLatch allQueued = new CountDownLatch(1);
    Callback blocker =
        (first, second, third) -> {
          allQueued.await();
          assertFalse(isInline());
          assertTrue(Thread.currentThread().isDaemon());
          Thread.currentThread().interrupt();
          return 1;
        };
    long[] next = new long[THREADS];
    long ordered =
        dispatcher.queued(
            (thread, count, inverse) -> {
              assertEquals(next[(int) thread]++, count);
              assertEquals(~count, inverse);
              assertFalse(Thread.currentThread().isInterrupted());
              return 1;
            });
    AtomicInteger oneShots = new AtomicInteger();
    long cancelled = dispatcher.queuedOnce((first, second, third) -> oneShots.addAndGet(100));

    // Java is blocked while more than a ringful arrives: the callers must neither wait nor lose.
    call(dispatcher.queuedOnce(blocker), 1, 1);
    assertEquals(0, call(ordered, THREADS, CALLS));
    call(dispatcher.queuedOnce(Dispatching::fail), 1, 1);
    call(dispatcher.queuedOnce((first, second, third) -> oneShots.incrementAndGet()), THREADS, 9);
    call(cancelled, 1, 1);
    assertTrue(dispatcher.cancel(cancelled));
    allQueued.countDown();
    close();

    assertArrayEquals(new long[] {CALLS, CALLS, CALLS, CALLS}, next);
    assertEquals(1, oneShots.get());
    assertEquals(
        List.of("as asked", "as asked"), handled.stream().map(Throwable::getMessage).toList());
    assertTrue(dispatcher.cancel(ordered));
  }

  @SuppressWarnings("unused")
  private static long fail(long first, long second, long third) {
    throw new AssertionError("as asked");
  }

  private static native void open(Dispatcher dispatcher);

  private static native void close();

  private static native long call(long token, int threads, long calls);

  private static native long callHere(long token);

  private static native long callOnSmallStack(long token);

  private static native long callPlainly(long token);

  private static native boolean isInline();
}
