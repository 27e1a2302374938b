package org.prejni.opencl.internal.memory;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import org.prejni.opencl.internal.driver.Native;

/** What NIO has for each kind of buffer, but not for all. */
final class Buffers {
  private static final ByteOrder SWAPPED =
      ByteOrder.nativeOrder().equals(ByteOrder.BIG_ENDIAN)
          ? ByteOrder.LITTLE_ENDIAN
          : ByteOrder.BIG_ENDIAN;

  private Buffers() {}

  static Class<?> elementOf(Buffer buffer) {
    if (buffer instanceof ByteBuffer) {
      return byte.class;
    } else if (buffer instanceof FloatBuffer) {
      return float.class;
    } else if (buffer instanceof IntBuffer) {
      return int.class;
    } else if (buffer instanceof DoubleBuffer) {
      return double.class;
    } else if (buffer instanceof LongBuffer) {
      return long.class;
    }
    return buffer instanceof ShortBuffer ? short.class : char.class;
  }

  static Buffer view(ByteBuffer bytes, Class<?> element) {
    if (element == float.class) {
      return bytes.asFloatBuffer();
    } else if (element == int.class) {
      return bytes.asIntBuffer();
    } else if (element == double.class) {
      return bytes.asDoubleBuffer();
    } else if (element == long.class) {
      return bytes.asLongBuffer();
    } else if (element == short.class) {
      return bytes.asShortBuffer();
    }
    return element == char.class ? bytes.asCharBuffer() : bytes;
  }

  static Buffer wrap(Object array) {
    if (array instanceof byte[] bytes) {
      return ByteBuffer.wrap(bytes);
    } else if (array instanceof float[] floats) {
      return FloatBuffer.wrap(floats);
    } else if (array instanceof int[] ints) {
      return IntBuffer.wrap(ints);
    } else if (array instanceof double[] doubles) {
      return DoubleBuffer.wrap(doubles);
    } else if (array instanceof long[] longs) {
      return LongBuffer.wrap(longs);
    }
    return array instanceof short[] shorts
        ? ShortBuffer.wrap(shorts)
        : CharBuffer.wrap((char[]) array);
  }

  static Buffer swappedView(long address, long size, Class<?> element) {
    return view(Native.view(address, size).order(SWAPPED), element);
  }

  /** Both have one element type. */
  static void put(Buffer to, Buffer from) {
    if (to instanceof ByteBuffer bytes) {
      bytes.put((ByteBuffer) from);
    } else if (to instanceof CharBuffer chars) {
      chars.put((CharBuffer) from);
    } else if (to instanceof ShortBuffer shorts) {
      shorts.put((ShortBuffer) from);
    } else if (to instanceof IntBuffer ints) {
      ints.put((IntBuffer) from);
    } else if (to instanceof LongBuffer longs) {
      longs.put((LongBuffer) from);
    } else if (to instanceof FloatBuffer floats) {
      floats.put((FloatBuffer) from);
    } else {
      ((DoubleBuffer) to).put((DoubleBuffer) from);
    }
  }

  /** A ByteBuffer is plain bytes, whatever its order. */
  static boolean isInNativeOrder(Buffer buffer) {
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
