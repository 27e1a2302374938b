package org.prejni.opencl.internal.command;

import java.util.concurrent.CancellationException;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The threads on which all contexts' queued callbacks run. It is a fork-join pool, which can add a
 * thread for one that waits, so that callbacks which wait for each other progress.
 */
final class CallbackPool {
  /** Up to this many waits for an event get a spare thread at once. */
  private static final int SPARE_THREADS = 32;

  /** A further one gets it after this long, and only if a callback may be what it waits for. */
  private static final long SPARE_THREAD_DELAY_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  private static final AtomicInteger WAITING = new AtomicInteger();
  private static final ForkJoinPool POOL =
      new ForkJoinPool(
          Math.max(4, Runtime.getRuntime().availableProcessors()), Worker::new, null, true);

  interface Wait {
    boolean isOver();

    /** May return early. */
    void sleep(long nanos) throws InterruptedException;

    boolean mayNeedACallback();
  }

  static final class Worker extends ForkJoinWorkerThread {
    /** Whose callback it is running. */
    @Nullable Object serving;

    Worker(ForkJoinPool pool) {
      super(pool);
      setName("prejni-opencl-callbacks");
      setContextClassLoader(CallbackPool.class.getClassLoader());
    }
  }

  private CallbackPool() {}

  static boolean ownsThisThread() {
    return Thread.currentThread() instanceof Worker;
  }

  /** If it throws, the task may run or not. */
  static void execute(Runnable task) {
    POOL.execute(task);
  }

  /** Waits on any thread. */
  static void block(Wait wait) throws InterruptedException {
    if (!ownsThisThread()) {
      blockWithSpare(wait);
      return;
    }
    try {
      if (WAITING.incrementAndGet() > SPARE_THREADS) {
        do {
          long end = System.nanoTime() + SPARE_THREAD_DELAY_NANOS;
          while (!wait.isOver() && end - System.nanoTime() > 0) {
            wait.sleep(end - System.nanoTime());
          }
        } while (!wait.isOver() && !wait.mayNeedACallback());
      }
      blockWithSpare(wait);
    } finally {
      WAITING.decrementAndGet();
    }
  }

  /** Runs code that keeps its thread for long, such as a build. */
  static void runWithSpare(Runnable code) {
    try {
      managedBlock(() -> false, code::run);
    } catch (InterruptedException e) {
      throw new CancellationException("the pool of callbacks was stopped");
    }
  }

  private static void blockWithSpare(Wait wait) throws InterruptedException {
    managedBlock(
        wait::isOver,
        () -> {
          while (!wait.isOver()) {
            wait.sleep(Long.MAX_VALUE);
          }
        });
  }

  private interface Blocking {
    void run() throws InterruptedException;
  }

  private static void managedBlock(BooleanSupplier isOver, Blocking code)
      throws InterruptedException {
    ForkJoinPool.managedBlock(
        new ForkJoinPool.ManagedBlocker() {
          @Override
          public boolean block() throws InterruptedException {
            code.run();
            return true;
          }

          @Override
          public boolean isReleasable() {
            return isOver.getAsBoolean();
          }
        });
  }
}
