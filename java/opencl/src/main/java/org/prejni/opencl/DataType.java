package org.prejni.opencl;

import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What is known of an OpenCL C type, once typedefs are looked through.
 *
 * @param element of a scalar or a vector; otherwise null
 * @param lanes 1 for a scalar
 * @param size in bytes; 0 if it is not known
 */
record DataType(Form form, @Nullable ElementType element, int lanes, int size) {
  enum Form {
    NUMBERS,
    /** A union too. */
    STRUCT,
    /** An integer type whose size is not known. */
    ENUM,
    SAMPLER,
    UNKNOWN
  }

  static final List<Integer> LANES = List.of(1, 2, 3, 4, 8, 16);
  static final DataType SAMPLER = new DataType(Form.SAMPLER, null, 0, 0);

  private static final Pattern BUILT_IN =
      Pattern.compile("(?:u|(?:un)?signed )?(char|short|int|long|float|double|half)(2|3|4|8|16)?");

  /** A vector of 3 takes the room of 4. */
  static DataType numbers(ElementType element, int lanes) {
    return new DataType(Form.NUMBERS, element, lanes, element.size * (lanes == 3 ? 4 : lanes));
  }

  static DataType vector(ElementType element, int lanes) {
    if (lanes == 1 || !LANES.contains(lanes)) {
      throw new IllegalArgumentException("a vector has 2, 3, 4, 8 or 16 lanes, not " + lanes);
    }
    return numbers(element, lanes);
  }

  static DataType struct(int size) {
    return new DataType(Form.STRUCT, null, 0, size);
  }

  /** Returns what a type's name alone tells. */
  static DataType named(String name) {
    Matcher builtIn = BUILT_IN.matcher(name);
    if (builtIn.matches()) {
      return numbers(
          Arrays.stream(ElementType.values())
              .filter(type -> type.spelling.equals(builtIn.group(1)))
              .findFirst()
              .orElseThrow(),
          builtIn.group(2) == null ? 1 : Integer.parseInt(builtIn.group(2)));
    } else if (name.startsWith("struct ") || name.startsWith("union ")) {
      return struct(0);
    }
    return new DataType(name.startsWith("enum ") ? Form.ENUM : Form.UNKNOWN, null, 0, 0);
  }

  /** Tells whether numbers of the given type mean the same in this one's elements. */
  boolean hasElements(ElementType given) {
    return element != null
        ? element.matches(given)
        : form == Form.UNKNOWN || (form == Form.ENUM && given.isInteger());
  }

  @Override
  public String toString() {
    if (element != null) {
      return lanes == 1 ? element.spelling : element.spelling + lanes;
    }
    return form == Form.STRUCT ? "struct" + (size == 0 ? "" : " of " + size + " bytes") : "value";
  }
}
