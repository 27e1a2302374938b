package org.prejni.opencl;

import java.util.ArrayDeque;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.prejni.opencl.internal.driver.Native;

/**
 * Runs one context's user code, and hands what it throws to the context's handler.
 *
 * <p>The dispatcher's one thread only settles commands. User code runs in a fork-join pool, which
 * adds a thread for each that waits on a future, so callbacks that wait for each other progress.
 */
final class Callbacks {
  static final System.Logger LOG = System.getLogger("org.prejni.opencl");

  private static final ForkJoinPool POOL =
      new ForkJoinPool(
          Math.max(4, Runtime.getRuntime().availableProcessors()), Worker::new, null, true);
  private static final ThreadLocal<int[]> INLINE_DEPTH = ThreadLocal.withInitial(() -> new int[1]);

  private static final class Worker extends ForkJoinWorkerThread {
    Worker(ForkJoinPool pool) {
      super(pool);
      setName("prejni-opencl-callbacks");
    }
  }

  private final Consumer<? super Throwable> handler;
  private final AtomicInteger unfinished = new AtomicInteger();

  /** Its head is running. Guarded by itself. */
  private final Queue<Runnable> ordered = new ArrayDeque<>();

  Callbacks(Consumer<? super Throwable> handler) {
    this.handler = handler;
  }

  static void log(Throwable thrown) {
    LOG.log(System.Logger.Level.ERROR, "An OpenCL callback threw", thrown);
  }

  static boolean isInline() {
    return INLINE_DEPTH.get()[0] > 0;
  }

  static boolean isQueued() {
    return Thread.currentThread() instanceof Worker;
  }

  static void checkMayBlock(String call) {
    if (isInline()) {
      throw new IllegalStateException(
          call
              + " blocks, which an inline callback or a native kernel must not; use a queued"
              + " callback");
    }
  }

  /** Runs code that the driver is waiting for. */
  static void withoutBlocking(Runnable code) {
    int[] depth = INLINE_DEPTH.get();
    depth[0]++;
    try {
      code.run();
    } finally {
      depth[0]--;
    }
  }

  void run(Dispatch dispatch, Runnable code) {
    if (dispatch == Dispatch.INLINE) {
      withoutBlocking(() -> handled(code));
    } else {
      queue(code);
    }
  }

  void queue(Runnable code) {
    unfinished.incrementAndGet();
    POOL.execute(
        () -> {
          try {
            handled(code);
          } finally {
            unfinished.decrementAndGet();
          }
        });
  }

  /** Queues code that keeps its thread for long, such as a build; the pool makes up for it. */
  void queueBlocking(Runnable code) {
    queue(
        () -> {
          try {
            ForkJoinPool.managedBlock(
                new ForkJoinPool.ManagedBlocker() {
                  @Override
                  public boolean block() {
                    code.run();
                    return true;
                  }

                  @Override
                  public boolean isReleasable() {
                    return false;
                  }
                });
          } catch (InterruptedException e) {
            throw new AssertionError("the blocker never throws this", e);
          }
        });
  }

  /** Runs the code after all that this method was given before. */
  void queueInOrder(Runnable code) {
    synchronized (ordered) {
      ordered.add(code);
      if (ordered.size() > 1) {
        return;
      }
    }
    queue(this::drain);
  }

  /** Registers a destructor callback; {@code register} gets the token. */
  void onDestroy(Dispatch dispatch, Runnable callback, LongConsumer register) {
    Objects.requireNonNull(dispatch, "dispatch");
    Objects.requireNonNull(callback, "callback");
    // Inline for both, so that Context.close() knows of a callback that its releases set off.
    long token =
        Native.DISPATCHER.inlineOnce(
            (a, b, c) -> {
              if (dispatch == Dispatch.INLINE) {
                run(dispatch, callback);
              } else {
                queueInOrder(callback);
              }
              return 0;
            });
    try {
      register.accept(token);
    } catch (RuntimeException e) {
      Native.DISPATCHER.cancel(token);
      throw e;
    }
  }

  boolean isIdle() {
    return unfinished.get() == 0;
  }

  private void drain() {
    Runnable next;
    synchronized (ordered) {
      next = ordered.peek();
    }
    while (next != null) {
      handled(next);
      synchronized (ordered) {
        ordered.remove();
        next = ordered.peek();
      }
    }
  }

  private void handled(Runnable code) {
    try {
      code.run();
    } catch (Throwable thrown) {
      try {
        handler.accept(thrown);
      } catch (Throwable fromHandler) {
        log(fromHandler);
      }
    }
  }
}
