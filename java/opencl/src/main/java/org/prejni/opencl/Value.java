package org.prejni.opencl;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A kernel argument that Java has no type for: a vector, a struct, or local memory. Immutable. */
public final class Value {
  final long size;

  // Both are null for local memory.
  final @Nullable DataType type;
  final byte @Nullable [] bytes;

  private Value(@Nullable DataType type, long size, byte @Nullable [] bytes) {
    this.type = type;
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

  /** Returns a vector of halves, each rounded as {@link Half#fromFloat} does. */
  public static Value halves(float... lanes) {
    return vector(
        ElementType.HALF, lanes.length, bytes -> bytes.asShortBuffer().put(Half.fromFloats(lanes)));
  }

  public static Value bytes(byte... lanes) {
    return vector(ElementType.BYTE, lanes.length, bytes -> bytes.put(lanes));
  }

  /**
   * Returns a copy of the remaining bytes, which have the struct's layout, padding included, and
   * native byte order. {@link StructType} works a layout out.
   */
  public static Value struct(ByteBuffer layout) {
    if (!layout.hasRemaining()) {
      throw new IllegalArgumentException(
          "the struct has no bytes remaining; flip or rewind its buffer");
    }
    byte[] bytes = new byte[layout.remaining()];
    layout.duplicate().get(bytes);
    if (layout.order() != ByteOrder.nativeOrder() && !isOneByteRepeated(bytes)) {
      throw new IllegalArgumentException(
          "the struct's buffer has the byte order "
              + layout.order()
              + "; call order(ByteOrder.nativeOrder()) before filling it, and on any slice or"
              + " duplicate");
    }
    return new Value(DataType.struct(bytes.length), bytes.length, bytes);
  }

  /** Returns this many bytes of {@code __local} memory for each work-group. */
  public static Value local(int size) {
    if (size < 1) {
      throw new IllegalArgumentException("local memory has 1 byte or more, not " + size);
    }
    return new Value(null, size, null);
  }

  @Override
  public String toString() {
    return type != null ? type.toString() : "local memory of " + size + " bytes";
  }

  /** Throws unless the memory's elements would have the pattern's value. */
  static void checkPattern(Object pattern, LinearMemory target) {
    byte[] bytes = bytesOf(pattern);
    ElementType wanted = target.elementType();
    ElementType given =
        pattern instanceof Value value && value.type != null
            ? value.type.element()
            : ElementType.ofBox(pattern);
    if (given == null
        || given == ElementType.BYTE
        || wanted == ElementType.BYTE
        || wanted.matches(given)) {
      return;
    }
    // 0 has the same bytes in every type, and -1 in every integer type.
    if (isOneByteRepeated(bytes) && (bytes[0] == 0 || (given.isInteger() && wanted.isInteger()))) {
      return;
    }
    throw new IllegalArgumentException(
        Parameter.describe(target)
            + " cannot be filled with "
            + Parameter.describe(pattern)
            + "; pass a value of type "
            + wanted.boxes
            + ", or fill buffer.as(ElementType."
            + given
            + ")");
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

  private static boolean isOneByteRepeated(byte[] bytes) {
    return Arrays.equals(bytes, 1, bytes.length, bytes, 0, bytes.length - 1);
  }

  private static Value vector(ElementType element, int lanes, Consumer<ByteBuffer> fill) {
    DataType type = DataType.vector(element, lanes);
    byte[] bytes = new byte[type.size()];
    fill.accept(ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder()));
    return new Value(type, bytes.length, bytes);
  }
}
