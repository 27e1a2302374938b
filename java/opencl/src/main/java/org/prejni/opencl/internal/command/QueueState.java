package org.prejni.opencl.internal.command;

import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.prejni.opencl.internal.driver.Cl;
import org.prejni.opencl.internal.driver.Driver;
import org.prejni.opencl.internal.driver.Handle;
import org.prejni.opencl.internal.driver.Scope;

/** A {@code cl_command_queue}. */
public final class QueueState extends Handle {
  final Scope scope;
  final Driver driver;
  final boolean inOrder;
  final boolean profiling;
  private final long device;
  private final long properties;

  /**
   * Held from a command's entry into the graph until the driver has it, so that one which need not
   * wait is never held back by another thread's. It comes after the driver's lock and before the
   * graph's.
   */
  final ReentrantLock order = new ReentrantLock();

  /** Whether other libraries may enqueue on it. Guarded by {@link #order}. */
  boolean isShared;

  /** See {@link Placeholder}. Guarded by {@link #order}. */
  private long sideQueue;

  private volatile boolean needsFlush;

  // Guarded by the graph.
  int pending;
  @Nullable EventState newest;
  @Nullable EventState barrier;
  final WatchedRun watched = new WatchedRun();
  final UnseenFailures failures = new UnseenFailures();

  final SpinBackoff backoff = new SpinBackoff();

  /** Takes over a reference. The caller holds the context open. */
  public QueueState(Scope scope, long raw, long device, long properties, boolean isShared) {
    super("queue", raw);
    this.scope = scope;
    this.driver = scope.driver;
    this.device = device;
    this.properties = properties;
    this.inOrder = (properties & 1) == 0;
    this.profiling = (properties & 2) != 0;
    this.isShared = isShared;
  }

  @Override
  protected void free() {
    driver.flush(raw);
    scope.release(
        this,
        () -> {
          driver.callIgnoringError(Cl.clReleaseCommandQueue, raw, 0);
          if (sideQueue != 0) {
            driver.callIgnoringError(Cl.clReleaseCommandQueue, sideQueue, 0);
          }
        });
  }

  /** Sends all commands to the device, other libraries' too. Freeing the queue has done so. */
  public void flush() {
    if (tryAcquireAgain()) {
      try {
        needsFlush = false;
        if (!driver.flush(raw)) {
          needsFlush = true;
        }
      } finally {
        release();
      }
    }
  }

  void flushIfNeeded() {
    if (needsFlush) {
      flush();
    }
  }

  void noteEnqueued() {
    if (!needsFlush) {
      needsFlush = true;
    }
  }

  long sideQueue() {
    if (sideQueue == 0) {
      sideQueue = driver.createQueue(scope.raw, device, properties);
    }
    return sideQueue;
  }
}
