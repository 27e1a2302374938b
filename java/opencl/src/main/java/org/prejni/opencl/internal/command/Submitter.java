package org.prejni.opencl.internal.command;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.prejni.opencl.internal.driver.Driver;
import org.prejni.opencl.internal.driver.Holds;
import org.prejni.opencl.internal.memory.HostUse;

/** Puts commands into the graph, and gives them to the driver when their turn has come. */
final class Submitter {
  private static final long[] NO_EVENTS = {};

  private final Driver driver;
  private final CommandGraph graph;

  Submitter(Driver driver, CommandGraph graph) {
    this.driver = driver;
    this.graph = graph;
  }

  /**
   * Adds a prepared command, and starts it if it can. It takes over the command even if it throws.
   * A command that the caller {@code awaits} is not overtaken by that caller's foreign commands.
   */
  EventState submit(QueueState queue, EventState[] waits, Command command, boolean awaits) {
    lock(queue);
    try {
      EventState state;
      boolean startsNow;
      try {
        state = new EventState(queue, command);
        startsNow = graph.add(state, queue, command, waits);
      } catch (RuntimeException | Error e) {
        command.release();
        throw e;
      }
      if (startsNow) {
        enqueue(state, queue, command, true);
      } else if (queue.isShared && !awaits) {
        keepPlaces(queue);
      }
      return state;
    } finally {
      unlock(queue);
    }
  }

  /** Starts a command that was held. The driver's refusal fails it. */
  void start(EventState state) {
    QueueState queue = Objects.requireNonNull(state.queue);
    Command command = Objects.requireNonNull(state.command);
    // The command's own hold on the queue ends when the driver has it.
    queue.acquireAgain();
    try {
      copyIn(command);
      lock(queue);
      try {
        enqueue(state, queue, command, false);
      } finally {
        unlock(queue);
      }
      queue.flush();
    } catch (RuntimeException e) {
      graph.refused(state, e, false);
    } finally {
      graph.didNotStart(state);
      queue.release();
    }
  }

  /** From now on, other libraries may enqueue on the queue. */
  void share(QueueState queue) {
    lock(queue);
    try {
      if (!queue.isShared) {
        queue.isShared = true;
        keepPlaces(queue);
      }
    } finally {
      unlock(queue);
    }
  }

  void lock(QueueState queue) {
    driver.enter();
    try {
      queue.order.lock();
    } catch (Error e) {
      driver.leave();
      throw e;
    }
  }

  void unlock(QueueState queue) {
    queue.order.unlock();
    driver.leave();
  }

  private static void copyIn(Command command) {
    for (HostUse use : command.hostData) {
      use.copyIn();
    }
  }

  /** If {@code isCall}, what this throws goes to the program; else lack of memory is temporary. */
  private void enqueue(EventState state, QueueState queue, Command command, boolean isCall) {
    Placeholder placeholder = state.placeholder;
    Holds events = null;
    boolean isTaken = false;
    try {
      copyIn(command);
      for (Dependency edge = state.predecessors; edge != null; edge = edge.nextPredecessor) {
        EventState other = edge.from;
        if (edge.needsEvent && other.phase == EventState.SUBMITTED) {
          events = events == null ? new Holds() : events;
          if (events.tryAdd(other) && other.queue != null && other.queue != queue) {
            // A command may wait for another queue's only once that queue has been flushed.
            other.queue.flushIfNeeded();
          }
        }
      }
      if (state.failure == 0) {
        long target = placeholder == null ? queue.raw : queue.sideQueue();
        command.enqueue(driver, target, waitList(events, placeholder));
        isTaken = true;
        if (placeholder != null) {
          driver.flush(target);
        }
      }
    } catch (RuntimeException | Error e) {
      if (isCall || command.event != 0 || !(e instanceof VirtualMachineError)) {
        graph.refused(state, e, isCall);
      }
      throw e;
    } finally {
      if (isTaken || command.event != 0) {
        submitted(state, queue, command);
      } else {
        graph.didNotStart(state);
      }
      if (events != null) {
        events.close();
      }
    }
  }

  private void submitted(EventState state, QueueState queue, Command command) {
    queue.noteEnqueued();
    Runnable waiting;
    try {
      // First, since another thread may finish the command as soon as the graph knows.
      command.untilEnqueued.close();
    } finally {
      waiting = graph.submitted(state, command.event, command.timedEvent);
    }
    if (waiting != null) {
      waiting.run();
    }
  }

  private static long[] waitList(@Nullable Holds events, @Nullable Placeholder placeholder) {
    int count = events == null ? 0 : events.size();
    if (count == 0 && placeholder == null) {
      return NO_EVENTS;
    }
    long[] list = new long[placeholder == null ? count : count + 1];
    for (int i = 0; events != null && i < count; i++) {
      list[i] = ((EventState) events.get(i)).event;
    }
    if (placeholder != null) {
      list[count] = placeholder.turn;
    }
    return list;
  }

  /** Gives each command that the driver lacks a {@link Placeholder}, oldest first. */
  private void keepPlaces(QueueState queue) {
    if (!queue.inOrder || !driver.waitsForUserEvents() || !queue.tryAcquireAgain()) {
      return;
    }
    try {
      graph.withoutPlace(queue).forEach(state -> keepPlace(queue, state));
    } finally {
      queue.release();
    }
  }

  private void keepPlace(QueueState queue, EventState state) {
    try {
      Placeholder placeholder = new Placeholder(queue);
      state.placeholder = placeholder;
      if (!graph.listen(state, placeholder)) {
        placeholder.eventEnded();
      }
      graph.watch(state);
    } catch (RuntimeException | Error e) {
      graph.threw(state, e, true);
    }
  }
}
