package org.prejni.opencl;

import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;
import org.prejni.opencl.internal.driver.Handle;
import org.prejni.opencl.internal.driver.Native;

/**
 * The short way to launch, for the usual arguments: open buffers, and numbers of 4 or 8 bytes. They
 * go straight into native memory. Anything else, and so every mistake, is left to {@link Launch}.
 *
 * <p>There is one for each {@code cl_kernel}, and it is the lock for that kernel's arguments.
 */
final class PlainLaunch {
  // What a parameter accepts.
  private static final int INT = 1;
  private static final int LONG = 2;
  private static final int FLOAT = 4;
  private static final int DOUBLE = 8;
  private static final int BUFFER = 16;

  /** What {@link #call} returns for arguments that are not plain. No event is 0. */
  private static final long NOT_PLAIN = 0;

  private static final int PAIR_BYTES = 2 * Long.BYTES;

  private final byte[] accepted;

  /** The pairs that {@link Arguments} describes. Guarded by this. */
  private final ByteBuffer pairs;

  private final long address;

  PlainLaunch(Parameter[] parameters) {
    accepted = new byte[parameters.length];
    for (int i = 0; i < parameters.length; i++) {
      Parameter parameter = parameters[i];
      accepted[i] =
          (byte)
              ((parameter.accepts(ElementType.INT) ? INT : 0)
                  | (parameter.accepts(ElementType.LONG) ? LONG : 0)
                  | (parameter.accepts(ElementType.FLOAT) ? FLOAT : 0)
                  | (parameter.accepts(ElementType.DOUBLE) ? DOUBLE : 0)
                  | (parameter.acceptsBuffers() ? BUFFER : 0));
    }
    pairs =
        ByteBuffer.allocateDirect(parameters.length * PAIR_BYTES).order(ByteOrder.nativeOrder());
    address = Native.address(pairs);
  }

  /**
   * Launches with a wait list that is empty, or returns null. {@code values} are the caller's, or
   * the objects of {@code kept}.
   */
  @Nullable Event enqueue(
      QueueHandle queue,
      Kernel kernel,
      @Nullable Object[] values,
      long @Nullable [] kept,
      Range range) {
    if (!kernel.handle.tryAcquire()) {
      return null;
    }
    // Not read from the values again, which the caller may change meanwhile.
    @Nullable Handle[] held = new Handle[accepted.length];
    try {
      queue.tracker.sweepIfDue();
      long event = call(queue, kernel, values, kept, range, held);
      if (event < 0) {
        throw Launch.failure(kernel, range, (int) ~(event >> Integer.SIZE) - 1, (int) event);
      }
      return event == NOT_PLAIN
          ? null
          : new Event(kernel.context, queue.track(Launch.CALL, event, null));
    } finally {
      for (Handle handle : held) {
        if (handle == null) {
          break;
        }
        handle.release();
      }
      kernel.handle.release();
      Reference.reachabilityFence(kernel);
    }
  }

  private long call(
      QueueHandle queue,
      Kernel kernel,
      @Nullable Object[] values,
      long @Nullable [] kept,
      Range range,
      @Nullable Handle[] held) {
    queue.order.lock();
    try {
      synchronized (this) {
        return (kept == null ? putBoxed(kernel, values, held) : putKept(values, kept, held))
            ? Native.launchPlain(queue.raw, kernel.handle.raw, address, accepted.length, range)
            : NOT_PLAIN;
      }
    } finally {
      queue.order.unlock();
    }
  }

  private boolean putBoxed(Kernel kernel, @Nullable Object[] values, @Nullable Handle[] held) {
    int buffers = 0;
    for (int i = 0; i < accepted.length; i++) {
      Object value = i < values.length ? values[i] : kernel.trailing[i - values.length];
      int type;
      long bits;
      if (value instanceof DeviceBuffer buffer) {
        Handle handle = buffer.handle;
        if (buffer.context != kernel.context || !handle.tryAcquire()) {
          return false;
        }
        held[buffers++] = handle;
        type = BUFFER;
        bits = handle.raw;
      } else if (value instanceof Integer box) {
        type = INT;
        bits = box;
      } else if (value instanceof Float box) {
        type = FLOAT;
        bits = Float.floatToRawIntBits(box);
      } else if (value instanceof Long box) {
        type = LONG;
        bits = box;
      } else if (value instanceof Double box) {
        type = DOUBLE;
        bits = Double.doubleToRawLongBits(box);
      } else {
        return false;
      }
      if ((accepted[i] & type) == 0) {
        return false;
      }
      put(i, Arguments.inWord((type & (INT | FLOAT)) != 0 ? Integer.BYTES : Long.BYTES), bits);
    }
    return true;
  }

  private boolean putKept(@Nullable Object[] objects, long[] words, @Nullable Handle[] held) {
    int buffers = 0;
    for (int i = 0; i < accepted.length; i++) {
      Object object = objects[i];
      if (object instanceof DeviceBuffer buffer && buffer.handle.tryAcquire()) {
        held[buffers++] = buffer.handle;
      } else if (object != null || words[2 * i] == 0) {
        return false;
      }
      put(i, words[2 * i], words[2 * i + 1]);
    }
    return true;
  }

  private void put(int index, long header, long value) {
    pairs.putLong(index * PAIR_BYTES, header).putLong(index * PAIR_BYTES + Long.BYTES, value);
  }
}
