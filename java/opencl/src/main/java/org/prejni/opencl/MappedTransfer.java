package org.prejni.opencl;

import org.jspecify.annotations.Nullable;
import org.prejni.opencl.internal.driver.Cl;
import org.prejni.opencl.internal.driver.Driver;
import org.prejni.opencl.internal.driver.Frame;
import org.prejni.opencl.internal.driver.Holds;

/**
 * A blocking transfer that copies once, through a mapping. No command may touch mapped memory, so
 * the unmap is enqueued right behind the map, and waits there for the copy: to other threads, the
 * two are one command. Not for a synchronous driver, which would spin on that wait.
 */
final class MappedTransfer {
  private final QueueHandle queue;
  private final Driver driver;
  private final boolean isSvm;
  private final long memory;
  private final long copied;
  private long address;
  private @Nullable Command unmap;

  private MappedTransfer(QueueHandle queue, boolean isSvm, long memory) {
    this.queue = queue;
    this.driver = queue.tracker.driver;
    this.isSvm = isSvm;
    this.memory = memory;
    this.copied = queue.newGate();
  }

  /** The range has been checked. */
  static void run(
      QueueHandle queue,
      Command[] waits,
      LinearMemory memory,
      long offset,
      Host host,
      boolean reading) {
    try (Holds holds = new Holds()) {
      holds.add(queue);
      new MappedTransfer(queue, memory instanceof SvmBuffer, memory.holdIn(holds))
          .copy(waits, offset, host, reading);
    }
  }

  private void copy(Command[] waits, long offset, Host host, boolean reading) {
    long access = (reading ? Mapping.Access.READ : Mapping.Access.OVERWRITE).bits(driver);
    int opened;
    try {
      queue
          .enqueue(
              (isSvm ? Cl.clEnqueueSVMMap : Cl.clEnqueueMapBuffer).name(),
              waits,
              null,
              (id, events) -> enqueueBoth(events, access, offset, host.size))
          .await();
      host.copy(address, reading);
    } finally {
      opened = driver.callRetrying(Cl.clSetUserEventStatus, copied, Command.COMPLETE);
      driver.callIgnoringError(Cl.clReleaseEvent, copied, 0);
    }
    driver.check(Cl.clSetUserEventStatus, opened);
    if (unmap != null) {
      unmap.await();
    }
  }

  /** Returns the map's event. */
  private long enqueueBoth(long[] events, long access, long offset, long size) {
    long id = queue.raw;
    long[] mapped = {0};
    if (isSvm) {
      address = memory + offset;
      driver.call(Cl.clEnqueueSVMMap, id, 0, access, address, size, events.length, events, mapped);
    } else {
      address =
          driver.create(
              Cl.clEnqueueMapBuffer,
              id,
              memory,
              0,
              access,
              offset,
              size,
              events.length,
              events,
              mapped);
    }
    Cl function = isSvm ? Cl.clEnqueueSVMUnmap : Cl.clEnqueueUnmapMemObject;
    Object[] what = isSvm ? new Object[] {id, address} : new Object[] {id, memory, address};
    long[] unmapped = {0};
    try {
      driver.call(function, Frame.append(what, 2, new long[] {mapped[0], copied}, unmapped));
    } catch (RuntimeException | Error e) {
      driver.callIgnoringError(Cl.clReleaseEvent, mapped[0], 0);
      throw e;
    }
    unmap = queue.track(function.name(), unmapped[0], null);
    return mapped[0];
  }
}
