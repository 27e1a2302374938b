package org.prejni.opencl.internal.command;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * A future, and its dependent stages, that an inline callback cannot wait for. A thread that waits
 * for an event's future helps to complete it.
 */
public final class CheckedFuture<T> extends CompletableFuture<T> {
  /** What completes the first stage. */
  interface Source {
    /** May wait for it and complete the first stage, unless the time runs out or this is done. */
    void help(CompletableFuture<?> stage, long nanos) throws InterruptedException;
  }

  private @Nullable Source source;

  void setSource(Source source) {
    this.source = source;
  }

  @Override
  public <U> CompletableFuture<U> newIncompleteFuture() {
    CheckedFuture<U> stage = new CheckedFuture<>();
    stage.source = source;
    return stage;
  }

  @Override
  public T join() {
    boolean interrupted = false;
    while (true) {
      try {
        prepareToWait(EventWaiter.FOREVER);
        break;
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
    return super.join();
  }

  @Override
  public T get() throws InterruptedException, ExecutionException {
    prepareToWait(EventWaiter.FOREVER);
    return super.get();
  }

  @Override
  public T get(long timeout, TimeUnit unit)
      throws InterruptedException, ExecutionException, TimeoutException {
    long nanos = Math.max(0, unit.toNanos(timeout));
    long start = System.nanoTime();
    prepareToWait(nanos);
    return super.get(nanos - (System.nanoTime() - start), TimeUnit.NANOSECONDS);
  }

  private void prepareToWait(long nanos) throws InterruptedException {
    if (!isDone()) {
      Callbacks.checkMayBlock("waiting for a future");
      if (source != null) {
        source.help(this, nanos);
      }
    }
  }
}
