package org.prejni.opencl;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** A future, and its dependent stages, that an inline callback cannot wait for. */
final class CheckedFuture<T> extends CompletableFuture<T> {
  @Override
  public <U> CompletableFuture<U> newIncompleteFuture() {
    return new CheckedFuture<>();
  }

  @Override
  public T join() {
    check();
    return super.join();
  }

  @Override
  public T get() throws InterruptedException, ExecutionException {
    check();
    return super.get();
  }

  @Override
  public T get(long timeout, TimeUnit unit)
      throws InterruptedException, ExecutionException, TimeoutException {
    check();
    return super.get(timeout, unit);
  }

  private void check() {
    if (!isDone()) {
      Callbacks.checkMayBlock("waiting for a future");
    }
  }
}
