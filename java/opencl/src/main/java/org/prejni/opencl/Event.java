package org.prejni.opencl;

import java.lang.ref.Reference;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.prejni.opencl.internal.driver.Cl;
import org.prejni.opencl.internal.driver.Driver;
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

  final Context context;
  final Command command;

  /** The kernel itself, where {@link #command} only copies its arrays back. */
  private final Command timed;

  private volatile boolean closed;

  /** Guarded by this. */
  private @Nullable Resource exported;

  Event(Context context, Command command) {
    this(context, command, command);
  }

  Event(Context context, Command command, Command timed) {
    this.context = context;
    this.command = command;
    this.timed = timed;
  }

  /** Returns the status now. This and {@link #failure} still answer after {@link #close}. */
  public Status status() {
    int status = command.refresh();
    return switch (status) {
      case Command.COMPLETE -> Status.COMPLETE;
      case Command.RUNNING -> Status.RUNNING;
      case Command.SUBMITTED -> Status.SUBMITTED;
      default -> status < 0 ? Status.FAILED : Status.QUEUED;
    };
  }

  /** Returns why the command failed, if it has. */
  public Optional<OpenClException> failure() {
    return command.refresh() < 0 ? Optional.of(command.failure()) : Optional.empty();
  }

  /** Adds a queued callback for the command's end, good or bad. */
  public void onComplete(Consumer<? super Event> callback) {
    onComplete(Dispatch.QUEUED, callback);
  }

  /** Adds a callback for the command's end, good or bad. */
  public void onComplete(Dispatch dispatch, Consumer<? super Event> callback) {
    Objects.requireNonNull(dispatch, "dispatch");
    Objects.requireNonNull(callback, "callback");
    open().watch(dispatch);
    command.onSettled(() -> context.callbacks.run(dispatch, () -> callback.accept(this)));
    command.flush();
  }

  /** Adds a queued callback for when the command has been sent to the device, or is past that. */
  public void onSubmitted(Consumer<? super Event> callback) {
    onStage(Command.SUBMITTED, callback);
  }

  /** Adds a queued callback for when the command is running, or is past that. */
  public void onRunning(Consumer<? super Event> callback) {
    onStage(Command.RUNNING, callback);
  }

  /**
   * Flushes the queue and returns a future of this event, which fails with an {@link
   * OpenClException} if the command does. Its stages run as queued callbacks do. Cancelling it does
   * not stop the command.
   */
  public CompletableFuture<Event> future() {
    CompletableFuture<Event> future = new CheckedFuture<>();
    Runnable complete =
        () -> {
          if (command.hasFailed()) {
            future.completeExceptionally(command.failure());
          } else {
            future.complete(this);
          }
        };
    if (open().refresh() <= Command.COMPLETE) {
      complete.run();
    } else {
      command.watchQuietly(Dispatch.QUEUED);
      command.onSettled(() -> context.callbacks.queue(complete));
      command.flush();
    }
    return future;
  }

  /** Waits for the command's end, and throws if it failed. An interrupt is kept, not acted on. */
  public void await() {
    Callbacks.checkMayBlock("Event.await");
    try {
      open().await();
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  /** Waits for the command if need be, and returns its times. The queue must be a profiling one. */
  public Profile profile() {
    if (open().refresh() != Command.COMPLETE) {
      await();
    }
    timed.awaitSettled();
    long[] times = timed.timestamps();
    if (times == null) {
      throw OpenClException.of("clGetEventProfilingInfo", timed.whyNoTimestamps);
    }
    return new Profile(
        Duration.ofNanos(times[1] - times[0]),
        Duration.ofNanos(times[2] - times[1]),
        Duration.ofNanos(times[3] - times[2]));
  }

  /**
   * Returns a {@code cl_event}, valid until this event is closed or collected. If the command's own
   * has been released, it is a user event with the same status.
   */
  public long handle() {
    open();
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
    return command.name + " " + status();
  }

  Command open() {
    if (closed) {
      throw new IllegalStateException("the event is closed");
    }
    return command;
  }

  private Resource export() {
    Driver driver = context.driver;
    long raw = command.raw;
    if (command.tryAcquire()) {
      try {
        driver.call(Cl.clRetainEvent, raw);
      } finally {
        command.release();
      }
    } else {
      raw = driver.create(Cl.clCreateUserEvent, context.scope.raw);
      driver.callIgnoringError(Cl.clSetUserEventStatus, raw, command.refresh());
    }
    return new Resource(context, "event", raw, Cl.clReleaseEvent) {};
  }

  private void onStage(int stage, Consumer<? super Event> callback) {
    Objects.requireNonNull(callback, "callback");
    open();
    timed.onStage(stage, () -> context.callbacks.queue(() -> callback.accept(this)));
    timed.flush();
  }
}
