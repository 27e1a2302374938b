package org.prejni.opencl;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.prejni.opencl.internal.driver.Cl;
import org.prejni.opencl.internal.driver.Driver;

/** A kernel's parameter as the driver describes it, and what may be passed for it. */
final class Parameter {
  private static final int ADDRESS_QUALIFIER = 0x1196;
  private static final int TYPE_NAME = 0x1198;
  private static final int TYPE_QUALIFIER = 0x1199;
  private static final int NAME = 0x119A;
  private static final int ADDRESS_LOCAL = 0x119C;
  private static final int ADDRESS_CONSTANT = 0x119D;
  private static final int ADDRESS_PRIVATE = 0x119E;
  private static final int TYPE_CONST = 1;
  private static final Pattern BUILT_IN =
      Pattern.compile("(?:u|unsigned )?(char|short|int|long|float|double|half)(\\d{0,2})\\*?");

  /** For a driver that does not tell: anything goes, and only the driver checks. */
  static final Parameter UNKNOWN = new Parameter("", "", Kind.UNKNOWN, false);

  private enum Kind {
    VALUE,
    POINTER,
    LOCAL,
    IMAGE,
    SAMPLER,
    UNKNOWN
  }

  final String name;
  final String type;

  /** Whether the kernel cannot write through it. */
  final boolean isConstant;

  private final Kind kind;

  /** Of the value, or of what is pointed to. Null for a struct or a typedef. */
  private final @Nullable ElementType element;

  private final int lanes;

  private Parameter(String name, String type, Kind kind, boolean isConstant) {
    this.name = name;
    this.type = type;
    this.kind = kind;
    this.isConstant = isConstant;
    Matcher builtIn = BUILT_IN.matcher(type);
    boolean known = builtIn.matches();
    this.element =
        known
            ? ElementType.valueOf(
                builtIn
                    .group(1)
                    .replace("half", "short")
                    .replace("char", "byte")
                    .toUpperCase(Locale.ROOT))
            : null;
    this.lanes = known && !builtIn.group(2).isEmpty() ? Integer.parseInt(builtIn.group(2)) : 1;
  }

  static Parameter query(Driver driver, long kernel, int index) {
    long[] space = {0};
    if (driver.version < 12
        || (int)
                driver.invoke(
                    Cl.clGetKernelArgInfo,
                    kernel,
                    index,
                    ADDRESS_QUALIFIER,
                    Integer.BYTES,
                    space,
                    null)
            != 0) {
      return UNKNOWN;
    }
    String type = textOrNone(driver, kernel, index, TYPE_NAME);
    // If this fails, the 0 stays, and an array is copied back.
    long[] qualifiers = {0};
    driver.invoke(
        Cl.clGetKernelArgInfo, kernel, index, TYPE_QUALIFIER, Long.BYTES, qualifiers, null);
    return new Parameter(
        textOrNone(driver, kernel, index, NAME),
        type,
        type.isEmpty() ? Kind.UNKNOWN : kindOf(space[0], type),
        space[0] == ADDRESS_CONSTANT || (qualifiers[0] & TYPE_CONST) != 0);
  }

  /** A driver may know some of the answers and not others, as PoCL does for SPIR-V. */
  private static String textOrNone(Driver driver, long kernel, int index, int query) {
    try {
      return driver.text(Cl.clGetKernelArgInfo, kernel, index, query);
    } catch (OpenClException e) {
      if (e.code() != ErrorCode.CL_KERNEL_ARG_INFO_NOT_AVAILABLE.value) {
        throw e;
      }
      return "";
    }
  }

  boolean accepts(ElementType scalar) {
    return kind == Kind.UNKNOWN
        || (kind == Kind.VALUE && (element == null || (element == scalar && lanes == 1)));
  }

  /** A buffer fits wherever a null pointer does. */
  boolean acceptsBuffers() {
    return accepts((Object) null);
  }

  /** For anything but a box. */
  boolean accepts(@Nullable Object argument) {
    Kind given;
    boolean fits = true;
    if (argument == null || argument instanceof LinearMemory) {
      given = Kind.POINTER;
    } else if (argument instanceof Value value) {
      given = value.bytes == null ? Kind.LOCAL : Kind.VALUE;
      fits =
          value.bytes == null
              || element == null
              || (element == value.element && lanes == value.lanes);
    } else if (argument instanceof Image image) {
      given = Kind.IMAGE;
      fits = type.replace("_depth", "").equals(image.shape().typeName);
    } else if (argument instanceof Sampler) {
      given = Kind.SAMPLER;
    } else if (Host.isArray(argument)) {
      given = Kind.POINTER;
      fits =
          element == null || argument instanceof byte[] || element == ElementType.ofHost(argument);
    } else {
      return false;
    }
    return kind == Kind.UNKNOWN || (kind == given && fits);
  }

  /** Says what to pass. */
  String advice() {
    return switch (kind) {
      case VALUE ->
          element == null
              ? "a boxed primitive or a Value"
              : lanes == 1
                  ? "a value of type " + element.boxes
                  : "a Value of " + lanes + " " + element.spelling + " lanes";
      case POINTER -> "a DeviceBuffer, an SvmBuffer, null, or an array of its element type";
      case LOCAL -> "Value.local(bytes)";
      case IMAGE -> "an Image of that shape";
      case SAMPLER -> "a Sampler";
      case UNKNOWN ->
          "a boxed primitive, a Value, a buffer, an Image, a Sampler, a primitive array or null";
    };
  }

  static String describe(@Nullable Object argument) {
    if (argument == null
        || argument instanceof Value
        || argument instanceof LinearMemory
        || argument instanceof Image) {
      return String.valueOf(argument);
    }
    return ElementType.ofBox(argument) != null
        ? argument.getClass().getSimpleName() + " " + argument
        : argument.getClass().getTypeName();
  }

  private static Kind kindOf(long space, String type) {
    if (type.matches("image[123]d\\w*_t")) {
      return Kind.IMAGE;
    } else if (type.equals("sampler_t")) {
      return Kind.SAMPLER;
    } else if (space == ADDRESS_LOCAL) {
      return Kind.LOCAL;
    }
    return space == ADDRESS_PRIVATE ? Kind.VALUE : Kind.POINTER;
  }
}
