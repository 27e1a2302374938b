package org.prejni.opencl.internal.driver;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** A context's native handle and the handles of its children, which are freed before it. */
public final class Scope extends Handle {
  public final Driver driver;
  private final Runnable afterRelease;
  private final AtomicInteger generation = new AtomicInteger();
  private final Set<Handle> children = ConcurrentHashMap.newKeySet();

  /**
   * OpenCL leaves it undefined to release anything but an event while a command waits for a user
   * event that is not set. Guarded by itself, as is the count.
   */
  private final Queue<Runnable> putOff = new ArrayDeque<>();

  private int unsetUserEvents;

  public Scope(Driver driver, long raw, Runnable afterRelease) {
    super("context", raw);
    this.driver = driver;
    this.afterRelease = afterRelease;
  }

  public Handle adopt(String kind, long child, Cl release) {
    return adopt(kind, child, unused -> driver.callIgnoringError(release, child, 0));
  }

  /** The caller is a user of this handle. */
  public Handle adopt(String kind, long child, LongConsumer free) {
    return add(newChild(kind, child, free));
  }

  /** Adopts a buffer, as {@link #adoptInUse(String, long, LongConsumer)} does. */
  public Handle adoptInUse(long buffer) {
    return adoptInUse(
        "buffer", buffer, raw -> driver.callIgnoringError(Cl.clReleaseMemObject, raw, 0));
  }

  /** Returns the child already acquired, so that it is valid even if this handle is closed. */
  public Handle adoptInUse(String kind, long raw, LongConsumer free) {
    Handle child = newChild(kind, raw, free);
    child.acquire();
    return add(child);
  }

  /** Adopts a sub-buffer, which holds its parent open. The caller is a user of the parent. */
  public Handle adoptPart(long part, Handle parent) {
    parent.acquireAgain();
    return adopt(
        "buffer",
        part,
        raw -> {
          driver.callIgnoringError(Cl.clReleaseMemObject, raw, 0);
          parent.release();
        });
  }

  /** The child calls {@link #release(Handle, Runnable)} when it is freed. */
  public <T extends Handle> T add(T child) {
    generation.incrementAndGet();
    children.add(child);
    acquireAgain();
    if (isClosed()) {
      child.close();
    }
    return child;
  }

  /** Changes with each new child, which may have the address of one that was released. */
  public int generation() {
    return generation.get();
  }

  /** Has the driver release a child, now or as soon as that is defined. */
  public void release(Handle child, Runnable release) {
    children.remove(child);
    synchronized (putOff) {
      if (unsetUserEvents > 0) {
        putOff.add(release);
        return;
      }
    }
    releaseNow(release);
  }

  public void closeAll() {
    close();
    children.forEach(Handle::close);
  }

  @Override
  protected void free() {
    driver.callIgnoringError(Cl.clReleaseContext, raw, 0);
    afterRelease.run();
  }

  void putOffReleases() {
    acquireAgain();
    synchronized (putOff) {
      unsetUserEvents++;
    }
  }

  void resumeReleases() {
    synchronized (putOff) {
      unsetUserEvents--;
    }
    for (Runnable release = nextDue(); release != null; release = nextDue()) {
      releaseNow(release);
    }
    release();
  }

  private Handle newChild(String kind, long child, LongConsumer free) {
    // Made now, since freeing must work without memory.
    Runnable release = () -> free.accept(child);
    return new Handle(kind, child) {
      @Override
      protected void free() {
        Scope.this.release(this, release);
      }
    };
  }

  private @Nullable Runnable nextDue() {
    synchronized (putOff) {
      return unsetUserEvents == 0 ? putOff.poll() : null;
    }
  }

  private void releaseNow(Runnable release) {
    try {
      release.run();
    } finally {
      release();
    }
  }
}
