package org.prejni.opencl;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;
import org.prejni.opencl.internal.driver.Cl;
import org.prejni.opencl.internal.driver.Driver;
import org.prejni.opencl.internal.driver.Frame;
import org.prejni.opencl.internal.driver.Handle;
import org.prejni.opencl.internal.driver.Native;
import org.prejni.opencl.internal.driver.Scope;

/** A {@code cl_command_queue}: the one way by which commands reach a driver. */
final class QueueHandle extends Handle {
  static final Command[] NO_WAITS = {};
  private static final long[] NO_EVENTS = {};

  /** Makes the driver's call and returns its event. */
  interface Enqueue {
    long call(long queue, long[] waits);
  }

  final boolean profiling;
  final boolean inOrder;
  final Tracker tracker;
  final Patience patience = new Patience();
  private final Scope scope;
  private final Driver driver;

  /** For a synchronous driver, under its lock: the user events that a flush would spin on. */
  private final Set<Command> gates = new HashSet<>();

  /** Under the same lock: whether one of them has failed since the last flush. */
  private boolean gateFailed;

  /** Held for each {@link Enqueue}, so that one which makes two commands gets them side by side. */
  final ReentrantLock order = new ReentrantLock();

  QueueHandle(Scope scope, Tracker tracker, long raw, long properties) {
    super("queue", raw);
    this.scope = scope;
    this.driver = scope.driver;
    this.tracker = tracker;
    this.profiling = (properties & QueueOption.PROFILING.bits) != 0;
    this.inOrder = (properties & QueueOption.OUT_OF_ORDER.bits) == 0;
  }

  @Override
  protected void free() {
    driver.callRetrying(Cl.clFlush, raw, 0);
    driver.callIgnoringError(Cl.clReleaseCommandQueue, raw, 0);
    scope.remove(this);
  }

  /** Enqueues a call that takes the queue, these arguments, a wait list and an event. */
  Command enqueue(
      Cl function, Command[] waits, @Nullable IntConsumer cleanup, @Nullable Object... arguments) {
    return enqueue(
        function.name(),
        waits,
        cleanup,
        (queue, events) -> {
          long[] event = {0};
          driver.call(
              function,
              Frame.append(
                  Frame.append(new Object[] {queue}, arguments), events.length, events, event));
          return event[0];
        });
  }

  /** A cheaper call than a {@link Frame}'s, for up to five arguments that are plain words. */
  Enqueue withWords(Cl function, int count, long a, long b, long c, long d, long e) {
    return (queue, events) -> {
      long event =
          Native.enqueue(
              driver.require(function), queue, count, a, b, c, d, e, events, events.length);
      if (event < 0) {
        throw OpenClException.of(function.name(), (int) event);
      }
      return event;
    };
  }

  Enqueue withNoWords(Cl function) {
    return withWords(function, 0, 0, 0, 0, 0, 0);
  }

  /**
   * Enqueues a command. The caller is a user of this handle. The cleanup runs exactly once, with
   * the command's status, also if this method throws.
   */
  Command enqueue(String name, Command[] waits, @Nullable IntConsumer cleanup, Enqueue call) {
    Command command = enqueueUnwatched(name, waits, cleanup, call);
    if (cleanup != null) {
      command.watchQuietly(Dispatch.QUEUED);
      command.flush();
    }
    return command;
  }

  /** For a caller that waits for the command, so that its cleanup needs no callback. */
  Command enqueueUnwatched(
      String name, Command[] waits, @Nullable IntConsumer cleanup, Enqueue call) {
    try {
      tracker.sweepIfDue();
      driver.enter();
      try {
        return waits.length == 0
            ? track(name, inTurn(call, NO_EVENTS), cleanup)
            : enqueueAfter(name, waits, cleanup, call);
      } finally {
        driver.leave();
      }
    } catch (RuntimeException | Error e) {
      if (cleanup != null) {
        cleanup.accept(ErrorCode.CL_INVALID_OPERATION.value);
      }
      throw e;
    }
  }

  private Command enqueueAfter(
      String name, Command[] waits, @Nullable IntConsumer cleanup, Enqueue call) {
    for (Command wait : waits) {
      // A command may wait for another queue's only once that queue has been flushed.
      if (wait.queue != this) {
        wait.flush();
      }
    }
    OpenClException failed = null;
    List<Command> held = new ArrayList<>(waits.length);
    tracker.waitLists.lock();
    try {
      for (Command wait : waits) {
        boolean open = wait.tryAcquire();
        if (open) {
          held.add(wait);
        }
        // Not refresh(): that would run callbacks under the lock.
        int status = open && !wait.isSettled() ? Native.eventStatus(wait.raw) : Command.COMPLETE;
        if (status < 0 || wait.hasFailed()) {
          failed = wait.hasFailed() ? wait.failure() : OpenClException.ofStatus(wait.name, status);
          break;
        }
      }
      if (failed == null) {
        long[] events = new long[held.size()];
        Arrays.setAll(events, i -> held.get(i).raw);
        Command command = track(name, inTurn(call, events), cleanup);
        if (driver.synchronous) {
          held.forEach(this::noteGates);
        }
        return command;
      }
    } finally {
      tracker.waitLists.unlock();
      held.forEach(Handle::release);
    }

    return Command.behindFailure(tracker, name, failed, cleanup);
  }

  private long inTurn(Enqueue call, long[] events) {
    order.lock();
    try {
      return call.call(raw, events);
    } finally {
      order.unlock();
    }
  }

  /**
   * Enqueues a marker or a barrier that, out of order, waits for these commands alone. A driver
   * takes an empty list to mean all earlier commands, and ended ones are left out of the list.
   */
  Command enqueueMark(Cl function, Command[] waits) {
    Enqueue mark = withNoWords(function);
    return enqueue(
        function.name(),
        waits,
        null,
        (queue, events) -> {
          if (events.length > 0 || inOrder) {
            return mark.call(queue, events);
          }
          long ended = newGate();
          try {
            driver.call(Cl.clSetUserEventStatus, ended, Command.COMPLETE);
            return mark.call(queue, new long[] {ended});
          } finally {
            driver.callIgnoringError(Cl.clReleaseEvent, ended, 0);
          }
        });
  }

  /** Returns a user event that is the caller's to set and to release. */
  long newGate() {
    return driver.create(Cl.clCreateUserEvent, scope.raw);
  }

  Command track(String name, long event, @Nullable IntConsumer cleanup) {
    return tracker.add(new Command(tracker, name, event, this, false, cleanup));
  }

  private void noteGates(Command wait) {
    if (wait.queue == null) {
      gates.add(wait);
    } else if (wait.queue != this) {
      gates.addAll(wait.queue.gates);
    }
    // A release flushes too, so a stalled queue stays open.
    if (isGated() && tracker.stalled.add(this)) {
      acquireAgain();
    }
  }

  private boolean isGated() {
    gates.removeIf(this::hasOpened);
    return !gates.isEmpty();
  }

  private boolean hasOpened(Command gate) {
    if (gate.isSettled()) {
      gateFailed |= gate.hasFailed();
      return true;
    }
    int status = Native.eventStatus(gate.raw);
    gateFailed |= status < Command.COMPLETE;
    return status <= Command.COMPLETE;
  }

  /**
   * Oclgrind's flush works back from the newest command, and stops at one whose wait list has
   * failed. The older ones would never run, or run out of order.
   */
  private void runOneByOne() {
    gateFailed = false;
    for (Command command : tracker.snapshot()) {
      if (command.queue == this && command.tryAcquire()) {
        try {
          driver.invoke(Cl.clWaitForEvents, 1, new long[] {command.raw});
        } finally {
          command.release();
        }
      }
    }
  }

  /** Does nothing once the queue is closed, since freeing it flushes it. */
  void flush() {
    if (driver.synchronous && Callbacks.isInline()) {
      // The callback is inside a flush already.
      tracker.callbacks.queue(this::flush);
    } else if (tryAcquire()) {
      driver.enter();
      try {
        if (!driver.synchronous || !isGated()) {
          if (gateFailed) {
            runOneByOne();
          }
          driver.callRetrying(Cl.clFlush, raw, 0);
        }
      } finally {
        driver.leave();
        release();
      }
    }
  }

  /** Catches up on the flushes that were skipped while the queue was stalled. */
  void resume() {
    driver.enter();
    try {
      if (!isGated() && tracker.stalled.remove(this)) {
        flush();
        release();
      }
    } finally {
      driver.leave();
    }
  }
}
