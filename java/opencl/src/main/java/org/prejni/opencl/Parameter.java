package org.prejni.opencl;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.prejni.opencl.DataType.Form;
import org.prejni.opencl.internal.driver.Cl;
import org.prejni.opencl.internal.driver.Driver;
import org.prejni.opencl.internal.memory.HostData;

/** A kernel's parameter as the driver describes it, and what may be passed for it. */
final class Parameter {
  private static final int NUM_ARGS = 0x1191;
  private static final int ADDRESS_QUALIFIER = 0x1196;
  private static final int ACCESS_QUALIFIER = 0x1197;
  private static final int TYPE_NAME = 0x1198;
  private static final int TYPE_QUALIFIER = 0x1199;
  private static final int NAME = 0x119A;
  private static final int ADDRESS_GLOBAL = 0x119B;
  private static final int ADDRESS_LOCAL = 0x119C;
  private static final int ADDRESS_CONSTANT = 0x119D;
  private static final int ADDRESS_PRIVATE = 0x119E;
  private static final int ACCESS_NONE = 0x11A3;
  private static final int TYPE_CONST = 1;
  private static final int TYPE_PIPE = 8;

  /** For a driver that does not tell: anything goes, and only the driver checks. */
  private static final Parameter UNKNOWN =
      new Parameter("", "", Kind.UNKNOWN, DataType.named(""), false);

  private enum Kind {
    VALUE,
    POINTER,
    LOCAL,
    IMAGE,
    SAMPLER,
    /** A typedef of an image or a sampler. PoCL takes it for a buffer, and aborts. */
    UNUSABLE,
    UNKNOWN
  }

  final String name;
  final String type;

  /** Whether the kernel cannot write through it. */
  final boolean isConstant;

  private final Kind kind;

  /** Of the value, or of what is pointed to. */
  private final DataType data;

  private final boolean isBuiltIn;

  // A bit for each ElementType: the boxes that it takes, and the buffers.
  private final int boxes;
  private final int buffers;

  private Parameter(String name, String type, Kind kind, DataType data, boolean isConstant) {
    this.name = name;
    this.type = type;
    this.kind = kind;
    this.data = data;
    this.isConstant = isConstant;
    this.isBuiltIn = DataType.named(withoutStar(type)).form() == Form.NUMBERS;
    this.boxes = bits(given -> is(Kind.VALUE) && data.lanes() <= 1 && data.hasElements(given));
    this.buffers = bits(given -> is(Kind.POINTER) && pointsTo(data, given));
  }

  /** Describes a kernel's parameters. {@code known} has the compiler's answers, by type name. */
  static Parameter[] query(Driver driver, long kernel, Map<String, DataType> known) {
    Parameter[] all = new Parameter[(int) driver.number(Cl.clGetKernelInfo, kernel, NUM_ARGS)];
    Arrays.setAll(all, index -> query(driver, kernel, index, known));
    return all;
  }

  private static Parameter query(
      Driver driver, long kernel, int index, Map<String, DataType> known) {
    long space = driver.version < 12 ? 0 : numberOrZero(driver, kernel, index, ADDRESS_QUALIFIER);
    if (space == 0) {
      return UNKNOWN;
    }
    String type = textOrNone(driver, kernel, index, TYPE_NAME);
    // Without them, an array is copied back.
    long qualifiers = numberOrZero(driver, kernel, index, TYPE_QUALIFIER);
    DataType data = known.getOrDefault(type, DataType.named(withoutStar(type)));
    return new Parameter(
        textOrNone(driver, kernel, index, NAME),
        type,
        (qualifiers & TYPE_PIPE) != 0
            ? Kind.UNKNOWN
            : kindOf(space, numberOrZero(driver, kernel, index, ACCESS_QUALIFIER), type, data),
        data,
        space == ADDRESS_CONSTANT || (qualifiers & TYPE_CONST) != 0);
  }

  static String withoutStar(String type) {
    return type.endsWith("*") ? type.substring(0, type.length() - 1) : type;
  }

  /** Tells whether the compiler could say more than the type's name does. */
  boolean needsCompiler() {
    return switch (kind) {
      case VALUE -> !isBuiltIn && !type.equals("queue_t");
      case POINTER ->
          type.endsWith("*") && !isBuiltIn && data.form() != Form.STRUCT && !type.equals("void*");
      default -> false;
    };
  }

  /** For a box. */
  boolean accepts(ElementType scalar) {
    return (boxes & scalar.bit) != 0;
  }

  /** For anything but a box. */
  boolean accepts(@Nullable Object argument) {
    if (argument instanceof LinearMemory memory) {
      return acceptsMemoryOf(memory.elementType());
    } else if (argument == null) {
      return is(Kind.POINTER);
    } else if (argument instanceof Value value) {
      return value.type == null ? is(Kind.LOCAL) : is(Kind.VALUE) && acceptsValueOf(value.type);
    } else if (argument instanceof Image image) {
      return kind == Kind.UNKNOWN || type.replace("_depth", "").equals(image.shape().typeName);
    } else if (argument instanceof Sampler) {
      return is(Kind.SAMPLER);
    }
    return HostData.isHostData(argument) && acceptsHostData(argument);
  }

  /** Says what to pass. */
  String advice() {
    return switch (kind) {
      case VALUE -> valueAdvice();
      case POINTER -> pointerAdvice();
      case LOCAL -> "Value.local(bytes)";
      case IMAGE -> "an Image of that shape";
      case SAMPLER -> "a Sampler";
      case UNUSABLE -> "it to a kernel that spells out its image or sampler type, with no typedef";
      case UNKNOWN ->
          "a boxed primitive, a Value, a buffer, an Image, a Sampler, host data or null";
    };
  }

  static String describe(@Nullable Object argument) {
    if (argument instanceof LinearMemory memory && memory.elementType() != ElementType.BYTE) {
      return memory + " (" + memory.elementType().spelling + ")";
    } else if (argument == null
        || argument instanceof Value
        || argument instanceof LinearMemory
        || argument instanceof Image) {
      return String.valueOf(argument);
    } else if (argument instanceof Struct) {
      return "a Struct without toValue()";
    } else if (argument instanceof ByteBuffer bytes) {
      return "a ByteBuffer in " + bytes.order() + " order";
    }
    return ElementType.ofBox(argument) != null
        ? argument.getClass().getSimpleName() + " " + argument
        : argument.getClass().getTypeName();
  }

  private boolean is(Kind wanted) {
    return kind == wanted || kind == Kind.UNKNOWN;
  }

  private boolean acceptsMemoryOf(ElementType given) {
    return (buffers & given.bit) != 0;
  }

  private boolean acceptsHostData(Object host) {
    ElementType given = ElementType.ofHost(host);
    if (data.element() == ElementType.BYTE && isBuiltIn && given != ElementType.BYTE) {
      // Unlike a buffer, it has no view as bytes that would say that this is meant.
      return false;
    }
    boolean hasWideNumbers = data.form() != Form.UNKNOWN && data.element() != ElementType.BYTE;
    return acceptsMemoryOf(given)
        && !(hasWideNumbers
            && host instanceof ByteBuffer bytes
            && bytes.order() != ByteOrder.nativeOrder());
  }

  private boolean acceptsValueOf(DataType given) {
    if (data.size() != 0 && data.size() != given.size()) {
      return false;
    }
    ElementType element = given.element();
    if (element == null) {
      return !isBuiltIn;
    }
    // A vector may stand for a struct of its size, such as a complex number.
    return data.form() == Form.NUMBERS
        ? data.hasElements(element) && data.lanes() == given.lanes()
        : data.form() != Form.ENUM;
  }

  private String valueAdvice() {
    ElementType element = data.element();
    if (element != null) {
      return data.lanes() == 1
          ? "a value of type " + element.boxes
          : "a Value of " + data.lanes() + " " + element.spelling + " lanes";
    }
    return switch (data.form()) {
      case STRUCT -> "a Value that is a " + data;
      case ENUM -> "a value of type Integer";
      default -> "a boxed primitive or a Value";
    };
  }

  private String pointerAdvice() {
    ElementType element = data.element();
    String order = "; a ByteBuffer needs order(ByteOrder.nativeOrder())";
    if (element == null) {
      return "a DeviceBuffer, an SvmBuffer, host data or null" + order;
    } else if (element == ElementType.BYTE) {
      return "a DeviceBuffer, an SvmBuffer, host data of bytes, or null";
    }
    return "a DeviceBuffer, an SvmBuffer or host data of "
        + element.spelling
        + " or of bytes, or null; buffer.as(ElementType."
        + element
        + ") takes a buffer's bits as they are"
        + order;
  }

  /** Bytes are untyped on either side, and a struct may be made of anything. */
  private static boolean pointsTo(DataType data, ElementType given) {
    return given == ElementType.BYTE
        || data.element() == ElementType.BYTE
        || data.form() == Form.STRUCT
        || data.hasElements(given);
  }

  private static int bits(Predicate<ElementType> test) {
    return Arrays.stream(ElementType.values()).filter(test).mapToInt(type -> type.bit).sum();
  }

  private static Kind kindOf(long space, long access, String type, DataType data) {
    if (type.isEmpty()) {
      return Kind.UNKNOWN;
    } else if (type.matches("image[123]d\\w*_t")) {
      return Kind.IMAGE;
    } else if (type.equals("sampler_t")) {
      return Kind.SAMPLER;
    } else if (data.form() == Form.SAMPLER
        || (space == ADDRESS_GLOBAL
            && access != 0
            && access != ACCESS_NONE
            && !type.contains("*"))) {
      return Kind.UNUSABLE;
    } else if (space == ADDRESS_LOCAL) {
      return Kind.LOCAL;
    }
    return space == ADDRESS_PRIVATE ? Kind.VALUE : Kind.POINTER;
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

  private static long numberOrZero(Driver driver, long kernel, int index, int query) {
    long[] number = {0};
    int size = query == TYPE_QUALIFIER ? Long.BYTES : Integer.BYTES;
    int code = (int) driver.invoke(Cl.clGetKernelArgInfo, kernel, index, query, size, number, null);
    return code == 0 ? number[0] : 0;
  }
}
