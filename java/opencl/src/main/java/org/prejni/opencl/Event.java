package org.prejni.opencl;

import static org.prejni.opencl.internal.driver.Status.COMPLETE;
import static org.prejni.opencl.internal.driver.Status.RUNNING;
import static org.prejni.opencl.internal.driver.Status.SUBMITTED;

import java.lang.ref.Reference;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.prejni.opencl.internal.command.Callbacks;
import org.prejni.opencl.internal.command.EventState;
import org.prejni.opencl.internal.driver.Cl;
import org.prejni.opencl.internal.driver.Status;

/**
 * The progress of a command. An event needs no closing: its {@code cl_event} is released soon after
 * the command ends, and its outcome stays here.
 *
 * <p>Each callback runs exactly once, also if the command fails or has already ended. Queued ones
 * run in no set order, and may run at the same time. Adding one flushes the queue.
 */
public sealed class Event implements AutoCloseable permits UserEvent {
  /** How far a command has come. */
  public enum Status {
    QUEUED,
    SUBMITTED,
    RUNNING,
    COMPLETE,
    FAILED
  }

  /**
   * Where a command's time went, by the device's clock.
   *
   * @param queued from the enqueue until it was sent to the device
   * @param submitted from then until it started
   * @param running from then until it ended
   */
  public record Profile(Duration queued, Duration submitted, Duration running) {}

  /** When a command reached each stage, in nanoseconds of the device's clock. */
  public record Times(long queued, long submitted, long started, long ended) {}

  final Context context;
  final EventState state;

  private volatile boolean closed;

  /** Guarded by this. */
  private @Nullable Resource exported;

  Event(Context context, EventState state) {
    this.context = context;
    this.state = state;
  }

  /** Returns the status now. This and {@link #failure} still answer after {@link #close}. */
  public Status status() {
    return statusOf(context.engine.events.status(state));
  }

  /** Returns why the command failed, if it has. */
  public Optional<OpenClException> failure() {
    return status() == Status.FAILED ? Optional.of(Waits.failureOf(state)) : Optional.empty();
  }

  /** Adds a queued callback for the command's end, good or bad. */
  public void onComplete(Consumer<? super Event> callback) {
    onComplete(Dispatch.QUEUED, callback);
  }

  /** Adds a callback for the command's end, good or bad. */
  public void onComplete(Dispatch dispatch, Consumer<? super Event> callback) {
    Objects.requireNonNull(dispatch, "dispatch");
    Objects.requireNonNull(callback, "callback");
    context.engine.events.onEnd(open(), dispatch == Dispatch.INLINE, () -> callback.accept(this));
  }

  /** Adds a queued callback for when the command has been sent to the device, or is past that. */
  public void onSubmitted(Consumer<? super Event> callback) {
    onStage(SUBMITTED, callback);
  }

  /** Adds a queued callback for when the command is running, or is past that. */
  public void onRunning(Consumer<? super Event> callback) {
    onStage(RUNNING, callback);
  }

  /**
   * Flushes the queue and returns a future of this event, which fails with an {@link
   * OpenClException} if the command does. Its stages run as queued callbacks do. Cancelling it does
   * not stop the command.
   */
  public CompletableFuture<Event> future() {
    return context.engine.events.future(
        open(),
        future -> {
          if (state.status() < 0) {
            future.completeExceptionally(Waits.failureOf(state));
          } else {
            future.complete(this);
          }
        });
  }

  /**
   * Waits for the command's end, and throws if it failed.
   *
   * @throws java.util.concurrent.CancellationException if the thread is interrupted, which it stays
   */
  public void await() {
    context.await("Event.await", open());
  }

  /** Like {@link #await()}, but returns false if the time runs out first. */
  public boolean await(Duration timeout) throws InterruptedException {
    Callbacks.checkMayBlock("Event.await");
    try {
      boolean ended = context.engine.events.await(open(), Waits.nanos(timeout));
      Waits.check(ended && state.status() < 0 ? state : null);
      return ended;
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  /** Waits for the command if need be, and returns its times. The queue must be a profiling one. */
  public Times times() {
    if (context.engine.events.status(open()) != COMPLETE) {
      await();
    }
    long[] times = state.timestamps();
    return new Times(times[0], times[1], times[2], times[3]);
  }

  /** Returns the spans between the {@link #times}. */
  public Profile profile() {
    Times times = times();
    return new Profile(
        Duration.ofNanos(times.submitted - times.queued),
        Duration.ofNanos(times.started - times.submitted),
        Duration.ofNanos(times.ended - times.started));
  }

  /**
   * Returns a {@code cl_event}, valid until this event is closed or collected. If the driver does
   * not have the command, yet or any more, it is a user event that ends as the command does.
   */
  public long handle() {
    open();
    synchronized (this) {
      if (exported != null) {
        return exported.handle();
      }
    }
    Resource fresh = context.create(this::export);
    Resource kept;
    synchronized (this) {
      if (exported == null) {
        exported = fresh;
      }
      kept = exported;
    }
    if (kept != fresh) {
      fresh.close();
    }
    return kept.handle();
  }

  /** Forbids further use. The command and its callbacks carry on. */
  @Override
  public void close() {
    closed = true;
    Resource kept;
    synchronized (this) {
      kept = exported;
    }
    if (kept != null) {
      kept.close();
    }
  }

  @Override
  public String toString() {
    return state.name + " " + statusOf(context.engine.events.peek(state));
  }

  EventState open() {
    if (closed) {
      throw new IllegalStateException("the event is closed");
    }
    return state;
  }

  private static Status statusOf(int status) {
    return switch (status) {
      case COMPLETE -> Status.COMPLETE;
      case RUNNING -> Status.RUNNING;
      case SUBMITTED -> Status.SUBMITTED;
      default -> status < 0 ? Status.FAILED : Status.QUEUED;
    };
  }

  private Resource export() {
    return new Resource(
        context, "event", context.engine.events.export(state), Cl.clReleaseEvent) {};
  }

  private void onStage(int stage, Consumer<? super Event> callback) {
    Objects.requireNonNull(callback, "callback");
    context.engine.events.onStage(open(), stage, () -> callback.accept(this));
  }
}
