package org.prejni.benchmarks.opencl;

import java.nio.IntBuffer;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The OpenCL benchmarks' work, done through one binding as its documentation recommends. Every call
 * has its result checked, and every launch and marker has an event, as prejni's do. A fork uses one
 * peer, so these calls are inlined.
 */
public abstract class Peer implements Transfers {
  protected static final int COMPLETE = 0;

  protected Fixture fixture;

  private final Semaphore arrived = new Semaphore(0);
  private final AtomicInteger missing = new AtomicInteger();
  private long lastArrival;

  public final Peer on(Fixture objects) {
    fixture = objects;
    open();
    return this;
  }

  /** Wraps the fixture's queue and buffers. */
  protected abstract void open();

  /** Wraps a {@code cl_kernel}; before any launch. */
  public abstract void use(long kernel);

  /**
   * Sets all eight arguments and launches one work-item. The arguments are {@code outs[n & 1],
   * ins[n & 1], ins[~n & 1], n, n + 1, n + 2f, n + 3f, n + 4L}, so each differs from the last.
   */
  protected abstract void launch(int n);

  /** Enqueues a marker whose completion callback calls {@link #arrive}. */
  protected abstract void marker();

  protected abstract void flush();

  public abstract void finish();

  /** Through a kept direct buffer, which is faster than LWJGL's own call for arrays. */
  @Override
  public void transfer(int[] array, boolean reading) {
    IntBuffer staging = fixture.direct.limit(array.length);
    if (!reading) {
      staging.put(0, array);
    }
    transfer(staging, reading);
    if (reading) {
      staging.get(0, array);
    }
  }

  public void launches(int first, int count) {
    for (int n = first; n < first + count; n++) {
      launch(n);
    }
  }

  public void markers(int count) {
    if (missing.getAndAdd(count) != 0) {
      throw new IllegalStateException("a callback came twice");
    }
    for (int i = 0; i < count; i++) {
      marker();
    }
    flush();
  }

  /** Sleeps until all the markers have called back, and returns the last one's nanoTime. */
  public long awaitMarkers() throws InterruptedException {
    if (!arrived.tryAcquire(1, TimeUnit.MINUTES)) {
      throw new IllegalStateException(missing + " callbacks never came");
    }
    return lastArrival;
  }

  protected final void arrive() {
    if (missing.decrementAndGet() == 0) {
      lastArrival = System.nanoTime();
      arrived.release();
    }
  }

  protected static void check(int code) {
    if (code != 0) {
      throw new IllegalStateException("an OpenCL call returned " + code);
    }
  }
}
