package org.prejni.opencl.internal.command;

import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.prejni.opencl.internal.driver.Scope;
import org.prejni.opencl.internal.memory.HostData;
import org.prejni.opencl.internal.memory.HostUse;
import org.prejni.opencl.internal.memory.Staging;

/**
 * Runs a context's commands, in the order that OpenCL and the rule for host data ask for. A command
 * goes to the driver only once all that it follows is certain to end; until then it is held here.
 */
public final class Engine {
  /** The wait of a producer for one command, after which it stages more all the same. */
  private static final long PRODUCER_WAIT_NANOS = TimeUnit.SECONDS.toNanos(1);

  /** The pause while another thread takes a step that a caller needs. */
  private static final long STEP_WAIT_NANOS = 50_000;

  public final Events events;
  public final Callbacks callbacks;
  public final Staging staging;

  final CommandGraph graph = new CommandGraph();
  final Submitter submitter;
  final Completion completion;
  final EventWaiter waiter;

  /** Open mappings, which closing has to end while their queues still work. */
  final Set<MappedRange> mappings = ConcurrentHashMap.newKeySet();

  /** Set while closing, if the program keeps adding commands. */
  volatile boolean refusesCommands;

  public Engine(Scope scope, Callbacks callbacks, Staging staging) {
    this.staging = staging;
    this.callbacks = callbacks;
    submitter = new Submitter(scope.driver, graph);
    completion = new Completion(scope.driver, graph, submitter, staging);
    waiter = new EventWaiter(graph, completion);
    events = new Events(scope, callbacks, graph, completion, waiter);
  }

  /**
   * Enqueues a command, and takes it over even if this throws. If the caller {@code awaits} it, its
   * end needs no callback.
   */
  public EventState submit(QueueState queue, EventState[] waits, Command command, boolean awaits) {
    prepare(queue, waits, command);
    boolean wantsWatching = !awaits && command.holdsUntilEnd();
    try {
      EventState state = submitter.submit(queue, waits, command, awaits);
      if (wantsWatching) {
        graph.watch(state);
      }
      return state;
    } finally {
      completion.advance();
    }
  }

  /**
   * Runs a command and waits for it. After an interrupt it runs on, but fills no array. Returns the
   * command if it failed, else the oldest failure on the queue that nobody has seen, or null.
   */
  public @Nullable EventState run(QueueState queue, EventState[] waits, Command command)
      throws InterruptedException {
    EventState state = submit(queue, waits, command, true);
    try {
      return await(state, queue);
    } catch (InterruptedException | Error e) {
      for (HostUse use : command.hostData) {
        use.dropResult();
      }
      graph.watch(state);
      completion.advance();
      throw e;
    }
  }

  /** Waits for a command of this queue, and returns as {@link #run} does. */
  public @Nullable EventState await(EventState state, QueueState queue)
      throws InterruptedException {
    events.await(state, EventWaiter.FOREVER);
    return state.failure != 0 ? state : takeUnseenFailure(queue);
  }

  public boolean isStillToFill(HostData host) {
    return graph.isStillToFill(host);
  }

  /** Waits until no command is still to fill the data. Throws if that is up to the program. */
  public void awaitFilled(HostData host) throws InterruptedException {
    while (true) {
      EventState oldest;
      synchronized (graph) {
        if (!graph.isStillToFill(host)) {
          return;
        }
        oldest = graph.oldestInDriver();
        if (oldest == null && !graph.isTakingSteps() && graph.unsetEvents > 0) {
          throw new IllegalStateException(
              "the host data is still to be filled by a command that waits for an event; wait for"
                  + " that command first, or write the data with a queue");
        }
      }
      if (oldest == null) {
        completion.advance();
        LockSupport.parkNanos(STEP_WAIT_NANOS);
      } else {
        waiter.await(oldest, EventWaiter.FOREVER);
      }
    }
  }

  /** Tells whether {@link MappedRange#transfer} would keep the rule for this data. */
  public boolean mayCopyByMapping(HostData host) {
    return host.isOnHeap() && !graph.isInUse(host);
  }

  public @Nullable EventState takeUnseenFailure(QueueState queue) {
    synchronized (graph) {
      return queue.failures.take();
    }
  }

  /** Waits for the commands that the queue has now. Returns whether they ended in time. */
  public boolean finish(QueueState queue, long nanos) throws InterruptedException {
    long deadline = System.nanoTime() + nanos;
    EventState[] pending = graph.pending();
    // Newest first: in order, that is usually the only one to wait for.
    for (int i = pending.length - 1; i >= 0; i--) {
      EventState state = pending[i];
      if (state.queue == queue
          && !state.ended
          && !waiter.await(state, deadline - System.nanoTime())) {
        return false;
      }
    }
    return true;
  }

  /** From now on, other libraries may enqueue on the queue. */
  public void share(QueueState queue) {
    queue.acquire();
    try {
      submitter.share(queue);
    } finally {
      queue.release();
    }
    completion.advance();
  }

  /** Tells whether the driver has none of the context's commands, and none is held. */
  public boolean isIdle() {
    completion.poll();
    return Arrays.stream(graph.pending()).allMatch(state -> state.queue == null);
  }

  /** Holds what the command uses, and copies its arrays unless a command is still to fill them. */
  void prepare(QueueState queue, EventState[] waits, Command command) {
    try {
      if (command.isCleanUp()) {
        command.untilEnqueued.addAgain(queue);
      } else if (refusesCommands) {
        throw new IllegalStateException("the context is closed");
      } else {
        command.untilEnqueued.add(queue);
      }
      completion.sweepIfDue();
      // One may have failed on the device, and a driver may hang on a command behind it.
      for (EventState wait : waits) {
        completion.ask(wait);
      }
      if (command.hostData.length > 0) {
        makeRoom(command.stagedBytes());
        for (HostUse use : command.hostData) {
          use.prepare(staging, Callbacks.inlineDepth() == 0);
          if (use.isRead() && !use.isInPlace() && !graph.isStillToFill(use.host())) {
            use.copyIn();
          }
        }
      }
      command.prepare();
    } catch (RuntimeException | Error e) {
      command.release();
      throw e;
    }
  }

  /** Slows a producer down to the device's pace, but never waits for the program itself. */
  private void makeRoom(long bytes) {
    while (staging.isOverBudget(bytes) && Callbacks.inlineDepth() == 0) {
      EventState oldest = graph.oldestInDriver();
      try {
        if (oldest == null
            || (!waiter.await(oldest, PRODUCER_WAIT_NANOS) && !staging.isOverLimit(bytes))) {
          return;
        }
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        return;
      }
    }
  }
}
