package org.prejni.opencl;

import java.lang.reflect.Array;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.Objects;
import org.prejni.opencl.internal.driver.Holds;
import org.prejni.opencl.internal.driver.Native;

/** The host's side of a transfer: a primitive array, or what remains of an NIO buffer. */
final class Host {
  final long size;

  /** Not 0 if a driver can use the memory where it is, as long as this object is reachable. */
  final long address;

  private final Object data;
  private final long arrayOffset;

  private Host(Object data, long size, long address, long arrayOffset) {
    this.data = data;
    this.size = size;
    this.address = address;
    this.arrayOffset = arrayOffset;
  }

  static Host of(Object host, boolean isTarget) {
    Objects.requireNonNull(host, "host");
    if (isArray(host)) {
      return new Host(host, (long) Array.getLength(host) * elementSize(host), 0, 0);
    }
    if (!(host instanceof Buffer original)) {
      throw new IllegalArgumentException(
          "host data is a primitive array or an NIO buffer, not a "
              + host.getClass().getTypeName());
    }
    if (isTarget && original.isReadOnly()) {
      throw new IllegalArgumentException(
          "the device cannot write to a read-only " + host.getClass().getSimpleName());
    }
    // Its position and limit are now this object's alone.
    Buffer buffer = original.duplicate();
    long element = elementSize(buffer);
    long size = buffer.remaining() * element;
    if (buffer.hasArray()) {
      return new Host(
          buffer.array(), size, 0, (buffer.arrayOffset() + (long) buffer.position()) * element);
    }
    if (buffer.isDirect() && isInNativeOrder(buffer)) {
      return new Host(buffer, size, Native.address(buffer) + buffer.position() * element, 0);
    }
    if (size > Integer.MAX_VALUE) {
      throw new IllegalArgumentException(
          "a read-only heap buffer must be under 2 GiB; pass its array instead");
    }
    return new Host(buffer, size, 0, 0);
  }

  static boolean isArray(Object value) {
    return value.getClass().isArray() && value.getClass().getComponentType().isPrimitive();
  }

  boolean isDirect() {
    return address != 0;
  }

  /** Returns memory for a driver, which lasts as long as the holds and this object. */
  long stage(Holds holds, boolean withContents) {
    if (isDirect()) {
      return address;
    }
    long staging = holds.allocate(size);
    if (withContents) {
      copy(staging, false);
    }
    return staging;
  }

  /** Copies between this data and native memory of the same size. */
  void copy(long memory, boolean toHost) {
    if (!(data instanceof Buffer buffer)) {
      Native.copy(data, arrayOffset, memory, size, toHost);
      if (toHost && data instanceof boolean[] flags) {
        normalize(flags, Native.view(memory, size));
      }
      return;
    }
    ByteBuffer view = Native.view(memory, size);
    Buffer own = buffer.duplicate();
    if (own instanceof ByteBuffer bytes) {
      (toHost ? bytes : view).put(toHost ? view : bytes);
    } else if (own instanceof CharBuffer chars) {
      (toHost ? chars : view.asCharBuffer()).put(toHost ? view.asCharBuffer() : chars);
    } else if (own instanceof ShortBuffer shorts) {
      (toHost ? shorts : view.asShortBuffer()).put(toHost ? view.asShortBuffer() : shorts);
    } else if (own instanceof IntBuffer ints) {
      (toHost ? ints : view.asIntBuffer()).put(toHost ? view.asIntBuffer() : ints);
    } else if (own instanceof LongBuffer longs) {
      (toHost ? longs : view.asLongBuffer()).put(toHost ? view.asLongBuffer() : longs);
    } else if (own instanceof FloatBuffer floats) {
      (toHost ? floats : view.asFloatBuffer()).put(toHost ? view.asFloatBuffer() : floats);
    } else if (own instanceof DoubleBuffer doubles) {
      (toHost ? doubles : view.asDoubleBuffer()).put(toHost ? view.asDoubleBuffer() : doubles);
    }
  }

  /** The JVM assumes that a boolean is 0 or 1. */
  private static void normalize(boolean[] flags, ByteBuffer bytes) {
    for (int i = 0; i < flags.length; i++) {
      flags[i] = bytes.get(i) != 0;
    }
  }

  static int elementSize(Object data) {
    if (data instanceof float[]
        || data instanceof int[]
        || data instanceof FloatBuffer
        || data instanceof IntBuffer) {
      return 4;
    }
    if (data instanceof double[]
        || data instanceof long[]
        || data instanceof DoubleBuffer
        || data instanceof LongBuffer) {
      return 8;
    }
    return data instanceof short[]
            || data instanceof char[]
            || data instanceof ShortBuffer
            || data instanceof CharBuffer
        ? 2
        : 1;
  }

  /** A ByteBuffer is plain bytes, whatever its order. */
  private static boolean isInNativeOrder(Buffer buffer) {
    ByteOrder order = ByteOrder.nativeOrder();
    if (buffer instanceof CharBuffer chars) {
      order = chars.order();
    } else if (buffer instanceof ShortBuffer shorts) {
      order = shorts.order();
    } else if (buffer instanceof IntBuffer ints) {
      order = ints.order();
    } else if (buffer instanceof LongBuffer longs) {
      order = longs.order();
    } else if (buffer instanceof FloatBuffer floats) {
      order = floats.order();
    } else if (buffer instanceof DoubleBuffer doubles) {
      order = doubles.order();
    }
    return order.equals(ByteOrder.nativeOrder());
  }
}
