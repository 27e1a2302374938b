package org.prejni.opencl;

import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.prejni.opencl.internal.command.Launch;

/**
 * A kernel's arguments, kept from launch to launch. Each is checked as it is set, by its position
 * from 0. A launch takes a copy. <strong>For one thread at a time.</strong>
 */
public final class Arguments {
  final Kernel kernel;

  /** The arguments that are not in their words alone: resources, values and host data. */
  final @Nullable Object[] objects;

  /** Laid out as {@link Launch} says. */
  final long[] words;

  Arguments(Kernel kernel) {
    this.kernel = kernel;
    this.objects = new Object[kernel.parameters.length];
    this.words = new long[placeOf(objects.length)];
    for (int i = 0; i < kernel.trailing.length; i++) {
      put(kernel.parameterCount() + i, kernel.trailing[i]);
    }
  }

  Arguments(Kernel kernel, @Nullable Object[] values) {
    this(kernel);
    if (values.length != kernel.parameterCount()) {
      throw kernel.wrongCount(values.length);
    }
    for (int i = 0; i < values.length; i++) {
      put(i, values[i]);
    }
  }

  /** Returns the index of an argument's first word. */
  static int placeOf(int index) {
    return Launch.RANGE_WORDS + 2 * index;
  }

  public Arguments set(int index, byte value) {
    return accepts(index, ElementType.BYTE)
        ? store(index, ElementType.BYTE, value)
        : refuse(index, value);
  }

  public Arguments set(int index, short value) {
    return accepts(index, ElementType.SHORT)
        ? store(index, ElementType.SHORT, value)
        : refuse(index, value);
  }

  public Arguments set(int index, char value) {
    return accepts(index, ElementType.SHORT)
        ? store(index, ElementType.SHORT, value)
        : refuse(index, value);
  }

  public Arguments set(int index, int value) {
    return accepts(index, ElementType.INT)
        ? store(index, ElementType.INT, value)
        : refuse(index, value);
  }

  public Arguments set(int index, long value) {
    return accepts(index, ElementType.LONG)
        ? store(index, ElementType.LONG, value)
        : refuse(index, value);
  }

  public Arguments set(int index, float value) {
    return accepts(index, ElementType.FLOAT)
        ? store(index, ElementType.FLOAT, Float.floatToRawIntBits(value))
        : refuse(index, value);
  }

  public Arguments set(int index, double value) {
    return accepts(index, ElementType.DOUBLE)
        ? store(index, ElementType.DOUBLE, Double.doubleToRawLongBits(value))
        : refuse(index, value);
  }

  /**
   * Sets a boxed primitive of the declared type, a {@link Value}, a {@link DeviceBuffer}, {@link
   * SvmBuffer}, {@link Image} or {@link Sampler}, {@code null} for a pointer, or host data.
   *
   * <p>Each launch copies host data to the device and, unless the pointer is {@code const}, back.
   * The data is valid again once the launch's event has ended.
   */
  public Arguments set(int index, @Nullable Object value) {
    put(Objects.checkIndex(index, kernel.parameterCount()), value);
    return this;
  }

  private void put(int index, @Nullable Object value) {
    Parameter parameter = kernel.parameters[index];
    ElementType scalar = ElementType.ofBox(value);
    if (scalar == null ? !parameter.accepts(value) : !parameter.accepts(scalar)) {
      refuse(index, value);
    } else if (value != null && scalar != null) {
      store(index, scalar, ElementType.bitsOf(value));
    } else if (value instanceof Value given) {
      store(index, given.size, given.bytes == null ? Launch.LOCAL : Launch.AT_WORD, 0, given);
    } else if (value instanceof Resource resource) {
      if (resource.context != kernel.context) {
        throw new IllegalArgumentException(kernel.describe(index) + " belongs to another context");
      }
      store(
          index,
          Long.BYTES,
          resource instanceof SvmBuffer ? Launch.SVM : Launch.IN_WORD,
          resource.handle.raw,
          resource);
    } else {
      store(index, Long.BYTES, Launch.IN_WORD, 0, value);
    }
  }

  @Override
  public String toString() {
    return IntStream.range(0, objects.length)
        .mapToObj(this::spell)
        .collect(Collectors.joining(", ", kernel + "(", ")"));
  }

  private String spell(int index) {
    Parameter parameter = kernel.parameters[index];
    long word = words[placeOf(index) + 1];
    String value;
    if (words[placeOf(index)] == 0) {
      value = "unset";
    } else if (objects[index] != null) {
      value = Parameter.describe(objects[index]);
    } else if (parameter.type.equals("float")) {
      value = Float.toString(Float.intBitsToFloat((int) word));
    } else if (parameter.type.equals("double")) {
      value = Double.toString(Double.longBitsToDouble(word));
    } else {
      value = parameter.type.endsWith("*") ? "null" : Long.toString(word);
    }
    return parameter.name.isEmpty() ? value : parameter.name + " = " + value;
  }

  private boolean accepts(int index, ElementType scalar) {
    return kernel.parameters[Objects.checkIndex(index, kernel.parameterCount())].accepts(scalar);
  }

  private Arguments store(int index, ElementType scalar, long bits) {
    store(index, scalar.size, Launch.IN_WORD, bits, null);
    return this;
  }

  private void store(int index, long size, int kind, long value, @Nullable Object object) {
    words[placeOf(index)] = size << Launch.KIND_BITS | kind;
    words[placeOf(index) + 1] = value;
    objects[index] = object;
  }

  private Arguments refuse(int index, @Nullable Object value) {
    throw new IllegalArgumentException(
        kernel.describe(index)
            + " cannot be "
            + Parameter.describe(value)
            + "; pass "
            + kernel.parameters[index].advice());
  }
}
