package org.prejni.opencl;

import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.util.Objects;
import org.prejni.opencl.internal.driver.Cl;
import org.prejni.opencl.internal.driver.Handle;
import org.prejni.opencl.internal.driver.Holds;
import org.prejni.opencl.internal.driver.Trampoline;
import org.prejni.opencl.internal.memory.Budget;

/**
 * Something that belongs to a {@link Context}. It is released once: by {@link #close}, with its
 * context, or after it has been collected. Later use throws {@link IllegalStateException}. Commands
 * that are already enqueued are not affected.
 */
public abstract class Resource implements AutoCloseable {
  static final Cleaner CLEANER = Budget.CLEANER;

  final Context context;
  final Handle handle;
  private final Cleaner.Cleanable cleanable;

  /** Takes over a reference. The caller holds the context open. */
  Resource(Context context, String kind, long raw, Cl release) {
    this(context, context.scope.adopt(kind, raw, release));
  }

  @SuppressWarnings("this-escape") // The cleaner only watches it.
  Resource(Context context, Handle handle) {
    this.context = context;
    this.handle = handle;
    this.cleanable = CLEANER.register(this, handle::close);
  }

  /** Returns the action, which now keeps an object reachable until it has run. */
  static Runnable keeping(Object kept, Runnable action) {
    return () -> {
      try {
        action.run();
      } finally {
        Reference.reachabilityFence(kept);
      }
    };
  }

  public Context context() {
    return context;
  }

  /** Returns the raw {@code cl_*} handle, valid until this is closed. Retain it to keep it. */
  public long handle() {
    return handle.checked();
  }

  /** Keeps it open until the holds are closed, and returns the raw handle. */
  final long holdIn(Holds holds) {
    try {
      return holds.add(handle);
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  /** For a {@code cl_mem}. */
  final void onMemoryDestroyed(Dispatch dispatch, Runnable callback) {
    context.callbacks.onDestroy(
        Objects.requireNonNull(dispatch, "dispatch") == Dispatch.INLINE,
        callback,
        token ->
            context.driver.call(
                Cl.clSetMemObjectDestructorCallback, this, Trampoline.OBJECT.address, token));
  }

  @Override
  public void close() {
    // Not left to the cleaner alone: a second closer must not return before the first has begun.
    handle.close();
    cleanable.clean();
  }
}
