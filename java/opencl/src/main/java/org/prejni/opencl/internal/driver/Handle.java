package org.prejni.opencl.internal.driver;

import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.function.LongConsumer;

/**
 * A native object that is freed exactly once: when it has been closed and its last user has left.
 * So closing never frees an object under another thread's call. A handle never refers to the public
 * object that owns it, which lets a {@link java.lang.ref.Cleaner} close it.
 */
public abstract class Handle {
  private static final int CLOSED = Integer.MIN_VALUE;
  private static final AtomicIntegerFieldUpdater<Handle> STATE =
      AtomicIntegerFieldUpdater.newUpdater(Handle.class, "state");

  public final long raw;
  private final String kind;

  /** The number of users, plus {@link #CLOSED}. */
  private volatile int state;

  public Handle(String kind, long raw) {
    this.kind = kind;
    this.raw = raw;
  }

  public static Handle of(String kind, long raw, LongConsumer free) {
    return new Handle(kind, raw) {
      @Override
      protected void free() {
        free.accept(raw);
      }
    };
  }

  /** Returns native memory. An alignment of 0 is the C library's own. */
  public static Handle allocate(long size, int alignment, Runnable afterFree) {
    long address = Native.allocate(size, alignment);
    try {
      return new Handle("memory", address) {
        @Override
        protected void free() {
          Native.free(address);
          afterFree.run();
        }
      };
    } catch (OutOfMemoryError e) {
      Native.free(address);
      throw e;
    }
  }

  protected abstract void free();

  public final boolean tryAcquire() {
    for (int seen = state; seen >= 0; seen = state) {
      if (STATE.compareAndSet(this, seen, seen + 1)) {
        return true;
      }
    }
    return false;
  }

  public final long acquire() {
    if (!tryAcquire()) {
      throw closed();
    }
    return raw;
  }

  /** Adds a user even after closing, unless it has been freed. */
  public final boolean tryAcquireAgain() {
    for (int seen = state; seen != CLOSED; seen = state) {
      if (STATE.compareAndSet(this, seen, seen + 1)) {
        return true;
      }
    }
    return false;
  }

  /** Adds a user even after closing. The caller must be a user already. */
  public final void acquireAgain() {
    STATE.incrementAndGet(this);
  }

  public final void release() {
    if (STATE.decrementAndGet(this) == CLOSED) {
      free();
    }
  }

  public final void close() {
    int seen = state;
    while (seen >= 0 && !STATE.compareAndSet(this, seen, seen | CLOSED)) {
      seen = state;
    }
    if (seen == 0) {
      free();
    }
  }

  public final boolean isClosed() {
    return state < 0;
  }

  /** Returns the pointer of a handle that is open now. */
  public final long checked() {
    if (isClosed()) {
      throw closed();
    }
    return raw;
  }

  private IllegalStateException closed() {
    return new IllegalStateException("the " + kind + " is closed");
  }
}
