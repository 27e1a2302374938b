package org.prejni.opencl;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;
import org.prejni.opencl.StructType.Member;

/**
 * One struct in host memory, whose members are reached by a {@link StructType}'s paths and checked
 * against their types. <strong>For one thread at a time.</strong>
 */
public final class Struct {
  private final StructType type;
  private final ByteBuffer bytes;

  Struct(StructType type, ByteBuffer bytes) {
    this.type = type;
    this.bytes = bytes;
  }

  /**
   * Sets a scalar or a vector from what a kernel's parameter of its type takes. A half also takes a
   * {@code Float}, which is rounded.
   */
  public Struct set(String path, Object value) {
    Member member = type.find(path);
    DataType wanted = numbersOf(path, member);
    Object stored =
        wanted.element() == ElementType.HALF && value instanceof Float number
            ? (Object) Half.fromFloat(number)
            : value;
    DataType given = typeOf(stored);
    ElementType element = given == null ? null : given.element();
    if (given == null
        || element == null
        || !wanted.hasElements(element)
        || wanted.lanes() != given.lanes()) {
      throw new IllegalArgumentException(
          "the member " + wanted + " " + path + " cannot be " + Parameter.describe(value));
    }
    bytes.put(member.offset(), Value.bytesOf(stored));
    return this;
  }

  public byte getByte(String path) {
    return bytes.get(offsetOf(path, ElementType.BYTE));
  }

  public short getShort(String path) {
    return bytes.getShort(offsetOf(path, ElementType.SHORT));
  }

  public int getInt(String path) {
    return bytes.getInt(offsetOf(path, ElementType.INT));
  }

  public long getLong(String path) {
    return bytes.getLong(offsetOf(path, ElementType.LONG));
  }

  /** Reads a float or a half. */
  public float getFloat(String path) {
    return numbersOf(path, type.find(path)).element() == ElementType.HALF
        ? Half.toFloat(getShort(path))
        : bytes.getFloat(offsetOf(path, ElementType.FLOAT));
  }

  public double getDouble(String path) {
    return bytes.getDouble(offsetOf(path, ElementType.DOUBLE));
  }

  /** Returns a copy, for a kernel's argument or a fill's pattern. */
  public Value toValue() {
    return Value.struct(bytes);
  }

  @Override
  public String toString() {
    return type.toString();
  }

  private int offsetOf(String path, ElementType read) {
    Member member = type.find(path);
    DataType numbers = numbersOf(path, member);
    if (numbers.lanes() != 1 || !numbers.hasElements(read)) {
      throw new IllegalArgumentException(
          "the member " + numbers + " " + path + " cannot be read as one " + read.spelling);
    }
    return member.offset();
  }

  private static @Nullable DataType typeOf(Object value) {
    ElementType box = ElementType.ofBox(value);
    if (box != null) {
      return DataType.numbers(box, 1);
    }
    return value instanceof Value vector ? vector.type : null;
  }

  private static DataType numbersOf(String path, Member member) {
    DataType numbers = member.shape().numbers();
    if (numbers == null) {
      throw new IllegalArgumentException(
          path + " is an array or a struct; name a scalar or a vector in it");
    }
    return numbers;
  }
}
