package org.prejni.internal;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Delays the JVM's exit until queued callbacks have run and native threads have left it, and keeps
 * them out afterwards. An instance watches one dispatcher's queue. exit_guard.h has the layouts;
 * see boot_class.h before changing them.
 */
final class ExitHook implements Runnable {
  private static final String WAIT_PROPERTY = "prejni.exitWaitSeconds";
  private static final long SECONDS_FOR_QUEUES = 5;
  private static final long SECONDS_FOR_RUNNING_CALLBACKS = 1;

  /** Offsets in {@code pj_exit_state}. */
  private static final int CLOSED = 0;

  private static final int QUEUES_CLOSED = 1;
  private static final int COUNTER_SIZE = 64;

  /** Offsets in {@code pj_queue_progress}. */
  private static final int HANDED_OVER = 0;

  private static final int FINISHED = 8;

  /** See ring.h. */
  private static final int RECORD_WORDS = 4;

  private static final int TAIL_FLAG_BITS = 2;

  private static final long configuredSeconds = readProperty();
  private static ExitHook[] queues = {};
  private static ByteBuffer state;
  private static Runnable hook;
  private static volatile int fence;

  private Thread thread;
  private ByteBuffer tail;
  private ByteBuffer progress;
  private long[] batch;

  /** The calls that were in the queue, or through it, when it closed; 0 if it may be freed. */
  private long accepted;

  private ExitHook() {}

  /** Returns the process's state, which is {@code candidate} for the first caller. */
  static synchronized ByteBuffer adopt(ByteBuffer candidate) {
    if (state == null) {
      hook = new ExitHook();
      state = candidate;
    }
    return state;
  }

  /** Called by a dispatcher's thread; see {@code pj_drain_at_exit}. */
  static synchronized void watch(ByteBuffer tail, ByteBuffer progress, long[] batch) {
    ExitHook queue = new ExitHook();
    queue.thread = Thread.currentThread();
    queue.tail = tail.order(ByteOrder.nativeOrder());
    queue.progress = progress.order(ByteOrder.nativeOrder());
    queue.batch = batch;
    ExitHook[] alive = new ExitHook[queues.length + 1];
    int count = 0;
    for (ExitHook other : queues) {
      if (other.thread.isAlive()) {
        alive[count++] = other;
      }
    }
    alive[count++] = queue;
    queues = Arrays.copyOf(alive, count);
  }

  /** Allocates nothing before it reports, because the heap may be full. */
  @Override
  public void run() {
    if (state.get(QUEUES_CLOSED) != 0) {
      // The agent runs the hook again when the VM dies.
      return;
    }
    closeQueues();
    long start = System.nanoTime();
    while (!areQueuesEmpty() && isWithin(start, SECONDS_FOR_QUEUES)) {
      pause();
    }
    setFlag(CLOSED);
    start = System.nanoTime();
    while (!haveCallbacksReturned() && isWithin(start, SECONDS_FOR_RUNNING_CALLBACKS)) {
      pause();
    }
    reportDropped();
  }

  private static synchronized void closeQueues() {
    setFlag(QUEUES_CLOSED);
    for (ExitHook queue : queues) {
      queue.accepted = queue.thread.isAlive() ? queue.tail.getLong(0) >>> TAIL_FLAG_BITS : 0;
    }
  }

  /**
   * The write and read of a volatile order this store before the hook's later loads. Native threads
   * announce themselves and then read the flag, so one of the two sides sees the other.
   */
  private static void setFlag(int offset) {
    state.put(offset, (byte) 1);
    fence = 0;
    fence = fence + 1;
  }

  private static synchronized boolean areQueuesEmpty() {
    for (ExitHook queue : queues) {
      if (queue.thread != Thread.currentThread() && queue.waiting() > 0) {
        return false;
      }
    }
    return true;
  }

  private static synchronized boolean haveCallbacksReturned() {
    for (ExitHook queue : queues) {
      if (queue.thread != Thread.currentThread() && queue.isInBatch()) {
        return false;
      }
    }
    for (int counter = COUNTER_SIZE; counter < state.capacity(); counter += COUNTER_SIZE) {
      if (state.getInt(counter) != 0) {
        return false;
      }
    }
    return true;
  }

  private boolean isInBatch() {
    return accepted != 0 && progress.getLong(FINISHED) != progress.getLong(HANDED_OVER);
  }

  /** The accepted calls that have not begun. The dispatcher clears a token as its call begins. */
  private long waiting() {
    long count = accepted == 0 ? 0 : accepted - progress.getLong(HANDED_OVER);
    if (isInBatch()) {
      for (int token = 0; token < batch.length; token += RECORD_WORDS) {
        count += batch[token] == 0 ? 0 : 1;
      }
    }
    return Math.max(0, count);
  }

  private static synchronized void reportDropped() {
    long dropped = 0;
    for (ExitHook queue : queues) {
      dropped += queue.waiting();
    }
    if (dropped > 0) {
      // Not through System.err, whose lock a blocked callback may hold.
      new PrintStream(new FileOutputStream(FileDescriptor.err))
          .println(
              "prejni: dropped "
                  + dropped
                  + " queued callbacks, because the JVM is exiting; -D"
                  + WAIT_PROPERTY
                  + " sets how long it waits for them");
    }
  }

  private static boolean isWithin(long start, long defaultSeconds) {
    long seconds = configuredSeconds < 0 ? defaultSeconds : configuredSeconds;
    return (System.nanoTime() - start) / 1_000_000_000L < seconds;
  }

  private static void pause() {
    try {
      Thread.sleep(1);
    } catch (InterruptedException | OutOfMemoryError e) {
      // The exit goes on whatever the thread was asked, so keep waiting.
    }
  }

  private static long readProperty() {
    try {
      return Long.getLong(WAIT_PROPERTY, -1);
    } catch (SecurityException e) {
      return -1;
    }
  }
}
