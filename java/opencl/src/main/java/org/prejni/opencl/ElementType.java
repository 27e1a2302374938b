package org.prejni.opencl;

import org.jspecify.annotations.Nullable;
import org.prejni.opencl.internal.memory.HostData;

/** OpenCL C's scalar types as Java sees them: without signedness. */
public enum ElementType {
  BYTE("char", 1, "Byte or Boolean"),
  SHORT("short", 2, "Short or Character"),
  INT("int", 4, "Integer"),
  LONG("long", 8, "Long"),
  HALF("half", 2, "Short or Character"),
  FLOAT("float", 4, "Float"),
  DOUBLE("double", 8, "Double");

  final String spelling;
  final int size;
  final String boxes;

  /** For sets of types, which every launch tests. */
  @SuppressWarnings("EnumOrdinal")
  final int bit = 1 << ordinal();

  ElementType(String spelling, int size, String boxes) {
    this.spelling = spelling;
    this.size = size;
    this.boxes = boxes;
  }

  /** Returns the size in bytes. */
  public int size() {
    return size;
  }

  boolean isInteger() {
    return this != HALF && this != FLOAT && this != DOUBLE;
  }

  /** Java has no half, so shorts stand for halves. */
  boolean matches(ElementType other) {
    return this == other || (size == Short.BYTES && other.size == Short.BYTES);
  }

  /** Returns the type of a box, or null for any other object. */
  static @Nullable ElementType ofBox(@Nullable Object box) {
    if (box instanceof Integer) {
      return INT;
    } else if (box instanceof Float) {
      return FLOAT;
    } else if (box instanceof Long) {
      return LONG;
    } else if (box instanceof Double) {
      return DOUBLE;
    } else if (box instanceof Short || box instanceof Character) {
      return SHORT;
    }
    return box instanceof Byte || box instanceof Boolean ? BYTE : null;
  }

  static long bitsOf(Object box) {
    if (box instanceof Float value) {
      return Float.floatToRawIntBits(value);
    } else if (box instanceof Double value) {
      return Double.doubleToRawLongBits(value);
    } else if (box instanceof Character value) {
      return value;
    } else if (box instanceof Boolean value) {
      return value ? 1 : 0;
    }
    return ((Number) box).longValue();
  }

  /** Returns the type of the elements of host data; {@link #BYTE} if it has none. */
  static ElementType ofHost(Object host) {
    Class<?> element = HostData.elementOf(host);
    if (element == float.class) {
      return FLOAT;
    } else if (element == double.class) {
      return DOUBLE;
    } else if (element == int.class) {
      return INT;
    } else if (element == long.class) {
      return LONG;
    }
    return element == short.class || element == char.class ? SHORT : BYTE;
  }
}
