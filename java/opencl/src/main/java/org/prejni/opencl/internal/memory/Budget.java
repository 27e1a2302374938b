package org.prejni.opencl.internal.memory;

import java.lang.ref.Cleaner;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.prejni.opencl.internal.driver.Handle;

/**
 * Native memory that only a collection may free, such as that of buffers which nobody closes. The
 * collector does not see its size, so it is run whenever that has doubled, as for direct buffers.
 */
public final class Budget {
  public static final Cleaner CLEANER = Cleaner.create();

  private static final long SMALLEST = 256L << 20;
  private static final long CLEANER_WAIT_MILLIS = 200;
  private static final AtomicLong USED = new AtomicLong();
  private static volatile long limit = SMALLEST;

  private Budget() {}

  /** To be called before the allocation. */
  public static void makeRoom() {
    if (USED.get() > limit) {
      collect();
    }
  }

  public static void add(long bytes) {
    USED.addAndGet(bytes);
  }

  /** Returns counted memory, aligned for any device. */
  public static Handle allocate(long size) {
    makeRoom();
    Handle memory = Handle.allocate(size, alignmentFor(size), () -> add(-size));
    add(size);
    return memory;
  }

  /** Enough for any kernel's types, and for a driver to use the memory where it is. */
  static int alignmentFor(long size) {
    return size < 4096 ? 256 : 4096;
  }

  /** Runs the collector, and waits a little for what it found to be freed. */
  public static synchronized void collect() {
    CountDownLatch cleaning = new CountDownLatch(1);
    CLEANER.register(new Object(), cleaning::countDown);
    System.gc();
    try {
      boolean began = cleaning.await(CLEANER_WAIT_MILLIS, TimeUnit.MILLISECONDS);
      for (long before = Long.MAX_VALUE; began && USED.get() < before; Thread.sleep(5)) {
        before = USED.get();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    limit = Math.max(SMALLEST, 2 * USED.get());
  }
}
