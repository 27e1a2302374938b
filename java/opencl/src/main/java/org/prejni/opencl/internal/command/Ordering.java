package org.prejni.opencl.internal.command;

import org.jspecify.annotations.Nullable;
import org.prejni.opencl.internal.command.Dependency.Reason;
import org.prejni.opencl.internal.memory.ArraysInFlight;
import org.prejni.opencl.internal.memory.HostData;
import org.prejni.opencl.internal.memory.HostUse;

/**
 * Finds what a new command must follow: its wait list, its queue's earlier commands, and those that
 * use its arrays. The graph's lock guards it.
 */
final class Ordering {
  private final ArraysInFlight<EventState> arrays = new ArraysInFlight<>(EventState::hasEnded);

  /**
   * Fills in the state's predecessors. Only its last step, which allocates nothing, changes what
   * later commands follow. {@code newest} is the context's.
   */
  void findPredecessors(
      EventState state,
      QueueState queue,
      Command command,
      EventState[] waits,
      @Nullable EventState newest) {
    for (EventState wait : waits) {
      // Drivers hang, crash or report success behind an event that fails, so none gets to see one.
      boolean mayFail =
          wait.kind != EventState.Kind.COMMAND
              || (wait.command != null && wait.command.mayFailUnseen());
      follow(state, wait, Reason.WAIT_LIST, mayFail || command.startsAfterEnds(), true);
    }
    if (queue.inOrder) {
      followInQueue(state, command, queue.newest);
    } else if (command.followsAll()) {
      int left = queue.pending;
      for (EventState other = newest; other != null && left > 0; other = other.older) {
        if (other.queue == queue) {
          followInQueue(state, command, other);
          boolean standsForTheRest =
              other.command != null && other.command.followsAll() && other.failure == 0;
          left = standsForTheRest ? 0 : left - 1;
        }
      }
    } else {
      followInQueue(state, command, queue.barrier);
    }
    if (command.hostData.length > 0) {
      followArrayUsers(state, command.hostData);
    }
  }

  boolean isStillToFill(HostData host) {
    return arrays.isStillToFill(host);
  }

  boolean isInUse(HostData host) {
    return arrays.isInUse(host);
  }

  void forget(Command command) {
    for (HostUse use : command.hostData) {
      arrays.leave(use);
    }
  }

  private void followArrayUsers(EventState state, HostUse[] uses) {
    for (HostUse use : uses) {
      arrays.enter(
          use,
          state,
          filler -> {
            if (use.isRead()) {
              use.copyInLater();
            }
            follow(state, filler, Reason.ORDER_ONLY, use.isRead(), true);
          },
          reader -> {
            // One that has its copy and waits for the program must not stop it.
            if (reader.phase != EventState.HELD || hasHostWork(reader)) {
              follow(state, reader, Reason.ORDER_ONLY, false, true);
            }
          });
    }
    for (HostUse use : uses) {
      arrays.claim(use, state);
    }
  }

  static boolean hasHostWork(EventState state) {
    return !state.ended && state.command != null && state.command.hasHostWork();
  }

  private static void followInQueue(EventState state, Command command, @Nullable EventState other) {
    if (other == null) {
      return;
    }
    EventState mayFail = other;
    while (mayFail != null && (mayFail.failure != 0 || CommandGraph.isCleanUp(mayFail))) {
      mayFail = aheadInQueue(mayFail);
    }
    if (mayFail != other) {
      follow(state, other, Reason.ORDER_ONLY, command.startsAfterEnds(), false);
    }
    // A failure that is still to come would not pass through those in between.
    if (mayFail != null) {
      follow(state, mayFail, Reason.QUEUE, command.startsAfterEnds(), false);
    }
  }

  /** Returns the latest command that stops both this one and all later ones of its queue. */
  private static @Nullable EventState aheadInQueue(EventState state) {
    boolean inOrder = state.queue != null && state.queue.inOrder;
    EventState ahead = null;
    for (Dependency edge = state.predecessors; edge != null; edge = edge.nextPredecessor) {
      Command command = edge.from.command;
      if (edge.reason == Reason.QUEUE && command != null && (inOrder || command.isBarrier())) {
        ahead = edge.from;
      }
    }
    return ahead;
  }

  private static void follow(
      EventState state, EventState other, Reason reason, boolean needsEnd, boolean needsEvent) {
    if (other.phase != EventState.RETIRED && other != state) {
      boolean queueOrdersThem =
          other.queue == state.queue && state.queue != null && state.queue.inOrder;
      state.predecessors =
          new Dependency(other, state, reason, needsEnd, needsEvent && !queueOrdersThem);
    }
  }
}
