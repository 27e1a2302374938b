package org.prejni.opencl;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A kernel argument that Java has no type for: a vector, a struct, or local memory. Immutable. */
public final class Value {
  /** A vector's element; otherwise null. */
  final @Nullable ElementType element;

  final int lanes;
  final long size;

  /** Null for local memory. */
  final byte @Nullable [] bytes;

  private Value(@Nullable ElementType element, int lanes, long size, byte @Nullable [] bytes) {
    this.element = element;
    this.lanes = lanes;
    this.size = size;
    this.bytes = bytes;
  }

  /** Returns a vector of 2, 3, 4, 8 or 16 lanes. One of 3 takes the room of 4, as in OpenCL C. */
  public static Value floats(float... lanes) {
    return vector(ElementType.FLOAT, lanes.length, bytes -> bytes.asFloatBuffer().put(lanes));
  }

  public static Value doubles(double... lanes) {
    return vector(ElementType.DOUBLE, lanes.length, bytes -> bytes.asDoubleBuffer().put(lanes));
  }

  public static Value longs(long... lanes) {
    return vector(ElementType.LONG, lanes.length, bytes -> bytes.asLongBuffer().put(lanes));
  }

  public static Value ints(int... lanes) {
    return vector(ElementType.INT, lanes.length, bytes -> bytes.asIntBuffer().put(lanes));
  }

  public static Value shorts(short... lanes) {
    return vector(ElementType.SHORT, lanes.length, bytes -> bytes.asShortBuffer().put(lanes));
  }

  public static Value bytes(byte... lanes) {
    return vector(ElementType.BYTE, lanes.length, bytes -> bytes.put(lanes));
  }

  /** Returns a copy of the remaining bytes, which have the struct's layout, padding included. */
  public static Value struct(ByteBuffer layout) {
    if (!layout.hasRemaining()) {
      throw new IllegalArgumentException(
          "the struct has no bytes remaining; flip or rewind its buffer");
    }
    byte[] bytes = new byte[layout.remaining()];
    layout.duplicate().get(bytes);
    return new Value(null, 0, bytes.length, bytes);
  }

  /** Returns this many bytes of {@code __local} memory for each work-group. */
  public static Value local(int size) {
    if (size < 1) {
      throw new IllegalArgumentException("local memory has 1 byte or more, not " + size);
    }
    return new Value(null, 0, size, null);
  }

  @Override
  public String toString() {
    return element != null
        ? element.spelling + lanes
        : (bytes == null ? "local memory" : "struct") + " of " + size + " bytes";
  }

  /** Throws unless the pattern is one that can fill this memory. */
  static void checkPattern(Object pattern, LinearMemory target) {
    if (ElementType.ofBox(pattern) == null && !(pattern instanceof Value)) {
      throw new IllegalArgumentException(
          target + " cannot be filled with " + Parameter.describe(pattern));
    }
  }

  /** Returns a copy of a fill pattern's bytes. */
  static byte[] bytesOf(Object pattern) {
    if (pattern instanceof Value value && value.bytes != null) {
      return value.bytes.clone();
    }
    ElementType scalar = ElementType.ofBox(pattern);
    if (scalar == null) {
      throw new IllegalArgumentException(
          "a pattern is a boxed primitive, a vector or a struct, not "
              + Parameter.describe(pattern));
    }
    return Arrays.copyOf(
        ByteBuffer.allocate(Long.BYTES)
            .order(ByteOrder.LITTLE_ENDIAN)
            .putLong(ElementType.bitsOf(pattern))
            .array(),
        scalar.size);
  }

  private static Value vector(ElementType element, int lanes, Consumer<ByteBuffer> fill) {
    if (lanes < 2 || lanes > 16 || (lanes != 3 && Integer.bitCount(lanes) != 1)) {
      throw new IllegalArgumentException("a vector has 2, 3, 4, 8 or 16 lanes, not " + lanes);
    }
    byte[] bytes = new byte[element.size * (lanes == 3 ? 4 : lanes)];
    fill.accept(ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder()));
    return new Value(element, lanes, bytes.length, bytes);
  }
}
