package org.prejni.tests.core;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.prejni.dispatch.Callback;
import org.prejni.dispatch.Dispatcher;

/** Drives dispatching.c. */
final class Dispatching {
  private static final int THREADS = 4;
  private static final int CALLS = 20_000;

  private final List<Throwable> handled = new CopyOnWriteArrayList<>();
  private final Dispatcher dispatcher;

  private Dispatching(Class<?> owner) {
    dispatcher = new Dispatcher(owner, handled::add);
  }

  static void check() throws ClassNotFoundException {
    assertThrows(NullPointerException.class, () -> open(null));
    new Dispatching(Dispatching.class).run(Runtime.version().feature() >= 22);
    new Dispatching(Tables.newLoader().loadClass(Sample.class.getName())).run(false);
  }

  private void run(boolean throughFfm) {
    open(dispatcher);
    checkInline(throughFfm);
    checkQueuedThenClose();
    assertEquals(0, dispatcher.pending());
  }

  private void checkInline(boolean throughFfm) {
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
    assertEquals(throughFfm ? 1 : 0, call(dispatcher.inlineOnce(Dispatching::underStub), 1, 1));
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

  /** Through JNI, the dispatcher's own frame is the thread's first. */
  @SuppressWarnings("unused")
  private static long underStub(long first, long second, long third) {
    List<StackWalker.StackFrame> frames =
        StackWalker.getInstance(StackWalker.Option.SHOW_HIDDEN_FRAMES).walk(all -> all.toList());
    return frames.get(frames.size() - 1).getClassName().equals(Dispatcher.class.getName()) ? 0 : 1;
  }

  private static native void open(Dispatcher dispatcher);

  private static native void close();

  private static native long call(long token, int threads, long calls);

  private static native long callHere(long token);

  private static native boolean isInline();
}
