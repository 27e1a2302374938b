package org.prejni.opencl.internal.command;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.prejni.opencl.internal.driver.Cl;
import org.prejni.opencl.internal.driver.Native;

/**
 * Waits for an event in Java, not in the driver, so that the wait can be timed and interrupted and
 * frees a virtual thread's carrier. Two short steps come first, which are cheaper than a callback
 * into Java: the thread asks again for a moment, since being woken takes longer than a short
 * command, and then sleeps on a futex that the driver's callback wakes.
 */
final class EventWaiter {
  static final long FOREVER = Long.MAX_VALUE;

  /** A query takes the event's lock, which the driver needs too. */
  private static final long NANOS_BETWEEN_QUERIES = 500;

  private static final int FUTEX_NANOS = 20_000_000;
  private static final @Nullable MethodHandle IS_VIRTUAL = findIsVirtual();

  private final CommandGraph graph;
  private final Completion completion;

  EventWaiter(CommandGraph graph, Completion completion) {
    this.graph = graph;
    this.completion = completion;
  }

  /** Returns whether it ended in time. */
  boolean await(EventState state, long nanos) throws InterruptedException {
    return await(state, nanos, null);
  }

  /** Also returns once {@code instead} is done. */
  boolean await(EventState state, long nanos, @Nullable CompletableFuture<?> instead)
      throws InterruptedException {
    long deadline = System.nanoTime() + nanos;
    if (awaitBriefly(state, nanos)) {
      return true;
    }
    Sleep sleep = new Sleep(state, deadline, instead);
    if (instead != null) {
      var unused = instead.whenComplete((value, thrown) -> sleep.eventEnded());
    }
    if (graph.listen(state, sleep)) {
      try {
        completion.watchAlone(state);
        completion.advance();
        CallbackPool.block(sleep);
      } finally {
        graph.stopListening(state, sleep);
      }
    }
    return state.ended;
  }

  /** Takes only the two short steps. Returns whether it has ended. */
  boolean awaitBriefly(EventState state, long nanos) {
    if (completion.update(state)) {
      return true;
    }
    QueueState queue = state.queue;
    if (nanos <= 0 || queue == null || state.phase != EventState.SUBMITTED) {
      return false;
    }
    state.hasWaiter = true;
    try {
      long start = System.nanoTime();
      if (!spin(state, queue.backoff) && sleepOnFutex(state, nanos - SpinBackoff.SPIN_NANOS)) {
        queue.backoff.slept(System.nanoTime() - start);
      }
    } finally {
      // Before the next query: a callback that came until now has left the work to this thread.
      state.hasWaiter = false;
    }
    return completion.update(state);
  }

  void awaitUninterruptibly(EventState state) {
    boolean interrupted = false;
    try {
      while (!state.ended) {
        try {
          await(state, FOREVER);
        } catch (InterruptedException e) {
          interrupted = true;
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private boolean spin(EventState state, SpinBackoff backoff) {
    if (!backoff.shouldSpin()) {
      return false;
    }
    long start = System.nanoTime();
    for (long asked = start; asked - start < SpinBackoff.SPIN_NANOS; ) {
      Thread.onSpinWait();
      long now = System.nanoTime();
      if (now - asked >= NANOS_BETWEEN_QUERIES) {
        asked = now;
        if (completion.update(state)) {
          backoff.paidOff();
          return true;
        }
      }
    }
    backoff.missed();
    return false;
  }

  /** Returns false if this thread must not. */
  private boolean sleepOnFutex(EventState state, long nanos) {
    Thread thread = Thread.currentThread();
    if (nanos < FUTEX_NANOS
        || thread.isInterrupted()
        || lendsItsThread(thread)
        || !state.driver.has(Cl.clSetEventCallback)
        || state.driver.dropsLateCallbacks()) {
      return false;
    }
    if (state.phase == EventState.SUBMITTED && state.tryAcquire()) {
      try {
        Native.sleepUntilEnd(Cl.clSetEventCallback.address, state.event, FUTEX_NANOS);
      } finally {
        state.release();
      }
    }
    return true;
  }

  /** Only a wait in Java frees a virtual thread's carrier, or makes a pool add a thread. */
  private static boolean lendsItsThread(Thread thread) {
    try {
      return thread instanceof ForkJoinWorkerThread
          || (IS_VIRTUAL != null && (boolean) IS_VIRTUAL.invokeExact(thread));
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable e) {
      throw new LinkageError("Thread.isVirtual threw", e);
    }
  }

  /** Null before JDK 19. */
  private static @Nullable MethodHandle findIsVirtual() {
    try {
      return MethodHandles.publicLookup()
          .findVirtual(Thread.class, "isVirtual", MethodType.methodType(boolean.class));
    } catch (ReflectiveOperationException e) {
      return null;
    }
  }

  private final class Sleep extends Listener implements CallbackPool.Wait {
    private final Thread thread = Thread.currentThread();
    private final EventState state;
    private final long deadline;
    private final @Nullable CompletableFuture<?> instead;

    Sleep(EventState state, long deadline, @Nullable CompletableFuture<?> instead) {
      this.state = state;
      this.deadline = deadline;
      this.instead = instead;
    }

    @Override
    void eventEnded() {
      LockSupport.unpark(thread);
    }

    @Override
    public boolean isOver() {
      return state.ended
          || deadline - System.nanoTime() <= 0
          || (instead != null && instead.isDone());
    }

    @Override
    public void sleep(long nanos) throws InterruptedException {
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      LockSupport.parkNanos(state, Math.min(nanos, deadline - System.nanoTime()));
    }

    @Override
    public boolean mayNeedACallback() {
      synchronized (graph) {
        return graph.unsetEvents > 0 && (state.queue == null || state.event == 0);
      }
    }
  }
}
