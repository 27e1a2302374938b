package org.prejni.opencl;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongConsumer;

/** A context's native handle and the handles of its children, which are freed before it. */
final class Scope extends Handle {
  final Driver driver;
  private final Runnable afterRelease;
  private final Set<Handle> children = ConcurrentHashMap.newKeySet();

  Scope(Driver driver, long raw, Runnable afterRelease) {
    super("context", raw);
    this.driver = driver;
    this.afterRelease = afterRelease;
  }

  Handle adopt(String kind, long child, Cl release) {
    return adopt(kind, child, unused -> driver.quietly(release, child, 0));
  }

  /** The caller is a user of this handle. */
  Handle adopt(String kind, long child, LongConsumer free) {
    return add(
        new Handle(kind, child) {
          @Override
          void free() {
            try {
              free.accept(child);
            } finally {
              remove(this);
            }
          }
        });
  }

  /** The child calls {@link #remove} when it is freed. */
  <T extends Handle> T add(T child) {
    acquireAgain();
    children.add(child);
    if (tryAcquire()) {
      release();
    } else {
      child.close();
    }
    return child;
  }

  void remove(Handle child) {
    children.remove(child);
    release();
  }

  void closeAll() {
    close();
    children.forEach(Handle::close);
  }

  @Override
  void free() {
    driver.quietly(Cl.clReleaseContext, raw, 0);
    afterRelease.run();
  }
}
