package org.prejni.opencl.internal.command;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.prejni.opencl.internal.driver.Cl;
import org.prejni.opencl.internal.driver.Driver;
import org.prejni.opencl.internal.driver.Handle;
import org.prejni.opencl.internal.driver.Native;
import org.prejni.opencl.internal.driver.Scope;
import org.prejni.opencl.internal.memory.HostUse;

/** A kernel's launch, with a buffer for each piece of host data among its arguments. */
public final class Launch extends Command {
  // The layout of the words. Mirrors launch.c.
  /** The range comes first, then two words for each argument, then vectors and structs. */
  public static final int RANGE_WORDS = 10;

  /** An argument's first word is "size << KIND_BITS | kind", and its second a value. */
  public static final int KIND_BITS = 2;

  public static final int IN_WORD = 0;
  public static final int AT_WORD = 1;
  public static final int LOCAL = 2;
  public static final int SVM = 3;

  private static final long COPY_HOST_PTR = 1 << 5;

  /**
   * A kernel. It must not refer to the context, which a pending command does not keep alive.
   *
   * @param argumentLock a {@code cl_kernel} holds one set of arguments until they are enqueued
   * @param parameters how messages name each
   */
  public record Target(Handle handle, Object argumentLock, String name, List<String> parameters) {}

  /** The host data among the arguments. Each argument has the index of its use, or -1. */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  public record HostArguments(Scope scope, HostUse[] uses, int[] useOf) {}

  private final Target kernel;
  private final Object range;
  private final long[] words;
  private final @Nullable HostArguments host;

  /** Takes over the words. {@code range} is for messages. */
  public Launch(Target kernel, Object range, long[] words, @Nullable HostArguments host) {
    super("clEnqueueNDRangeKernel", host == null ? NO_HOST_DATA : host.uses);
    this.kernel = kernel;
    this.range = range;
    this.words = words;
    this.host = host;
  }

  /** Holds an argument open, or returns false if it is closed. */
  public boolean hold(Handle argument, boolean driverKeepsIt) {
    return (driverKeepsIt ? untilEnqueued : untilStopped()).tryAdd(argument);
  }

  /** Lets go of the arguments of a launch that is not submitted after all. */
  public void discard() {
    release();
  }

  @Override
  void prepare() {
    untilEnqueued.add(kernel.handle());
  }

  @Override
  void enqueue(Driver driver, long queue, long[] waits) {
    if (host == null) {
      event = launch(driver, queue, waits);
      return;
    }
    long[] buffers = new long[hostData.length];
    try {
      for (int i = 0; i < buffers.length; i++) {
        HostUse use = hostData[i];
        // Memory that is used in place may not hold its data until the command's turn.
        buffers[i] =
            use.isInPlace()
                ? driver.create(Cl.clCreateBuffer, host.scope.raw, 0, use.size(), null)
                : driver.create(
                    Cl.clCreateBuffer, host.scope.raw, COPY_HOST_PTR, use.size(), use.address());
        if (use.isInPlace()) {
          transfer(driver, Cl.clEnqueueWriteBuffer, queue, after(waits), buffers[i], use);
        }
      }
      for (int i = 0; i < host.useOf.length; i++) {
        if (host.useOf[i] >= 0) {
          words[RANGE_WORDS + 2 * i + 1] = buffers[host.useOf[i]];
        }
      }
      replaceEvent(driver, launch(driver, queue, after(waits)));
      timedEvent = event;
      for (int i = 0; i < buffers.length; i++) {
        if (hostData[i].isWritten()) {
          transfer(driver, Cl.clEnqueueReadBuffer, queue, after(waits), buffers[i], hostData[i]);
        }
      }
    } finally {
      for (long buffer : buffers) {
        if (buffer != 0) {
          host.scope.releaseBuffer(buffer);
        }
      }
    }
  }

  private long launch(Driver driver, long queue, long[] waits) {
    long result;
    synchronized (kernel.argumentLock()) {
      result =
          Native.launch(
              queue,
              kernel.handle().raw,
              words,
              words.length,
              kernel.parameters.size(),
              waits,
              waits.length);
    }
    if (result < 0) {
      int rejected = (int) ~(result >> Integer.SIZE) - 1;
      throw driver.failure(
          rejected >= 0
              ? "clSetKernelArg for " + kernel.parameters.get(rejected)
              : name + " for " + kernel.name + " (" + range + ")",
          (int) result);
    }
    return result;
  }

  /** Returns the wait list of the next step. */
  private long[] after(long[] waits) {
    return event == 0 ? waits : new long[] {event};
  }

  private void transfer(
      Driver driver, Cl function, long queue, long[] waits, long buffer, HostUse use) {
    replaceEvent(
        driver, driver.enqueue(function, queue, waits, buffer, 0, 0, use.size(), use.address()));
  }

  private void replaceEvent(Driver driver, long next) {
    long last = event;
    event = next;
    if (last != 0 && last != timedEvent) {
      driver.callIgnoringError(Cl.clReleaseEvent, last, 0);
    }
  }
}
