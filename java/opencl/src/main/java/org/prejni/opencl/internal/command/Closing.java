package org.prejni.opencl.internal.command;

import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.prejni.opencl.internal.driver.Handle;
import org.prejni.opencl.internal.driver.Status;
import org.prejni.opencl.internal.memory.HostUse;

/** Brings a context's work to its end, so that the context can be released. */
public final class Closing {
  /** How long wrapped events and callbacks, which may never end, get to show progress. */
  private static final long STALL_NANOS = TimeUnit.SECONDS.toNanos(10);

  /** How long callbacks and other threads may keep adding commands. */
  private static final long FOLLOW_UP_NANOS = TimeUnit.SECONDS.toNanos(5);

  private static final long LONGEST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

  private final Engine engine;
  private final CommandGraph graph;
  private final BooleanSupplier isBuilding;
  private final long deadline;

  /** Why it stopped waiting. */
  private @Nullable String obstacle;

  public Closing(Engine engine, BooleanSupplier isBuilding, long nanos) {
    this.engine = engine;
    this.graph = engine.graph;
    this.isBuilding = isBuilding;
    this.deadline = System.nanoTime() + nanos;
  }

  /** Fails the user events, which nobody may set any more, and ends the mappings. Never waits. */
  public static void begin(Engine engine) {
    engine.staging.close();
    failUserEvents(engine);
    engine.mappings.forEach(Handle::close);
    // Nobody is left to ask about the rest, whose events have to be released.
    for (EventState state : engine.graph.pending()) {
      if (state.kind == EventState.Kind.WRAPPED && !state.wantsCallback) {
        engine.graph.stopped(state, Status.INVALID_CONTEXT);
      }
      engine.graph.watch(state);
    }
    engine.completion.advance();
  }

  /** Waits for commands, builds and callbacks. Returns why it gave up, or null. */
  public @Nullable String awaitWork() {
    failUserEvents(engine);
    awaitQuiet();
    engine.mappings.forEach(Handle::close);
    awaitQuiet();
    return obstacle;
  }

  /** Fails whatever is left: all commands after an obstacle, and else only wrapped events. */
  public void abandon(RuntimeException why) {
    for (EventState state : graph.pending()) {
      if (obstacle != null || state.kind == EventState.Kind.WRAPPED) {
        Command command = state.command;
        for (HostUse use : command == null ? Command.NO_HOST_DATA : command.hostData) {
          use.dropResult();
        }
        graph.abandon(state, why);
      }
    }
    engine.completion.advance();
  }

  /** Gives the callbacks that the last steps have set off a moment. */
  public void awaitLastCallbacks() {
    long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(1);
    Callbacks.countAsClosing(1);
    try {
      while (!engine.callbacks.isIdle()
          && end - System.nanoTime() > 0
          && !Thread.currentThread().isInterrupted()) {
        LockSupport.parkNanos(LONGEST_PAUSE_NANOS / 100);
      }
    } finally {
      Callbacks.countAsClosing(-1);
    }
  }

  private static void failUserEvents(Engine engine) {
    for (EventState state : engine.graph.pending()) {
      if (state.kind == EventState.Kind.USER && !engine.completion.update(state)) {
        engine.graph.stopped(state, Status.INVALID_CONTEXT);
      }
    }
    engine.completion.advance();
  }

  private void awaitQuiet() {
    if (obstacle != null || isQuiet()) {
      return;
    }
    Callbacks.countAsClosing(1);
    try {
      CallbackPool.runWithSpare(() -> obstacle = pollUntilQuiet());
    } finally {
      Callbacks.countAsClosing(-1);
    }
  }

  private @Nullable String pollUntilQuiet() {
    EventState[] first = graph.pending();
    int firstEnded = 0;
    long followUpsSince = System.nanoTime();
    long progressAt = followUpsSince;
    long progress = -1;
    for (long pause = 50_000; !isQuiet(); pause = Math.min(2 * pause, LONGEST_PAUSE_NANOS)) {
      long now = System.nanoTime();
      while (firstEnded < first.length && !isAwaited(first[firstEnded])) {
        firstEnded++;
      }
      if (firstEnded < first.length) {
        followUpsSince = now;
      } else if (now - followUpsSince > FOLLOW_UP_NANOS) {
        engine.refusesCommands = true;
      }
      long done;
      boolean isWorking = isBuilding.getAsBoolean();
      synchronized (graph) {
        done = graph.retired + engine.callbacks.finished();
        isWorking |= graph.commandsInDriver > 0;
      }
      if (isWorking || done != progress) {
        progress = done;
        progressAt = now;
      }
      if (Thread.currentThread().isInterrupted()) {
        return "the thread was interrupted";
      } else if (deadline - now <= 0) {
        return "its time ran out";
      } else if (now - progressAt > STALL_NANOS) {
        return "a wrapped event or a callback did not end in ten seconds";
      }
      LockSupport.parkNanos(pause);
    }
    return null;
  }

  private boolean isQuiet() {
    engine.completion.poll();
    // A callback may add a command, and a command's end may add a callback.
    return engine.callbacks.isIdle()
        && Arrays.stream(graph.pending()).noneMatch(Closing::isAwaited)
        && !graph.isTakingSteps()
        && !isBuilding.getAsBoolean()
        && engine.callbacks.isIdle();
  }

  /** Nothing is lost with a wrapped event that nothing follows or listens to. */
  private static boolean isAwaited(EventState state) {
    return !state.ended && (state.kind != EventState.Kind.WRAPPED || state.wantsCallback);
  }
}
