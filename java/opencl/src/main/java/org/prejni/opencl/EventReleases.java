package org.prejni.opencl;

import java.util.ArrayList;
import java.util.List;
import org.prejni.opencl.internal.driver.Cl;
import org.prejni.opencl.internal.driver.Driver;

/**
 * Releases a context's events, but not while a user event is being failed. PoCL then fails each
 * command behind it, drops its own reference, and locks the command once more; so a thread that saw
 * the failure and released the last reference would free it under the driver.
 */
final class EventReleases {
  private final Driver driver;

  /** Guarded by this. */
  private final List<Long> waiting = new ArrayList<>();

  /** Written under the lock. It rises before any command can be seen to fail. */
  private volatile int failing;

  EventReleases(Driver driver) {
    this.driver = driver;
  }

  void release(long event) {
    if (failing == 0 || !keep(event)) {
      driver.callIgnoringError(Cl.clReleaseEvent, event, 0);
    }
  }

  synchronized void putOff() {
    failing++;
  }

  /** Ends one {@link #putOff}. */
  void catchUp() {
    List<Long> due;
    synchronized (this) {
      if (--failing != 0) {
        return;
      }
      due = List.copyOf(waiting);
      waiting.clear();
    }
    due.forEach(event -> driver.callIgnoringError(Cl.clReleaseEvent, event, 0));
  }

  private synchronized boolean keep(long event) {
    return failing != 0 && waiting.add(event);
  }
}
