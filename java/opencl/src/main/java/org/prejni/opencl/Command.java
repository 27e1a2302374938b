package org.prejni.opencl;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;
import org.prejni.dispatch.Callback;
import org.prejni.opencl.internal.driver.Cl;
import org.prejni.opencl.internal.driver.Handle;
import org.prejni.opencl.internal.driver.Native;
import org.prejni.opencl.internal.driver.Trampoline;

/**
 * A {@code cl_event} and what has to happen when it ends. Whoever first sees the end settles it:
 * the driver's callback, a query, or the tracker. So nothing depends on a driver calling back once,
 * or at all. Settling releases the {@code cl_event}.
 */
final class Command extends Handle implements Callback {
  static final int COMPLETE = 0;
  static final int RUNNING = 1;
  static final int SUBMITTED = 2;
  static final int QUEUED = 3;

  private static final int PROFILING_QUEUED = 0x1280;

  final Tracker tracker;
  final String name;

  /** Null for a user event or a foreign one. */
  final @Nullable QueueHandle queue;

  final boolean isUser;

  /**
   * Frees what the driver used, once it has ended. If it throws, the command fails. Whoever ends
   * the command takes it, since the tracker may keep the command for a while.
   */
  private @Nullable IntConsumer cleanup;

  /** Writing it publishes the outcome: the three fields below. */
  private volatile boolean settled;

  private int status;
  private @Nullable OpenClException failure;
  private long @Nullable [] timestamps;

  /** Valid once settled. */
  int whyNoTimestamps = ErrorCode.CL_PROFILING_INFO_NOT_AVAILABLE.value;

  private volatile boolean watched;

  // Guarded by this.
  private boolean ended;
  private long inlineToken;
  private long queuedToken;
  private @Nullable Runnable firstListener;
  private @Nullable List<Runnable> moreListeners;

  Command(
      Tracker tracker,
      String name,
      long raw,
      @Nullable QueueHandle queue,
      boolean isUser,
      @Nullable IntConsumer cleanup) {
    super("event", raw);
    this.tracker = tracker;
    this.name = name;
    this.queue = queue;
    this.isUser = isUser;
    this.cleanup = cleanup;
  }

  /** Returns a command that never reaches the driver, which might hang on it or report success. */
  static Command behindFailure(
      Tracker tracker, String name, OpenClException cause, @Nullable IntConsumer cleanup) {
    Command command = new Command(tracker, name, 0, null, false, null);
    int code = ErrorCode.CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST.value;
    if (cleanup != null) {
      cleanup.accept(code);
    }
    // The first failure of a chain, so that causes do not nest without bound.

    Throwable first = cause.code() == code && cause.getCause() != null ? cause.getCause() : cause;
    command.publish(
        code, new OpenClException(code, name + " failed: " + ErrorCode.explain(code), first));
    command.close();
    return command;
  }

  @Override
  protected void free() {
    if (raw != 0) {
      tracker.releases.release(raw);
    }
  }

  boolean isSettled() {
    return settled;
  }

  boolean hasFailed() {
    return settled && status < COMPLETE;
  }

  /** The driver's callback. */
  @Override
  public long call(long first, long second, long third) {
    return refresh();
  }

  /** Asks the driver, settles the command if it has ended, and returns its status. */
  int refresh() {
    int now = RUNNING;
    if (tryAcquire()) {
      try {
        tracker.driver.enter();
        try {
          now = Native.eventStatus(raw);
        } finally {
          tracker.driver.leave();
        }
        if (now <= COMPLETE) {
          end(now);
        }
      } finally {
        release();
      }
    }
    // Ended but not settled means that another thread is still copying results.
    return isSettled() ? status : Math.max(now, RUNNING);
  }

  /** Settles the command with the driver's last word. The caller is a user of the handle. */
  void end(int result) {
    boolean timed = result == COMPLETE && (queue == null ? !isUser : queue.profiling);
    IntConsumer work;
    boolean settledHere = false;
    synchronized (this) {
      if (ended) {
        return;
      }
      ended = true;
      work = cleanup;
      cleanup = null;
      if (work == null && !timed) {
        settledHere = settle(result, null);
      }
    }
    if (settledHere) {
      tellListeners();
    } else {
      conclude(result, timed, work);
    }
    // Nothing writes the tokens after the end.
    cancel(inlineToken);
    cancel(queuedToken);
    close();
  }

  private void conclude(int result, boolean timed, @Nullable IntConsumer work) {
    OpenClException thrown = null;
    try {
      if (timed) {
        timestamps = readTimestamps();
      }
      if (work != null) {
        // Results that come after a reported failure must not land in the caller's array.
        work.accept(isSettled() ? status : result);
      }
    } catch (Throwable e) {
      Throwable cause = e instanceof CompletionException ? e.getCause() : e;
      thrown =
          new OpenClException(
              ErrorCode.CL_INVALID_OPERATION.value, name + " threw " + cause, cause);
    }
    publish(thrown == null ? result : thrown.code(), thrown);
  }

  /**
   * Fails a command that outlasts its context. What it uses is freed if the driver ever ends it.
   */
  void abandon() {
    int code = ErrorCode.CL_INVALID_CONTEXT.value;
    publish(code, new OpenClException(code, "the context was closed before " + name + " ended"));
    boolean usesNothing;
    synchronized (this) {
      usesNothing = cleanup == null;
    }
    if (usesNothing && tryAcquire()) {
      try {
        end(code);
      } finally {
        release();
      }
    }
  }

  /** Sets a user event's status. Returns false if it has one. */
  boolean signal(int result) {
    if (!tryAcquire()) {
      return false;
    }
    try {
      int code = tracker.setStatus(this, result);
      if (code == ErrorCode.CL_INVALID_OPERATION.value) {
        return false;
      }
      tracker.driver.check(Cl.clSetUserEventStatus, code);
      end(result);
    } finally {
      release();
    }
    tracker.resumeStalled();
    return true;
  }

  /** Makes sure that the end is noticed without anyone asking. Throws if the driver refuses. */
  void watch(Dispatch dispatch) {
    long token;
    synchronized (this) {
      if (ended
          || isSettled()
          || inlineToken != 0
          || (dispatch == Dispatch.QUEUED && queuedToken != 0)) {
        return;
      }
      if (dispatch == Dispatch.INLINE) {
        token = Native.DISPATCHER.inlineOnce(this);
        inlineToken = token;
      } else {
        token = Native.DISPATCHER.queuedOnce(this);
        queuedToken = token;
      }
    }
    watched = true;
    tracker.poll();
    try {
      register(COMPLETE, token);
    } catch (OpenClException e) {
      cancel(token);
      throw e;
    }
  }

  /** Like {@link #watch}, for callers that the tracker's polling serves well enough. */
  void watchQuietly(Dispatch dispatch) {
    try {
      watch(dispatch);
    } catch (OpenClException e) {
      Callbacks.LOG.log(System.Logger.Level.DEBUG, "Polling for the end of " + name, e);
    }
  }

  boolean isWatched() {
    return watched;
  }

  /** Runs the listener once, when the command has reached the stage or is settled. */
  void onStage(int stage, Runnable listener) {
    watch(Dispatch.QUEUED);
    AtomicInteger missing = new AtomicInteger(2);
    // It takes the news and a registration that succeeded, in either order.
    Runnable step =
        () -> {
          if (missing.decrementAndGet() == 0) {
            listener.run();
          }
        };
    long token =
        Native.DISPATCHER.queuedOnce(
            (a, b, c) -> {
              step.run();
              return 0;
            });
    try {
      register(stage, token);
    } catch (OpenClException e) {
      cancel(token);
      throw e;
    }
    step.run();
    onSettled(
        () -> {
          if (Native.DISPATCHER.cancel(token)) {
            step.run();
          }
        });
  }

  /** Runs the listener once, on the settling thread, or now. It must not throw. */
  void onSettled(Runnable listener) {
    synchronized (this) {
      if (!isSettled()) {
        if (firstListener == null) {
          firstListener = listener;
        } else {
          if (moreListeners == null) {
            moreListeners = new ArrayList<>(2);
          }
          moreListeners.add(listener);
        }
        return;
      }
    }
    listener.run();
  }

  /** Starts the command, and settles it if it ended before the driver heard of a callback. */
  void flush() {
    if (queue != null && !isSettled()) {
      queue.flush();
    }
    if (tracker.driver.synchronous) {
      refresh();
    }
  }

  /** Waits in Java, not in the driver: that frees a virtual thread's carrier, and cannot hang. */
  void awaitSettled() {
    if (refresh() > COMPLETE && (queue == null || !queue.patience.outlasts(this))) {
      CompletableFuture<Command> news = new CompletableFuture<>();
      onSettled(() -> news.complete(this));
      watchQuietly(Dispatch.INLINE);
      flush();
      news.join();
    }
  }

  void await() {
    awaitSettled();
    if (status != COMPLETE) {
      throw failure();
    }
  }

  /** Returns a new exception for a command that has failed. */
  OpenClException failure() {
    int code = status;
    return failure == null
        ? OpenClException.ofStatus(name, code)
        : new OpenClException(code, String.valueOf(failure.getMessage()), failure.getCause());
  }

  /** Valid once settled. */
  long @Nullable [] timestamps() {
    return timestamps;
  }

  private void register(int stage, long token) {
    if (tryAcquire()) {
      try {
        tracker.driver.check(
            Cl.clSetEventCallback,
            tracker.driver.callUnchecked(
                Cl.clSetEventCallback, raw, stage, Trampoline.EVENT.address, token));
      } finally {
        release();
      }
    }
  }

  private void publish(int result, @Nullable OpenClException why) {
    boolean settledHere;
    synchronized (this) {
      settledHere = settle(result, why);
    }
    if (settledHere) {
      tellListeners();
    }
  }

  /** The caller holds the lock and, if this returns true, owns the listeners. */
  private boolean settle(int result, @Nullable OpenClException why) {
    if (settled) {
      return false;
    }
    failure = why;
    status = result;
    settled = true;
    return true;
  }

  private void tellListeners() {
    Runnable first = firstListener;
    if (first != null) {
      List<Runnable> more = moreListeners;
      firstListener = null;
      moreListeners = null;
      first.run();
      if (more != null) {
        more.forEach(Runnable::run);
      }
    }
  }

  private long @Nullable [] readTimestamps() {
    long[] all = new long[4];
    long[] one = {0};
    for (int i = 0; i < all.length; i++) {
      int code =
          (int)
              tracker.driver.invoke(
                  Cl.clGetEventProfilingInfo, raw, PROFILING_QUEUED + i, Long.BYTES, one, null);
      if (code != 0) {
        whyNoTimestamps = code;
        return null;
      }
      all[i] = one[0];
    }
    return all;
  }

  private static void cancel(long token) {
    if (token != 0) {
      Native.DISPATCHER.cancel(token);
    }
  }
}
