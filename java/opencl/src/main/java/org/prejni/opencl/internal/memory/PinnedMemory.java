package org.prejni.opencl.internal.memory;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.prejni.opencl.internal.driver.Cl;
import org.prejni.opencl.internal.driver.Driver;
import org.prejni.opencl.internal.driver.Handle;
import org.prejni.opencl.internal.driver.Scope;
import org.prejni.opencl.internal.driver.Status;

/**
 * Host memory that a device can transfer by itself, with no further copy by the driver. OpenCL has
 * no call for that: it is a buffer made with {@code CL_MEM_ALLOC_HOST_PTR}, which stays mapped.
 */
final class PinnedMemory {
  private static final long ALLOC_HOST_PTR = 1 << 4;
  private static final long MAP_READ_WRITE = 3;
  private static final long WAIT_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  private final Scope scope;
  private final Driver driver;
  private final long device;
  private volatile boolean hasFailed;

  /** Its own, so that a map waits for none of the program's commands. Guarded by this. */
  private @Nullable Handle queue;

  PinnedMemory(Scope scope, long device) {
    this.scope = scope;
    this.driver = scope.driver;
    this.device = device;
  }

  /**
   * Returns the memory, already acquired, or null from the first time that the driver refuses or
   * takes long. The caller holds the context open.
   */
  @Nullable Handle allocate(long size) {
    Handle memory = null;
    try {
      memory = hasFailed ? null : map(size);
    } catch (RuntimeException e) {
      // Drivers limit pinned memory, and any other gives the same results.
    }
    if (memory == null) {
      hasFailed = true;
    }
    return memory;
  }

  private @Nullable Handle map(long size) {
    long[] event = {0};
    Handle memory = startMap(size, event);
    boolean isMapped = false;
    try {
      isMapped = awaitBriefly(event[0]);
      return isMapped ? memory : null;
    } finally {
      driver.callIgnoringError(Cl.clReleaseEvent, event[0], 0);
      if (!isMapped) {
        memory.release();
        memory.close();
      }
    }
  }

  private Handle startMap(long size, long[] event) {
    Handle own = acquireQueue();
    long buffer = 0;
    try {
      buffer = driver.create(Cl.clCreateBuffer, scope.raw, ALLOC_HOST_PTR, size, null);
      long address =
          driver.create(
              Cl.clEnqueueMapBuffer, own.raw, buffer, 0, MAP_READ_WRITE, 0, size, 0, null, event);
      driver.flush(own.raw);
      long mapped = buffer;
      return scope.adoptInUse("memory", address, unused -> free(own, mapped, address));
    } catch (RuntimeException | Error e) {
      if (buffer != 0) {
        driver.callIgnoringError(Cl.clReleaseMemObject, buffer, 0);
      }
      own.release();
      throw e;
    }
  }

  /** Not in the driver, which may put the map behind another queue's long kernel. */
  private boolean awaitBriefly(long event) {
    long start = System.nanoTime();
    while (driver.eventStatus(event) > Status.COMPLETE && System.nanoTime() - start < WAIT_NANOS) {
      LockSupport.parkNanos(WAIT_NANOS / 2000);
    }
    return driver.eventStatus(event) == Status.COMPLETE;
  }

  private synchronized Handle acquireQueue() {
    if (queue == null) {
      queue =
          scope.adopt("queue", driver.createQueue(scope.raw, device, 0), Cl.clReleaseCommandQueue);
    }
    queue.acquire();
    return queue;
  }

  private void free(Handle own, long buffer, long address) {
    try {
      driver.invoke(Cl.clEnqueueUnmapMemObject, own.raw, buffer, address, 0, null, null);
      driver.flush(own.raw);
    } finally {
      driver.callIgnoringError(Cl.clReleaseMemObject, buffer, 0);
      own.release();
    }
  }
}
