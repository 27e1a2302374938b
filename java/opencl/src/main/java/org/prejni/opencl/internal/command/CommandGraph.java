package org.prejni.opencl.internal.command;

import java.util.ArrayDeque;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.prejni.opencl.internal.command.Dependency.Reason;
import org.prejni.opencl.internal.driver.Status;
import org.prejni.opencl.internal.memory.HostData;

/**
 * A context's commands and events that have not retired, their order, and the work that is due for
 * them. It calls no driver and no user code, so any thread may take its lock. Once a command is in,
 * no step allocates between two changes, so running out of memory loses nothing.
 */
final class CommandGraph {
  /** The next step for an event. One thread at a time takes steps for it. */
  enum Step {
    /** Give it to the driver. */
    START,
    /** Have the driver call back at its end. */
    WATCH,
    /** It never ran: end it ahead of its predecessors, if none of them still copies. */
    END_EARLY,
    /** Copy its results, and retire it. */
    FINISH,
    TELL_LISTENERS
  }

  private final Ordering ordering = new Ordering();
  private @Nullable EventState oldest;
  private @Nullable EventState newest;
  private volatile @Nullable EventState firstDue;
  private @Nullable EventState lastDue;
  private int dueOrTaken;
  private volatile @Nullable WatchedRun firstSkipping;

  /** Also read without the lock, as a hint. */
  int size;

  int commandsInDriver;
  int unsetEvents;
  long retired;

  /** Adds an event that no queue has. */
  synchronized void add(EventState event) {
    append(event);
    unsetEvents++;
  }

  /** Adds a command. Returns true if the caller is to start it now. */
  synchronized boolean add(
      EventState state, QueueState queue, Command command, EventState[] waits) {
    try {
      ordering.findPredecessors(state, queue, command, waits, newest);
    } catch (RuntimeException | Error e) {
      state.ended = true;
      ordering.forget(command);
      throw e;
    }
    append(state);
    queue.pending++;
    queue.newest = state;
    if (command.isBarrier()) {
      queue.barrier = state;
    }
    for (Dependency edge = state.predecessors; edge != null; edge = edge.nextPredecessor) {
      link(edge);
    }
    for (EventState wait : waits) {
      if (wait.failure != 0 && !command.isCleanUp()) {
        fail(state, Status.WAIT_LIST_FAILED, wait.origin());
        return false;
      }
    }
    if (state.blockersOfStart == 0) {
      state.phase = EventState.STARTING;
    }
    return state.blockersOfStart == 0;
  }

  /** The driver has the command, or the event is the driver's. Returns what waited for that. */
  synchronized @Nullable Runnable submitted(EventState state, long event, long timedEvent) {
    state.event = event;
    state.timedEvent = timedEvent == 0 ? event : timedEvent;
    state.phase = EventState.SUBMITTED;
    if (state.kind == EventState.Kind.COMMAND) {
      commandsInDriver++;
    }
    letFollowersStart(state);
    if (event == 0) {
      stopped(state, Status.COMPLETE);
      watchPredecessors(state);
    }
    schedule(state);
    Runnable waiting = state.whenSubmitted;
    state.whenSubmitted = null;
    return waiting;
  }

  /** Gives an unset user event a {@code cl_event}, or returns false. */
  synchronized boolean attach(EventState userEvent, long event) {
    boolean isUnset = userEvent.phase == EventState.HELD;
    if (isUnset) {
      userEvent.event = event;
      userEvent.timedEvent = event;
      userEvent.phase = EventState.SUBMITTED;
    }
    return isUnset;
  }

  /** A command that was starting is held again, or never runs if it has failed meanwhile. */
  synchronized void didNotStart(EventState state) {
    if (state.phase == EventState.STARTING) {
      state.phase = EventState.HELD;
      if (state.failure != 0) {
        passOnFailure(state);
      }
    }
  }

  /** The driver did not take the command, or took only a part of it. */
  synchronized void refused(EventState state, Throwable why, boolean isTold) {
    state.isObserved |= isTold;
    threw(state, why, true);
    watch(state);
  }

  synchronized void threw(EventState state, Throwable why, boolean isWholeStory) {
    if (state.failure == 0 && !state.ended) {
      state.cause = why;
      state.wasRefused = isWholeStory;
      fail(state, Status.INVALID_OPERATION, null);
    }
  }

  /** Takes the last word on an event. Returns false if there has been one. */
  synchronized boolean stopped(EventState state, int status) {
    if (state.phase >= EventState.STOPPED) {
      return false;
    }
    if (state.kind == EventState.Kind.COMMAND) {
      commandsInDriver--;
    }
    if (status < 0) {
      fail(state, status, null);
    }
    state.phase = EventState.STOPPED;
    schedule(state);
    QueueState queue = state.queue;
    EventState next = queue == null ? null : queue.watched.stopped(state);
    if (queue != null && next != null) {
      watchAlone(next);
      listIfSkipping(queue.watched);
    }
    return true;
  }

  /** Fails it now. What it uses stays valid until the driver is done with it. */
  synchronized void abandon(EventState state, Throwable why) {
    threw(state, why, true);
    if (state.kind != EventState.Kind.COMMAND) {
      stopped(state, state.failure);
    } else if (!state.neverRan) {
      end(state);
    }
  }

  /** Ends a command that never ran, unless a command before it still has host data to copy. */
  synchronized void endEarly(EventState state) {
    Set<EventState> before = Collections.newSetFromMap(new IdentityHashMap<>(2));
    ArrayDeque<EventState> open = new ArrayDeque<>(List.of(state));
    while (!open.isEmpty()) {
      for (Dependency edge = open.pop().predecessors; edge != null; edge = edge.nextPredecessor) {
        EventState other = edge.from;
        if (other.phase == EventState.RETIRED || !edge.blocksEnd()) {
          continue;
        }
        if (other.waitsForHostWork || (!other.neverRan && Ordering.hasHostWork(other))) {
          state.waitsForHostWork = true;
          return;
        }
        if (!other.noHostWorkBefore && before.add(other)) {
          open.push(other);
        }
      }
    }
    for (EventState other : before) {
      other.noHostWorkBefore = true;
    }
    state.noHostWorkBefore = true;
    end(state);
  }

  synchronized void retire(EventState state) {
    end(state);
    state.phase = EventState.RETIRED;
    for (Dependency edge = state.firstFollower; edge != null; edge = edge.nextFollower) {
      if (edge.blocksEnd()) {
        edge.to.blockersOfEnd--;
      }
      reconsider(edge);
    }
    QueueState queue = state.queue;
    if (queue == null) {
      unsetEvents--;
    } else {
      queue.pending--;
      queue.newest = queue.newest == state ? null : queue.newest;
      queue.barrier = queue.barrier == state ? null : queue.barrier;
    }
    if (state.command != null) {
      ordering.forget(state.command);
    }
    remove(state);
    state.command = null;
    state.predecessors = null;
    state.firstFollower = null;
    state.lastFollower = null;
    state.whenSubmitted = null;
  }

  synchronized boolean isTakingSteps() {
    return dueOrTaken > 0;
  }

  boolean hasWorkDue() {
    return firstDue != null;
  }

  /**
   * Gives back the last event that this thread took, and takes the next that has a step due. If not
   * {@code mayCopyMuch}, it stops at one that would.
   */
  synchronized @Nullable EventState takeDue(@Nullable EventState last, boolean mayCopyMuch) {
    if (last != null) {
      giveBack(last);
    }
    for (EventState state = firstDue; state != null; state = firstDue) {
      Step step = stepFor(state);
      if (!mayCopyMuch
          && (step == Step.START || step == Step.FINISH)
          && state.command != null
          && state.command.copiesMuch()) {
        return null;
      }
      firstDue = state.nextDue;
      lastDue = state.nextDue == null ? null : lastDue;
      state.nextDue = null;
      state.step = step;
      if (step != null) {
        state.phase = step == Step.START ? EventState.STARTING : state.phase;
        return state;
      }
      state.isDue = false;
      dueOrTaken--;
    }
    return null;
  }

  synchronized void giveBack(EventState state) {
    state.isDue = false;
    dueOrTaken--;
    schedule(state);
  }

  /** Makes sure that the event's end is noticed without anyone asking. */
  synchronized void watch(EventState state) {
    state.wantsCallback = true;
    schedule(state);
  }

  boolean skipsAny() {
    return firstSkipping != null;
  }

  /**
   * Gives a callback to each command that has waited too long for a later one's. Returns whether
   * any still waits for one.
   */
  synchronized boolean watchOverdue() {
    WatchedRun run = firstSkipping;
    firstSkipping = null;
    while (run != null) {
      WatchedRun next = run.nextSkipping;
      run.nextSkipping = null;
      run.isListed = false;
      for (EventState state; (state = run.takeOverdue()) != null; ) {
        watchAlone(state);
      }
      listIfSkipping(run);
      run = next;
    }
    return skipsAny();
  }

  /** Returns false, without adding it, if the event has ended. */
  synchronized boolean listen(EventState state, Listener listener) {
    if (state.ended) {
      return false;
    }
    if (state.lastListener == null) {
      state.firstListener = listener;
    } else {
      state.lastListener.next = listener;
    }
    state.lastListener = listener;
    return true;
  }

  synchronized void stopListening(EventState state, Listener listener) {
    Listener before = null;
    for (Listener each = state.firstListener; each != null && !state.ended; each = each.next) {
      if (each == listener) {
        if (before == null) {
          state.firstListener = each.next;
        } else {
          before.next = each.next;
        }
        state.lastListener = each.next == null ? before : state.lastListener;
        return;
      }
      before = each;
    }
  }

  synchronized boolean isStillToFill(HostData host) {
    return ordering.isStillToFill(host);
  }

  synchronized boolean isInUse(HostData host) {
    return ordering.isInUse(host);
  }

  /** Returns those that have not retired, oldest first. */
  synchronized EventState[] pending() {
    EventState[] all = new EventState[size];
    int next = 0;
    for (EventState state = oldest; state != null; state = state.newer) {
      all[next++] = state;
    }
    return all;
  }

  /** Returns the oldest command that will end without the program's help, and has not. */
  synchronized @Nullable EventState oldestInDriver() {
    for (EventState state = oldest; state != null; state = state.newer) {
      if (state.queue != null && state.event != 0 && !state.ended) {
        return state;
      }
    }
    return null;
  }

  /** Returns an in-order queue's commands that the driver lacks and that have no placeholder. */
  synchronized Iterable<EventState> withoutPlace(QueueState queue) {
    ArrayDeque<EventState> found = new ArrayDeque<>();
    for (EventState state = queue.newest; state != null; state = state.older) {
      if (state.queue != queue) {
        continue;
      }
      if (state.keepsOrder || state.placeholder != null) {
        break;
      }
      found.push(state);
    }
    return found;
  }

  private void listIfSkipping(WatchedRun run) {
    if (run.skipsAny() && !run.isListed) {
      run.isListed = true;
      run.nextSkipping = firstSkipping;
      firstSkipping = run;
    }
  }

  private void watchAlone(EventState state) {
    state.sharesCallback = false;
    state.askedForCallback = false;
    schedule(state);
  }

  private void link(Dependency edge) {
    EventState from = edge.from;
    if (from.lastFollower == null) {
      from.firstFollower = edge;
    } else {
      from.lastFollower.nextFollower = edge;
    }
    from.lastFollower = edge;
    if (edge.blocksEnd()) {
      edge.to.blockersOfEnd++;
    }
    if (!edge.allowsStart()) {
      edge.blocksStart = true;
      edge.to.blockersOfStart++;
    }
    if (edge.needsEnd) {
      watch(from);
    }
  }

  private void letFollowersStart(EventState state) {
    state.keepsOrder = true;
    for (Dependency edge = state.firstFollower; edge != null; edge = edge.nextFollower) {
      reconsider(edge);
    }
  }

  private void reconsider(Dependency edge) {
    if (edge.blocksStart && edge.allowsStart()) {
      edge.blocksStart = false;
      edge.to.blockersOfStart--;
    }
    schedule(edge.to);
  }

  private void fail(EventState first, int code, @Nullable EventState origin) {
    if (first.failure != 0) {
      return;
    }
    first.failure = code;
    first.origin = origin;
    passOnFailure(first);
  }

  /** Without recursion, since chains may be long. */
  private void passOnFailure(EventState first) {
    EventState last = first;
    for (EventState state = first; state != null; ) {
      if (state.phase == EventState.HELD && state.kind == EventState.Kind.COMMAND) {
        neverRuns(state);
      }
      for (Dependency edge = state.firstFollower; edge != null; edge = edge.nextFollower) {
        EventState follower = edge.to;
        boolean passes =
            edge.reason == Reason.WAIT_LIST || (edge.reason == Reason.QUEUE && state.neverRan);
        if (passes && follower.failure == 0 && !follower.ended && !isCleanUp(follower)) {
          follower.failure = Status.WAIT_LIST_FAILED;
          follower.origin = first.origin();
          last.nextFailed = follower;
          last = follower;
        }
      }
      EventState next = state.nextFailed;
      state.nextFailed = null;
      state = next;
    }
  }

  static boolean isCleanUp(EventState state) {
    return state.command != null && state.command.isCleanUp();
  }

  /**
   * Later commands wait until it retires, unless the driver already has all that it follows, in its
   * own queue.
   */
  private void neverRuns(EventState state) {
    state.neverRan = true;
    state.phase = EventState.STOPPED;
    state.keepsOrder = state.blockersOfStart == 0 && state.firstFollower == null;
    for (Dependency edge = state.predecessors; edge != null; edge = edge.nextPredecessor) {
      state.keepsOrder &= !edge.needsEvent || edge.from.phase == EventState.RETIRED;
    }
    watchPredecessors(state);
    schedule(state);
  }

  /** No callback of the driver's would lead to them through this one. */
  private void watchPredecessors(EventState state) {
    for (Dependency edge = state.predecessors; edge != null; edge = edge.nextPredecessor) {
      if (edge.blocksEnd()) {
        watch(edge.from);
      }
    }
  }

  private void end(EventState state) {
    if (!state.ended) {
      if (state.failure != 0 && state.queue != null) {
        state.queue.failures.add(state);
      }
      state.ended = true;
      schedule(state);
    }
  }

  private void schedule(EventState state) {
    if (!state.isDue && stepFor(state) != null) {
      state.isDue = true;
      dueOrTaken++;
      if (lastDue == null) {
        firstDue = state;
      } else {
        lastDue.nextDue = state;
      }
      lastDue = state;
    }
  }

  private static @Nullable Step stepFor(EventState state) {
    if (state.ended && state.firstListener != null) {
      return Step.TELL_LISTENERS;
    }
    return switch (state.phase) {
      case EventState.HELD ->
          state.kind == EventState.Kind.COMMAND && state.blockersOfStart == 0 ? Step.START : null;
      case EventState.SUBMITTED ->
          state.wantsCallback && !state.askedForCallback ? Step.WATCH : null;
      case EventState.STOPPED ->
          state.blockersOfEnd == 0
              ? Step.FINISH
              : state.neverRan && !state.ended && !state.waitsForHostWork ? Step.END_EARLY : null;
      default -> null;
    };
  }

  private void append(EventState state) {
    state.place = retired + size;
    state.older = newest;
    if (newest == null) {
      oldest = state;
    } else {
      newest.newer = state;
    }
    newest = state;
    size++;
  }

  private void remove(EventState state) {
    if (state.older == null) {
      oldest = state.newer;
    } else {
      state.older.newer = state.newer;
    }
    if (state.newer == null) {
      newest = state.older;
    } else {
      state.newer.older = state.older;
    }
    state.older = null;
    state.newer = null;
    size--;
    retired++;
  }
}
