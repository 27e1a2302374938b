package org.prejni.opencl;

import java.util.Arrays;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.prejni.opencl.internal.driver.Frame;
import org.prejni.opencl.internal.driver.Native;

/**
 * A kernel's arguments, kept from launch to launch. Each is checked as it is set, by its position
 * from 0. A launch takes a copy. <strong>For one thread at a time.</strong>
 */
public final class Arguments {
  // Each argument is two words: "size << KIND_BITS | kind", and a value. Mirrors launch.c.
  private static final int IN_WORD = 0;
  private static final int AT_WORD = 1;
  private static final int LOCAL = 2;
  private static final int SVM = 3;
  private static final int KIND_BITS = 2;

  final Kernel kernel;

  /** The arguments that are not in their words alone: resources, values and arrays. */
  final @Nullable Object[] objects;

  /** The pairs, then the bytes of vectors and structs. */
  long[] words;

  // The native half reads the first two, and writes the index of an argument that is refused.
  private final int count;
  private int wordCount;
  private int rejected = -1;

  Arguments(Kernel kernel) {
    this.kernel = kernel;
    this.count = kernel.parameters.length;
    this.objects = new Object[count];
    this.words = new long[2 * count];
    for (int i = 0; i < kernel.trailing.length; i++) {
      put(kernel.parameterCount() + i, kernel.trailing[i]);
    }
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
   * SvmBuffer}, {@link Image} or {@link Sampler}, {@code null} for a pointer, or a primitive array.
   *
   * <p>Each launch copies an array to the device and, unless the pointer is {@code const}, back.
   * The array is valid again once the launch's event has ended.
   */
  public Arguments set(int index, @Nullable Object value) {
    put(Objects.checkIndex(index, kernel.parameterCount()), value);
    return this;
  }

  void put(int index, @Nullable Object value) {
    Parameter parameter = kernel.parameters[index];
    ElementType scalar = ElementType.ofBox(value);
    if (scalar == null ? !parameter.accepts(value) : !parameter.accepts(scalar)) {
      refuse(index, value);
    } else if (value != null && scalar != null) {
      store(index, scalar, ElementType.bitsOf(value));
    } else if (value instanceof Value given) {
      store(index, given.size, given.bytes == null ? LOCAL : AT_WORD, 0, given);
    } else if (value instanceof Resource resource) {
      if (resource.context != kernel.context) {
        throw new IllegalArgumentException(kernel.describe(index) + " belongs to another context");
      }
      store(
          index,
          Long.BYTES,
          resource instanceof SvmBuffer ? SVM : IN_WORD,
          resource.handle.raw,
          resource);
    } else {
      store(index, Long.BYTES, IN_WORD, 0, value);
    }
  }

  /** Returns the first word of an argument whose second holds its value. */
  static long inWord(int size) {
    return (long) size << KIND_BITS | IN_WORD;
  }

  /** Sets the buffer that stands in for an array in the next launch. */
  void substitute(int index, long buffer) {
    words[2 * index + 1] = buffer;
  }

  /** Checks that the arguments are complete, and lays out the vectors and structs. */
  void seal() {
    wordCount = 2 * count;
    long local = kernel.ownLocalMemory;
    for (int i = 0; i < count; i++) {
      if (words[2 * i] == 0) {
        throw new IllegalStateException(kernel.describe(i) + " is not set");
      }
      if (objects[i] instanceof Value value) {
        if (value.bytes == null) {
          local += value.size;
        } else {
          append(i, value.bytes);
        }
      }
    }
    // PoCL aborts the process instead of refusing.
    if (local > kernel.context.localMemory) {
      throw new IllegalArgumentException(
          kernel
              + " needs "
              + local
              + " bytes of local memory, but a work-group has "
              + kernel.context.localMemory);
    }
  }

  /** Makes the one native call. Everything that the words point to is held open. */
  long launch(long queue, Range range, long[] waits) {
    long event;
    rejected = -1;
    // A cl_kernel holds one set of arguments until they are enqueued.
    synchronized (kernel.argumentLock) {
      event =
          Native.launch(queue, kernel.handle.raw, this, words, range.words, waits, waits.length);
    }
    if (event < 0) {
      throw Launch.failure(kernel, range, rejected, (int) event);
    }
    return event;
  }

  @Override
  public String toString() {
    return IntStream.range(0, count)
        .mapToObj(this::spell)
        .collect(Collectors.joining(", ", kernel + "(", ")"));
  }

  private String spell(int index) {
    Parameter parameter = kernel.parameters[index];
    long word = words[2 * index + 1];
    String value;
    if (words[2 * index] == 0) {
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

  private void append(int index, byte[] bytes) {
    int end = Math.addExact(wordCount, Frame.wordsOf(bytes));
    if (end > words.length) {
      words = Arrays.copyOf(words, Math.max(end, 2 * words.length));
    }
    Arrays.fill(words, wordCount, end, 0);
    Frame.pack(bytes, words, wordCount);
    words[2 * index + 1] = wordCount;
    wordCount = end;
  }

  private boolean accepts(int index, ElementType scalar) {
    return kernel.parameters[Objects.checkIndex(index, kernel.parameterCount())].accepts(scalar);
  }

  private Arguments store(int index, ElementType scalar, long bits) {
    store(index, scalar.size, IN_WORD, bits, null);
    return this;
  }

  private void store(int index, long size, int kind, long value, @Nullable Object object) {
    words[2 * index] = size << KIND_BITS | kind;
    words[2 * index + 1] = value;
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
