package org.prejni.opencl.internal.command;

import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/**
 * Queued callbacks on their way to the {@link CallbackPool}. Waking a thread takes longer than a
 * quick callback, so one thread runs those in a row, and waits a moment for the next. Once one is
 * slow, each gets a thread again. Adding allocates nothing that the poller does not try again.
 */
final class CallbackQueue extends Poller.Client {
  static final CallbackQueue SHARED = new CallbackQueue();

  /** About what waking a thread costs. */
  private static final long SLOW_NANOS = 20_000;

  /** A thread then returns to the pool, where it may have been helping with a callback's join. */
  private static final int MOST_IN_A_ROW = 1024;

  abstract static class Entry extends Listener {
    private @Nullable Entry nextQueued;

    /** Runs on a thread of the pool. */
    abstract void run();
  }

  private final Runnable drain = this::drain;
  private final SpinBackoff backoff = new SpinBackoff();

  // Guarded by this.
  private volatile @Nullable Entry first;
  private @Nullable Entry last;
  private boolean isThreadComing;
  private boolean isThreadSpinning;
  private int running;

  // Hints, so threads may race for them. A stale one lasts until the next poll.
  private boolean areSlow;
  private long startedAt;

  private final Poller.Client retries =
      new Poller.Client() {
        @Override
        synchronized boolean poll() {
          for (Entry entry = firstRetry; entry != null; entry = firstRetry) {
            firstRetry = entry.nextQueued;
            entry.nextQueued = null;
            add(entry);
          }
          return false;
        }
      };

  /** Guarded by {@link #retries}. */
  private @Nullable Entry firstRetry;

  private CallbackQueue() {
    super(1);
  }

  void add(Entry entry) {
    boolean startsThread;
    synchronized (this) {
      if (last == null) {
        first = entry;
      } else {
        last.nextQueued = entry;
      }
      last = entry;
      startsThread = claimThread();
    }
    startThreadIf(startsThread);
  }

  /** Adds one that ran out of memory, after a pause. */
  void addLater(Entry entry) {
    synchronized (retries) {
      entry.nextQueued = firstRetry;
      firstRetry = entry;
    }
    Poller.add(retries);
  }

  /** Notices a callback that is slow while it still runs. */
  @Override
  boolean poll() {
    boolean startsThread;
    synchronized (this) {
      areSlow |= first != null && System.nanoTime() - startedAt > SLOW_NANOS;
      startsThread = claimThread();
    }
    startThreadIf(startsThread);
    return false;
  }

  /**
   * Returns whether the caller is to start a thread for what is queued. If that is left to a thread
   * in a callback, the poller looks after it.
   */
  private boolean claimThread() {
    if (first == null || isThreadComing || isThreadSpinning) {
      return false;
    }
    isThreadComing = running == 0 || areSlow;
    if (!isThreadComing) {
      Poller.add(this);
    }
    return isThreadComing;
  }

  private void startThreadIf(boolean claimed) {
    try {
      if (claimed) {
        CallbackPool.execute(drain);
      }
    } catch (RejectedExecutionException | VirtualMachineError e) {
      synchronized (this) {
        isThreadComing = false;
        areSlow = true;
      }
      Poller.add(this);
    }
  }

  private void drain() {
    synchronized (this) {
      isThreadComing = false;
      if (running++ == 0) {
        backoff.slept(System.nanoTime() - startedAt);
      }
    }
    try {
      for (int i = 0; i < MOST_IN_A_ROW && (first != null || spin()); i++) {
        runFirst();
      }
    } finally {
      boolean startsThread;
      synchronized (this) {
        // Any other thread that is running may be in a long callback.
        areSlow |= --running > 0 && !isThreadSpinning;
        startsThread = claimThread();
      }
      startThreadIf(startsThread);
    }
  }

  private void runFirst() {
    Entry entry;
    boolean startsThread;
    synchronized (this) {
      entry = takeFirst();
      startsThread = claimThread();
    }
    startThreadIf(startsThread);
    if (entry != null) {
      long start = System.nanoTime();
      startedAt = start;
      entry.run();
      areSlow = System.nanoTime() - start > SLOW_NANOS;
    }
  }

  private @Nullable Entry takeFirst() {
    Entry entry = first;
    if (entry != null) {
      first = entry.nextQueued;
      last = entry.nextQueued == null ? null : last;
      entry.nextQueued = null;
    }
    return entry;
  }

  /** Returns whether a callback came. It yields, since the device's threads may need the CPU. */
  @SuppressWarnings("ThreadPriorityCheck") // Only its speed depends on the scheduler.
  private boolean spin() {
    synchronized (this) {
      if (isThreadSpinning || !backoff.shouldSpin()) {
        return false;
      }
      isThreadSpinning = true;
    }
    long start = System.nanoTime();
    while (first == null && System.nanoTime() - start < SpinBackoff.SPIN_NANOS) {
      Thread.yield();
    }
    synchronized (this) {
      isThreadSpinning = false;
      // On a busy machine, one yield can take far longer than being woken.
      if (System.nanoTime() - start < SpinBackoff.SPIN_NANOS) {
        backoff.paidOff();
      } else {
        backoff.missed();
      }
      return first != null;
    }
  }
}
