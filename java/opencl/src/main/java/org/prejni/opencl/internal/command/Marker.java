package org.prejni.opencl.internal.command;

import org.prejni.opencl.internal.driver.Cl;
import org.prejni.opencl.internal.driver.Driver;
import org.prejni.opencl.internal.driver.DriverUserEvent;
import org.prejni.opencl.internal.driver.Status;

/** A marker, a barrier, or a command of no bytes or work-items, which drivers refuse. */
public final class Marker extends Command {
  private final QueueState queue;
  private final Cl function;
  private final boolean followsAll;
  private final boolean staysInJava;

  /** Without {@code followsAll}, on an out-of-order queue it follows its wait list alone. */
  public Marker(QueueState queue, Cl function, boolean followsAll) {
    this(queue, function, followsAll, false);
    queue.driver.require(function);
  }

  private Marker(QueueState queue, Cl function, boolean followsAll, boolean staysInJava) {
    super(function.name(), NO_HOST_DATA);
    this.queue = queue;
    this.function = function;
    this.followsAll = followsAll;
    this.staysInJava = staysInJava;
  }

  /** Returns a command that only keeps its place. OpenCL 1.1 has no marker for that. */
  public static Marker nothing(QueueState queue) {
    Cl function = Cl.clEnqueueMarkerWithWaitList;
    return new Marker(queue, function, false, !queue.driver.has(function));
  }

  @Override
  void enqueue(Driver driver, long raw, long[] waits) {
    if (staysInJava) {
      return;
    }
    if (waits.length > 0 || followsAll || queue.inOrder) {
      event = driver.enqueue(function, raw, waits);
      return;
    }
    // Its events have all ended, but to a driver an empty list means every earlier command.
    DriverUserEvent ended = new DriverUserEvent(queue.scope);
    try {
      ended.set(Status.COMPLETE);
      event = driver.enqueue(function, raw, new long[] {ended.raw});
    } finally {
      ended.close();
    }
  }

  @Override
  boolean followsAll() {
    return followsAll;
  }

  @Override
  boolean isBarrier() {
    return function == Cl.clEnqueueBarrierWithWaitList;
  }

  @Override
  boolean startsAfterEnds() {
    return staysInJava;
  }
}
