package org.prejni.opencl.internal.command;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.prejni.opencl.internal.driver.Cl;
import org.prejni.opencl.internal.driver.Driver;
import org.prejni.opencl.internal.driver.Handle;
import org.prejni.opencl.internal.driver.Holds;
import org.prejni.opencl.internal.driver.Native;
import org.prejni.opencl.internal.driver.Scope;
import org.prejni.opencl.internal.memory.HostUse;
import org.prejni.opencl.internal.memory.Staging;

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

  private static final long USE_HOST_PTR = 1 << 3;

  /**
   * A kernel. It must not refer to the context, which a pending command does not keep alive.
   *
   * @param parameters how messages name each
   */
  public record Target(
      Scope scope, Handle handle, KernelState state, String name, List<String> parameters) {}

  /** The host data among the arguments. Each argument has the index of its use, or -1. */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  public record HostArguments(Staging staging, HostUse[] uses, int[] useOf) {}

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
    try (Holds views = new Holds()) {
      for (int i = 0; i < buffers.length; i++) {
        HostUse use = hostData[i];
        if (host.staging.isDeviceMemory && !use.isInPlace()) {
          buffers[i] = viewOf(driver, use, views);
        } else {
          buffers[i] = use.buffer(host.staging);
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
        // OpenCL asks for this even of a view, where it copies nothing.
        if (hostData[i].isWritten()) {
          transfer(driver, Cl.clEnqueueReadBuffer, queue, after(waits), buffers[i], hostData[i]);
        }
      }
    }
  }

  /** Returns a buffer whose memory is the staged copy. It is released with the holds. */
  private long viewOf(Driver driver, HostUse use, Holds holds) {
    Scope scope = kernel.scope;
    Handle view =
        scope.adoptInUse(
            driver.create(Cl.clCreateBuffer, scope.raw, USE_HOST_PTR, use.size(), use.address()));
    try {
      holds.addAgain(view);
    } finally {
      view.release();
      view.close();
    }
    return view.raw;
  }

  private long launch(Driver driver, long queue, long[] waits) {
    long result;
    int count = kernel.parameters.size();
    synchronized (kernel.state) {
      int generation = kernel.scope.generation();
      long unchanged = kernel.state.takeUnchanged(words, count, generation);
      result =
          Native.launch(
              queue, kernel.handle.raw, words, words.length, count, unchanged, waits, waits.length);
      if (result >= 0) {
        kernel.state.remember(words, generation);
      }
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
