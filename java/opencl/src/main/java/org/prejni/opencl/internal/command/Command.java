package org.prejni.opencl.internal.command;

import org.jspecify.annotations.Nullable;
import org.prejni.opencl.internal.driver.Driver;
import org.prejni.opencl.internal.driver.Holds;
import org.prejni.opencl.internal.memory.HostUse;

/** What a command does, and what it needs to stay valid meanwhile. Used by one thread at a time. */
public abstract class Command {
  static final HostUse[] NO_HOST_DATA = {};

  /** Larger copies stay off the threads that contexts share. */
  private static final long LARGE_COPY = 64 << 10;

  final String name;
  final HostUse[] hostData;

  /** The driver keeps these alive itself once it has the command. */
  final Holds untilEnqueued = new Holds();

  private @Nullable Holds untilStopped;

  /** The last event that {@link #enqueue} got, even if it then threw. */
  long event;

  /** Not 0 if the event to time is another. */
  long timedEvent;

  /** The driver stopped answering, so nothing that the command uses may be freed. */
  volatile boolean isLost;

  Command(String name, HostUse... hostData) {
    this.name = name;
    this.hostData = hostData;
  }

  /** Holds open what it will use. It runs at the program's call. */
  void prepare() {}

  /** Makes the driver's calls, if it has any, and sets {@link #event}. */
  abstract void enqueue(Driver driver, long queue, long[] waits);

  /** Runs if the driver has completed it. Returns why it has failed nevertheless, or null. */
  @Nullable Throwable completed() {
    return null;
  }

  /** Runs once the driver is done with it, or will never get it. It may run again. */
  void release() {
    untilEnqueued.close();
    if (untilStopped != null) {
      untilStopped.close();
    }
    for (HostUse use : hostData) {
      use.release();
    }
  }

  /** Whether all earlier commands of an out-of-order queue come before it. */
  boolean followsAll() {
    return false;
  }

  boolean isBarrier() {
    return false;
  }

  /** Whether it may fail although the driver completes it. */
  boolean mayFailUnseen() {
    return false;
  }

  /** Whether {@link #enqueue} needs the results of the commands before it. */
  boolean startsAfterEnds() {
    return false;
  }

  /** Whether it runs even behind a failure. */
  boolean isCleanUp() {
    return false;
  }

  /** Whether its end should be noticed even if nobody asks. */
  boolean holdsUntilEnd() {
    return hostData.length > 0 || untilStopped != null;
  }

  /** Whether the program must not be told of a later command's end before this one's. */
  boolean hasHostWork() {
    for (HostUse use : hostData) {
      if (use.hasWorkLeft()) {
        return true;
      }
    }
    return false;
  }

  long stagedBytes() {
    long bytes = 0;
    for (HostUse use : hostData) {
      bytes += use.stagedBytes();
    }
    return bytes;
  }

  boolean copiesMuch() {
    return stagedBytes() > LARGE_COPY;
  }

  final Holds untilStopped() {
    if (untilStopped == null) {
      untilStopped = new Holds();
    }
    return untilStopped;
  }
}
