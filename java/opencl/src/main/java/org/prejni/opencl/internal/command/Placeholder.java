package org.prejni.opencl.internal.command;

import org.prejni.opencl.internal.driver.Cl;
import org.prejni.opencl.internal.driver.Driver;
import org.prejni.opencl.internal.driver.DriverUserEvent;
import org.prejni.opencl.internal.driver.Status;

/**
 * Keeps a held command's place in an in-order queue that other libraries use too. Their later
 * commands wait behind a user event, while the command itself runs on a second queue.
 */
final class Placeholder extends Listener {
  /** The end of all that came before in the shared queue. */
  final long turn;

  private final Driver driver;
  private final DriverUserEvent done;

  /** The caller holds the queue open, and its lock. */
  Placeholder(QueueState queue) {
    driver = queue.driver;
    done = new DriverUserEvent(queue.scope);
    long first = 0;
    try {
      first = driver.enqueue(Cl.clEnqueueMarkerWithWaitList, queue.raw, new long[0]);
      // Rusticl ends the commands of one flush together, so these must not share the next one's.
      queue.flush();
      long second =
          driver.enqueue(Cl.clEnqueueMarkerWithWaitList, queue.raw, new long[] {done.raw});
      driver.callIgnoringError(Cl.clReleaseEvent, second, 0);
    } catch (RuntimeException | Error e) {
      giveUp(first);
      throw e;
    }
    turn = first;
    queue.flush();
  }

  @Override
  void eventEnded() {
    if (!done.isClosed()) {
      giveUp(turn);
    }
  }

  private void giveUp(long marker) {
    done.set(Status.COMPLETE);
    done.close();
    if (marker != 0) {
      driver.callIgnoringError(Cl.clReleaseEvent, marker, 0);
    }
  }
}
