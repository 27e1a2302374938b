package org.prejni.opencl.internal.command;

import java.util.ArrayDeque;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.prejni.dispatch.Callback;
import org.prejni.opencl.internal.driver.Cl;
import org.prejni.opencl.internal.driver.Daemons;
import org.prejni.opencl.internal.driver.Driver;
import org.prejni.opencl.internal.driver.Native;
import org.prejni.opencl.internal.driver.Status;
import org.prejni.opencl.internal.driver.Trampoline;
import org.prejni.opencl.internal.memory.HostUse;
import org.prejni.opencl.internal.memory.Staging;

/**
 * The one place that decides that a command has ended. The driver's callbacks, the poller and
 * waiting threads only make it look: it asks the driver, and takes the steps that are then due, in
 * the graph's order. So nothing depends on a driver calling back once, truly, or at all.
 */
final class Completion extends Poller.Client {
  private static final int FEWEST_TO_SWEEP = 64;
  private static final int PROFILING_QUEUED = 0x1280;

  /** A thread that contexts share leaves the rest of a long run of steps to a worker. */
  private static final int MOST_SHARED_STARTS = 256;

  /** Inline callbacks may set off further steps, and so further inline callbacks. */
  private static final int DEEPEST_NESTING = 8;

  /** After this long with no answer, a command has failed with the query's error. */
  private static final long UNANSWERED_NANOS = TimeUnit.SECONDS.toNanos(10);

  /** Such commands, whose memory the driver may use for ever. */
  private static final Queue<Command> LOST = new ConcurrentLinkedQueue<>();

  private static final Executor WORKERS =
      Daemons.newPool("prejni-opencl-copies", Integer.MAX_VALUE);

  private final Driver driver;
  private final CommandGraph graph;
  private final Submitter submitter;
  private final AtomicBoolean hasWorker = new AtomicBoolean();
  private final Runnable work = this::work;

  /** Keeps a long command from delaying the news of short ones that share a later callback. */
  private final Poller.Client overdue =
      new Poller.Client(WatchedRun.OVERDUE_MILLIS) {
        @Override
        boolean poll() {
          boolean skipsAny = graph.watchOverdue();
          takeSteps(false);
          return skipsAny;
        }
      };

  /** Frees staging memory that no command has used for a second or two. */
  private final Poller.Client trimmer;

  /** A hint, so threads may race for it. */
  private int sweepAt = FEWEST_TO_SWEEP;

  Completion(Driver driver, CommandGraph graph, Submitter submitter, Staging staging) {
    this.driver = driver;
    this.graph = graph;
    this.submitter = submitter;
    trimmer =
        new Poller.Client(1000) {
          @Override
          boolean poll() {
            return staging.trim();
          }
        };
  }

  /** Starts the command if the driver has not, and tells whether it has ended. */
  boolean update(EventState state) {
    if (!state.ended) {
      flush(state);
      ask(state);
      advance();
    }
    return state.ended;
  }

  /** Takes the steps that are due, on a thread of the program's. */
  void advance() {
    if (graph.hasWorkDue()) {
      try {
        int depth = Callbacks.inlineDepth();
        if (depth < DEEPEST_NESTING) {
          takeSteps(depth == 0);
        } else {
          startWorker();
        }
      } catch (VirtualMachineError e) {
        Poller.add(this);
      }
    }
  }

  /** Keeps memory flat when nobody waits. Each command pays for two queries at most. */
  void sweepIfDue() {
    if (graph.size >= sweepAt) {
      sweepAt = Integer.MAX_VALUE;
      try {
        askAll();
        advance();
      } finally {
        sweepAt = Math.max(FEWEST_TO_SWEEP, 2 * graph.size);
      }
    } else if (sweepAt > FEWEST_TO_SWEEP && graph.size < sweepAt / 4) {
      sweepAt = Math.max(FEWEST_TO_SWEEP, 2 * graph.size);
    }
  }

  /** Stands in for callbacks that a driver loses, and for steps that ran out of memory. */
  @Override
  boolean poll() {
    boolean watching = askAll();
    takeSteps(false);
    return watching || graph.hasWorkDue();
  }

  /**
   * Has the driver call back at the event's end, now or once it has the command. In order, commands
   * may share a callback. Returns the driver's error code; after an error, polling notices the end.
   */
  int watch(EventState state, boolean inline) {
    return watch(state, inline, true);
  }

  /** Like {@link #watch}, for a thread that sleeps until then. */
  void watchAlone(EventState state) {
    watch(state, true, false);
  }

  private int watch(EventState state, boolean inline, boolean mayShare) {
    // A wrapped event takes a call that no driver allows in a callback.
    boolean onDriversThread =
        (inline ? driver.allowsCallsInCallbacks() : driver.allowsReleasesInCallbacks())
            && state.kind != EventState.Kind.WRAPPED;
    QueueState queue = state.queue;
    long token = 0;
    synchronized (graph) {
      state.wantsCallback = true;
      state.wantsInlineCallback |= inline;
      if (state.phase != EventState.SUBMITTED) {
        return 0;
      }
      if (state.inlineToken != 0 || (!onDriversThread && state.queuedToken != 0)) {
        state.askedForCallback = true;
        return 0;
      }
      if (!state.joinedRun && mayShare && queue != null && queue.inOrder) {
        state.joinedRun = true;
        state.sharesCallback = queue.watched.add(state);
      }
      if (!mayShare || !state.sharesCallback) {
        token = newToken(state, onDriversThread);
      }
      state.askedForCallback = true;
    }
    Poller.add(this);
    if (token == 0) {
      flush(state);
      return 0;
    }
    state.registrar = Thread.currentThread();
    int code;
    try {
      code = register(state, false, Status.COMPLETE, token);
    } finally {
      state.registrar = null;
    }
    if (code != 0) {
      synchronized (graph) {
        state.inlineToken = state.inlineToken == token ? 0 : state.inlineToken;
        state.queuedToken = state.queuedToken == token ? 0 : state.queuedToken;
      }
      Native.DISPATCHER.cancel(token);
    }
    flush(state);
    if (driver.dropsLateCallbacks()) {
      ask(state);
    }
    return code;
  }

  private long newToken(EventState state, boolean onDriversThread) {
    Callback wake = (status, b, c) -> calledBack(state, (int) status);
    if (onDriversThread) {
      state.inlineToken = Native.DISPATCHER.inlineOnce(wake);
      return state.inlineToken;
    }
    state.queuedToken = Native.DISPATCHER.queuedOnce(wake);
    return state.queuedToken;
  }

  /** Registers a token with the event, or with its kernel's, unless it has retired. */
  int register(EventState state, boolean ofKernel, int stage, long token) {
    if (state.event == 0 || !state.tryAcquire()) {
      return 0;
    }
    try {
      long event = ofKernel ? state.timedEvent : state.event;
      return driver.has(Cl.clSetEventCallback)
          ? driver.callUnchecked(
              Cl.clSetEventCallback, event, stage, Trampoline.EVENT.address, token)
          : Status.INVALID_OPERATION;
    } finally {
      state.release();
    }
  }

  private long calledBack(EventState state, int status) {
    // The binding's own commands are never behind a failure that only the callback would show.
    if (status < 0 && state.kind == EventState.Kind.WRAPPED) {
      graph.stopped(state, status);
    }
    if (!state.hasWaiter) {
      ask(state);
      // A registrar takes the steps afterwards. Here, one command's would nest in another's.
      if (state.registrar != Thread.currentThread()) {
        takeSteps(false);
      }
    }
    return 0;
  }

  private static void flush(EventState state) {
    if (state.queue != null) {
      state.queue.flushIfNeeded();
    }
  }

  /** Asks about all that may have stopped. Returns whether any that is left is watched. */
  private boolean askAll() {
    boolean watching = false;
    QueueState busy = null;
    for (EventState state : graph.pending()) {
      // In order, nothing stops before a command that is still under way.
      if (state.phase == EventState.SUBMITTED && (state.queue == null || state.queue != busy)) {
        flush(state);
        if (!ask(state) && state.queue != null && state.queue.inOrder) {
          busy = state.queue;
        }
      }
      watching |= state.wantsCallback && state.event != 0;
    }
    return watching;
  }

  /**
   * Asks about the event and, if it has stopped, about all that the driver ran before it. Returns
   * true if this call found that the driver is done with it.
   */
  boolean ask(EventState first) {
    Dependency edge = first.predecessors;
    if (!askOne(first)) {
      return false;
    }
    ArrayDeque<Dependency> more = null;
    while (edge != null) {
      EventState earlier = edge.from;
      Dependency next = edge.nextPredecessor;
      Dependency deeper = earlier.predecessors;
      if (!askOne(earlier)) {
        // Nothing else would lead to it now, since its follower is not asked again.
        if (earlier.phase == EventState.SUBMITTED) {
          graph.watch(earlier);
        }
      } else if (deeper != null) {
        if (next != null) {
          more = more == null ? new ArrayDeque<>() : more;
          more.push(next);
        }
        next = deeper;
      }
      edge = next == null && more != null ? more.poll() : next;
    }
    return true;
  }

  /** Returns true if this call found that the driver is done with it. */
  private boolean askOne(EventState state) {
    if (state.phase != EventState.SUBMITTED || !state.tryAcquire()) {
      return false;
    }
    try {
      long answer = driver.eventStatus(state.event);
      if (answer == (int) answer && answer <= 0 && state.timedEvent != state.event) {
        long kernel = driver.eventStatus(state.timedEvent);
        answer = kernel == Status.COMPLETE ? answer : kernel;
      }
      int status = (int) answer;
      if (answer != status) {
        return giveUpIfDue(state, status);
      }
      if (status == Status.COMPLETE && state.kind == EventState.Kind.WRAPPED) {
        status = Callbacks.inlineDepth() > 0 ? Status.RUNNING : confirm(state.event);
      }
      state.unansweredSince = 0;
      state.progress = status;
      return status <= Status.COMPLETE && graph.stopped(state, status);
    } finally {
      state.release();
    }
  }

  /** Behind a failure, Intel's query says that a command is complete, but a wait does not. */
  private int confirm(long event) {
    int code = (int) driver.invoke(Cl.clWaitForEvents, 1, new long[] {event});
    return code == Status.WAIT_LIST_FAILED ? code : Status.COMPLETE;
  }

  /** A query that fails says nothing of the command, which may still use its memory. */
  private boolean giveUpIfDue(EventState state, int error) {
    long now = System.nanoTime();
    long since = state.unansweredSince;
    if (since == 0 || error == Status.OUT_OF_HOST_MEMORY) {
      state.unansweredSince = now;
      return false;
    }
    Command command = state.command;
    if (now - since < UNANSWERED_NANOS) {
      return false;
    }
    if (command != null) {
      LOST.add(command);
      command.isLost = true;
    }
    return graph.stopped(state, error);
  }

  private void takeSteps(boolean mayTakeLong) {
    int starts = 0;
    EventState state = graph.hasWorkDue() ? graph.takeDue(null, mayTakeLong) : null;
    while (state != null) {
      try {
        takeStep(state);
      } catch (VirtualMachineError e) {
        // Every step can be taken again, and memory or stack may be there by then.
        graph.giveBack(state);
        Poller.add(this);
        return;
      }
      if (!mayTakeLong && state.step == CommandGraph.Step.START && ++starts > MOST_SHARED_STARTS) {
        graph.giveBack(state);
        break;
      }
      state = graph.takeDue(state, mayTakeLong);
    }
    if (!mayTakeLong && graph.hasWorkDue()) {
      startWorker();
    }
  }

  private void takeStep(EventState state) {
    CommandGraph.Step step = state.step;
    if (step == CommandGraph.Step.START) {
      submitter.start(state);
    } else if (step == CommandGraph.Step.WATCH) {
      watch(state, state.wantsInlineCallback);
      if (graph.skipsAny()) {
        Poller.add(overdue);
      }
    } else if (step == CommandGraph.Step.END_EARLY) {
      Objects.requireNonNull(state.command).release();
      graph.endEarly(state);
    } else if (step == CommandGraph.Step.FINISH) {
      finish(state);
    }
    // Nothing adds a listener after the end.
    for (Listener listener; state.ended && (listener = state.firstListener) != null; ) {
      listener.eventEnded();
      state.firstListener = listener.next;
      state.lastListener = null;
    }
  }

  private void finish(EventState state) {
    Command command = state.command;
    if (state.failure == 0 && state.event != 0) {
      if (state.queue == null ? state.kind == EventState.Kind.WRAPPED : state.queue.profiling) {
        readTimestamps(state);
      }
    }
    if (command != null) {
      if (state.failure == 0) {
        copyResults(state, command);
      }
      if (!command.isLost) {
        command.release();
      }
      if (command.hostData.length > 0) {
        Poller.add(trimmer);
      }
    }
    graph.retire(state);
    // Nothing makes a token for an event that has stopped.
    cancel(state.inlineToken);
    cancel(state.queuedToken);
    state.close();
  }

  private void copyResults(EventState state, Command command) {
    try {
      Throwable thrown = command.completed();
      if (thrown != null) {
        graph.threw(state, thrown, false);
        return;
      }
      for (HostUse use : command.hostData) {
        use.copyOut();
      }
    } catch (RuntimeException e) {
      graph.threw(state, e, false);
    }
  }

  private void readTimestamps(EventState state) {
    long[] all = new long[4];
    long[] one = {0};
    for (int i = 0; i < all.length; i++) {
      int code =
          (int)
              driver.invoke(
                  Cl.clGetEventProfilingInfo,
                  state.timedEvent,
                  PROFILING_QUEUED + i,
                  Long.BYTES,
                  one,
                  null);
      if (code != 0) {
        state.whyNoTimestamps = code;
        return;
      }
      all[i] = one[0];
    }
    state.timestamps = all;
  }

  private void startWorker() {
    if (hasWorker.compareAndSet(false, true)) {
      try {
        WORKERS.execute(work);
      } catch (OutOfMemoryError e) {
        hasWorker.set(false);
        Poller.add(this);
      }
    }
  }

  private void work() {
    try {
      takeSteps(true);
    } finally {
      hasWorker.set(false);
    }
    // For what fell due while other threads still counted on this one.
    takeSteps(true);
  }

  private static void cancel(long token) {
    if (token != 0) {
      Native.DISPATCHER.cancel(token);
    }
  }
}
