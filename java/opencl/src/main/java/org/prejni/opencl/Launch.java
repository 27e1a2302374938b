package org.prejni.opencl;

import java.lang.ref.Reference;
import java.lang.reflect.Array;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;
import org.prejni.opencl.internal.driver.Handle;

/** Enqueues a kernel, and keeps its arguments valid for as long as the driver needs them. */
final class Launch {
  static final String CALL = "clEnqueueNDRangeKernel";

  private Launch() {}

  /** The caller is a user of the queue. */
  static Event enqueue(QueueHandle queue, Command[] waits, Arguments arguments, Range range) {
    arguments.seal();
    if (isLogged()) {
      Callbacks.LOG.log(System.Logger.Level.TRACE, arguments + " over " + range);
    }
    Kernel kernel = arguments.kernel;
    @Nullable Object[] objects = arguments.objects;
    kernel.handle.acquire();
    int held = 0;
    try {
      boolean hasArrays = false;
      boolean holdsLonger = false;
      for (; held < objects.length; held++) {
        Object object = objects[held];
        if (object instanceof Resource resource) {
          if (!resource.handle.tryAcquire()) {
            throw new IllegalStateException(kernel.describe(held) + " is closed");
          }
          holdsLonger |= needsHolding(resource);
        } else {
          hasArrays |= object != null && !(object instanceof Value);
        }
      }
      return hasArrays
          ? withArrays(queue, waits, arguments, range)
          : new Event(
              kernel.context,
              run(queue, waits, arguments, range, holdsLonger ? hold(objects) : null));
    } finally {
      // From here the driver itself keeps buffers alive for the command.
      for (int i = 0; i < held; i++) {
        if (objects[i] instanceof Resource resource) {
          resource.handle.release();
        }
      }
      kernel.handle.release();
      Reference.reachabilityFence(kernel);
    }
  }

  static boolean isLogged() {
    return Callbacks.LOG.isLoggable(System.Logger.Level.TRACE);
  }

  /** {@code rejected} is the argument that the driver refused, or -1. */
  static OpenClException failure(Kernel kernel, Range range, int rejected, int code) {
    return OpenClException.of(
        rejected >= 0
            ? "clSetKernelArg for " + kernel.describe(rejected)
            : CALL + " for " + kernel + " (" + range + ")",
        code);
  }

  /** Drivers keep neither of these alive. */
  private static boolean needsHolding(@Nullable Object argument) {
    return argument instanceof SvmBuffer || argument instanceof Sampler;
  }

  /** Returns the cleanup that lets go again. */
  private static @Nullable IntConsumer hold(@Nullable Object[] arguments) {
    IntConsumer cleanup = null;
    for (Object object : arguments) {
      if (object instanceof Resource resource && needsHolding(resource)) {
        Handle handle = resource.handle;
        handle.acquireAgain();
        IntConsumer release = status -> handle.release();
        cleanup = cleanup == null ? release : cleanup.andThen(release);
      }
    }
    return cleanup;
  }

  private static Command run(
      QueueHandle queue,
      Command[] waits,
      Arguments arguments,
      Range range,
      @Nullable IntConsumer cleanup) {
    return queue.enqueue(CALL, waits, cleanup, (id, events) -> arguments.launch(id, range, events));
  }

  private static Event withArrays(
      QueueHandle queue, Command[] waits, Arguments arguments, Range range) {
    Context context = arguments.kernel.context;
    // An array that is passed twice is one buffer, so that both pointers see each other's writes.
    IdentityHashMap<Object, DeviceBuffer> buffers = new IdentityHashMap<>();
    Set<Object> written = Collections.newSetFromMap(new IdentityHashMap<>());
    try {
      for (int i = 0; i < arguments.objects.length; i++) {
        Object array = arguments.objects[i];
        if (array != null && Host.isArray(array) && Array.getLength(array) > 0) {
          arguments.substitute(i, buffers.computeIfAbsent(array, context::newBuffer).handle.raw);
          if (!arguments.kernel.parameters[i].isConstant) {
            written.add(array);
          }
        }
      }
      Command launched = run(queue, waits, arguments, range, hold(arguments.objects));
      Map<Host, DeviceBuffer> results = new LinkedHashMap<>();
      buffers.forEach(
          (array, buffer) -> {
            if (written.contains(array)) {
              results.put(Host.of(array, true), buffer);
            }
          });
      return new Event(context, Transfers.readAll(queue, launched, results), launched);
    } finally {
      buffers.values().forEach(DeviceBuffer::close);
    }
  }
}
