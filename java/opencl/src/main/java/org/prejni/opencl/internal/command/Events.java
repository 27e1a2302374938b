package org.prejni.opencl.internal.command;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.prejni.opencl.internal.driver.Cl;
import org.prejni.opencl.internal.driver.Driver;
import org.prejni.opencl.internal.driver.DriverUserEvent;
import org.prejni.opencl.internal.driver.Native;
import org.prejni.opencl.internal.driver.Scope;
import org.prejni.opencl.internal.driver.Status;

/** What a program does with a context's events: makes and sets them, listens, and waits. */
public final class Events {
  private final Scope scope;
  private final Driver driver;
  private final Callbacks callbacks;
  private final CommandGraph graph;
  private final Completion completion;
  private final EventWaiter waiter;

  Events(
      Scope scope,
      Callbacks callbacks,
      CommandGraph graph,
      Completion completion,
      EventWaiter waiter) {
    this.scope = scope;
    this.driver = scope.driver;
    this.callbacks = callbacks;
    this.graph = graph;
    this.completion = completion;
    this.waiter = waiter;
  }

  /** The driver knows nothing of it unless it is {@linkplain #export exported}. */
  public EventState newUserEvent() {
    EventState state = new EventState(driver, "a user event", EventState.Kind.USER);
    state.progress = Status.SUBMITTED;
    graph.add(state);
    return state;
  }

  /** Retains another library's event. */
  public EventState wrap(long event) {
    completion.sweepIfDue();
    EventState state = new EventState(driver, "a wrapped event", EventState.Kind.WRAPPED);
    driver.call(Cl.clRetainEvent, event);
    graph.add(state);
    graph.submitted(state, event, 0);
    return state;
  }

  /** Sets a user event. Returns false if it is set already. */
  public boolean set(EventState userEvent, int status) {
    boolean wasUnset = !completion.update(userEvent) && graph.stopped(userEvent, status);
    completion.advance();
    if (wasUnset && Callbacks.inlineDepth() == 0) {
      // Another thread may have taken the step.
      waiter.awaitUninterruptibly(userEvent);
    }
    return wasUnset;
  }

  /** Returns the status now. */
  public int peek(EventState state) {
    completion.update(state);
    return state.status();
  }

  /** Like {@link #peek}, and a failure then counts as seen. */
  public int status(EventState state) {
    int status = peek(state);
    if (status < 0) {
      observe(state);
    }
    return status;
  }

  /** Returns whether it ended in time. A failure then counts as seen. */
  public boolean await(EventState state, long nanos) throws InterruptedException {
    boolean ended = waiter.await(state, nanos);
    if (ended && state.failure != 0) {
      observe(state);
    }
    return ended;
  }

  /** Runs the callback once, at the end. If the driver refuses, this throws and it never runs. */
  public void onEnd(EventState state, boolean inline, Runnable callback) {
    Callbacks.Task task = callbacks.task(inline, callback);
    int code = completion.watch(state, inline);
    if (code == 0) {
      observeAndListen(state, task);
    }
    completion.advance();
    driver.check(Cl.clSetEventCallback, code);
  }

  /** Queues the callback once, when the command has reached the stage or has ended. */
  public void onStage(EventState state, int stage, Runnable callback) {
    Callbacks.Task task = callbacks.task(false, callback);
    if (state.kind == EventState.Kind.USER && stage == Status.SUBMITTED) {
      task.eventEnded();
      return;
    }
    driver.check(Cl.clSetEventCallback, completion.watch(state, false));
    StageListener listener = new StageListener(task);
    Runnable register = () -> completion.register(state, true, stage, listener.token);
    boolean isHeld;
    synchronized (graph) {
      isHeld = state.phase < EventState.SUBMITTED;
      Runnable earlier = state.whenSubmitted;
      if (isHeld) {
        state.whenSubmitted =
            earlier == null
                ? register
                : () -> {
                  earlier.run();
                  register.run();
                };
      }
    }
    int code = isHeld ? 0 : completion.register(state, true, stage, listener.token);
    if (code != 0) {
      Native.DISPATCHER.cancel(listener.token);
      driver.check(Cl.clSetEventCallback, code);
    }
    listener.step();
    listen(state, listener);
    completion.advance();
  }

  /** Returns a future that {@code complete} completes, as a queued callback, at the end. */
  public <T> CompletableFuture<T> future(
      EventState state, Consumer<CompletableFuture<T>> complete) {
    CheckedFuture<T> future = new CheckedFuture<>();
    if (completion.update(state)) {
      observe(state);
      complete.accept(future);
      return future;
    }
    EventFuture source = new EventFuture(state, future, () -> complete.accept(future));
    future.setSource(source);
    completion.watch(state, false);
    observeAndListen(state, source);
    completion.advance();
    return future;
  }

  /**
   * Returns a reference to a {@code cl_event}: the command's own while the driver has it, else a
   * user event that ends as it does. The caller holds the context open.
   */
  public long export(EventState state) {
    if (state.phase == EventState.SUBMITTED && state.tryAcquire()) {
      try {
        driver.call(Cl.clRetainEvent, state.event);
        return state.event;
      } finally {
        state.release();
      }
    }
    DriverUserEvent standIn = new DriverUserEvent(scope);
    try {
      driver.call(Cl.clRetainEvent, standIn.raw);
      if (state.kind == EventState.Kind.USER) {
        // Other libraries may set it, too.
        driver.call(Cl.clRetainEvent, standIn.raw);
        if (!graph.attach(state, standIn.raw)) {
          driver.callIgnoringError(Cl.clReleaseEvent, standIn.raw, 0);
        }
      }
    } catch (RuntimeException | Error e) {
      standIn.close();
      throw e;
    }
    completion.watch(state, false);
    listen(
        state,
        new Listener() {
          @Override
          void eventEnded() {
            standIn.set(state.failure);
            standIn.close();
          }
        });
    completion.advance();
    return standIn.raw;
  }

  private void observe(EventState state) {
    synchronized (graph) {
      UnseenFailures.markObserved(state);
    }
  }

  private void observeAndListen(EventState state, Listener listener) {
    synchronized (graph) {
      UnseenFailures.markObserved(state);
      if (graph.listen(state, listener)) {
        return;
      }
    }
    listener.eventEnded();
  }

  private void listen(EventState state, Listener listener) {
    if (!graph.listen(state, listener)) {
      listener.eventEnded();
    }
  }

  /**
   * Completes a future as a queued callback, unless a thread that waits for it can. That saves
   * waking a thread of the pool, only to wake the waiting one.
   */
  private final class EventFuture extends Listener implements CheckedFuture.Source {
    private final EventState state;
    private final CompletableFuture<?> future;
    private final Runnable complete;
    private final Listener task;
    private volatile @Nullable Thread helper;

    EventFuture(EventState state, CompletableFuture<?> future, Runnable complete) {
      this.state = state;
      this.future = future;
      this.complete = complete;
      this.task = callbacks.completing(future, complete);
    }

    @Override
    public void help(CompletableFuture<?> stage, long nanos) throws InterruptedException {
      if (CallbackPool.ownsThisThread()) {
        if (waiter.await(state, nanos, stage)) {
          complete.run();
        }
      } else if (stage == future && hasNoStages()) {
        helper = Thread.currentThread();
        try {
          if (waiter.awaitBriefly(state, nanos) && hasNoStages()) {
            complete.run();
          }
        } finally {
          helper = null;
          if (state.ended) {
            eventEnded();
          }
        }
      }
    }

    @Override
    void eventEnded() {
      if (helper != Thread.currentThread() && !future.isDone()) {
        task.eventEnded();
      }
    }

    /** Stages belong in the pool. */
    private boolean hasNoStages() {
      return future.getNumberOfDependents() == 0;
    }
  }

  /** It takes the driver's news and a registration that succeeded, in either order, or the end. */
  private static final class StageListener extends Listener {
    private final AtomicInteger missing = new AtomicInteger(2);
    private final Listener task;
    final long token;

    StageListener(Listener task) {
      this.task = task;
      this.token = Native.DISPATCHER.queuedOnce((a, b, c) -> step());
    }

    long step() {
      if (missing.decrementAndGet() == 0) {
        task.eventEnded();
      }
      return 0;
    }

    @Override
    void eventEnded() {
      Native.DISPATCHER.cancel(token);
      task.eventEnded();
    }
  }
}
