package org.prejni.opencl.internal.driver;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongConsumer;

/** A context's native handle and the handles of its children, which are freed before it. */
public final class Scope extends Handle {
  public final Driver driver;
  private final Runnable afterRelease;
  private final Set<Handle> children = ConcurrentHashMap.newKeySet();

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
    return add(
        new Handle(kind, child) {
          @Override
          protected void free() {
            try {
              free.accept(child);
            } finally {
              remove(this);
            }
          }
        });
  }

  /** The child calls {@link #remove} when it is freed. */
  public <T extends Handle> T add(T child) {
    acquireAgain();
    children.add(child);
    if (tryAcquire()) {
      release();
    } else {
      child.close();
    }
    return child;
  }

  public void remove(Handle child) {
    children.remove(child);
    release();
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
}
