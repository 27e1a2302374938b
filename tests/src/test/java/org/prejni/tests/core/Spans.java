package org.prejni.tests.core;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.LongStream;

/** Drives spans.c with random groups of spans, which may share their objects, against a model. */
final class Spans {
  private static final int WRITE = 1;
  private static final int CRITICAL = 2;
  private static final int TO_END = 4;
  private static final int QUIET = 8;
  private static final int UNCHECKED = 16;

  /** In the order of prejni_type, which starts at 1. */
  private static final List<Class<?>> ELEMENTS =
      List.of(
          boolean.class,
          byte.class,
          char.class,
          short.class,
          int.class,
          long.class,
          float.class,
          double.class);

  private static final int[] SIZES = {1, 1, 2, 2, 4, 8, 4, 8, 1};
  private static final int BYTE = 2;
  private static final int BUFFER = 9;
  private static final long[] WILD = {
    -1, 1L << 31, Integer.MAX_VALUE, 1L << 32, (1L << 32) + 1, Long.MAX_VALUE, Long.MIN_VALUE
  };

  private static final Random random = new Random(2);
  private static final ByteBuffer results = ByteBuffer.allocateDirect(128);

  private Spans() {}

  /** An array or a buffer, and the bytes that it should have. */
  @SuppressWarnings("ArrayRecordComponent")
  private record Memory(Object object, int type, byte[] expected) {
    Memory(Object object, int type) {
      this(object, type, bytesOf(object));
    }

    int elementSize() {
      return SIZES[type - 1];
    }

    int size() {
      return expected.length / elementSize();
    }
  }

  private record Span(Memory memory, long offset, long length, int flags) {
    boolean has(int flag) {
      return (flags & flag) != 0;
    }

    long count() {
      return has(TO_END) ? memory.size() - offset : length;
    }

    int from() {
      return (int) offset * memory.elementSize();
    }

    int to() {
      return (int) (offset + count()) * memory.elementSize();
    }

    Class<?> refusal() {
      if (memory.object == null) {
        return NullPointerException.class;
      }
      if (memory.type == BUFFER
          && !(memory.object instanceof ByteBuffer buffer
              && buffer.isDirect()
              && !(buffer.isReadOnly() && has(WRITE)))) {
        return IllegalArgumentException.class;
      }
      boolean fits = offset >= 0 && count() >= 0 && count() <= memory.size() - offset;
      return fits ? null : IndexOutOfBoundsException.class;
    }

    /** Whether PREJNI_UNCHECKED may be given: the span is right, or is refused all the same. */
    boolean mayBeUnchecked() {
      return refusal() == null
          || memory.object == null
          || offset < 0
          || length < 0
          || has(TO_END)
          || (memory.object instanceof ByteBuffer buffer && !buffer.isDirect());
    }
  }

  static void check() {
    Set<Class<?>> outcomes = new HashSet<>();
    for (int round = 0; round < 10_000; round++) {
      List<Memory> pool = List.of(newMemory(), newMemory(), newMemory());
      List<Span> spans = new ArrayList<>();
      for (int count = random.nextInt(7); count > 0; count--) {
        spans.add(newSpan(pool.get(random.nextInt(pool.size()))));
      }
      outcomes.add(checkGroup(spans));
      for (Memory memory : pool) {
        assertArrayEquals(memory.expected, bytesOf(memory.object), spans::toString);
      }
    }
    assertEquals(5, outcomes.size(), outcomes::toString);
    // A critical region that was left open would hold this up on most collectors.
    System.gc();
    checkMaking();
    Span tooLong = new Span(new Memory(new byte[4], BYTE), 3, 2, CRITICAL);
    assertEquals(
        "offset 3 and length 2 are outside the array, whose size is 4",
        run(List.of(tooLong), null).getMessage());
  }

  /** Returns the class of what was thrown, or null. */
  private static Class<?> checkGroup(List<Span> spans) {
    Span refused = spans.stream().filter(span -> span.refusal() != null).findFirst().orElse(null);
    boolean mayThrow = spans.stream().noneMatch(span -> span.has(CRITICAL));
    RuntimeException failure = mayThrow && random.nextBoolean() ? new ArithmeticException() : null;
    RuntimeException thrown = run(spans, failure);
    Class<?> outcome = thrown == null ? null : thrown.getClass();
    LongBuffer seen = results.order(ByteOrder.nativeOrder()).asLongBuffer();
    assertEquals(spans.indexOf(refused), seen.get(), spans::toString);
    if (refused != null) {
      assertEquals(refused.has(QUIET) ? null : refused.refusal(), outcome, spans::toString);
      return outcome;
    }
    assertEquals(failure, thrown);
    for (Span span : spans) {
      byte[] range = Arrays.copyOfRange(span.memory.expected, span.from(), span.to());
      assertEquals(span.count(), seen.get(), spans::toString);
      assertEquals(Arrays.hashCode(range), seen.get(), spans::toString);
    }
    spans.stream()
        .filter(span -> span.has(WRITE))
        .forEach(span -> Arrays.fill(span.memory.expected, span.from(), span.to(), (byte) 1));
    return outcome;
  }

  private static RuntimeException run(List<Span> spans, RuntimeException failure) {
    long[] numbers =
        spans.stream()
            .flatMapToLong(s -> LongStream.of(s.memory.type, s.offset, s.length, s.flags))
            .toArray();
    try {
      use(spans.stream().map(span -> span.memory.object).toArray(), numbers, failure, results);
      return null;
    } catch (RuntimeException e) {
      return e;
    }
  }

  private static Span newSpan(Memory memory) {
    int offset = random.nextInt(memory.size() + 1);
    int rest = memory.size() - offset;
    Span span =
        new Span(
            memory,
            sometimesWild(offset, memory.size()),
            sometimesWild(random.nextInt(rest + 1), rest),
            random.nextInt(UNCHECKED));
    return random.nextInt(3) == 0 && span.mayBeUnchecked()
        ? new Span(memory, span.offset, span.length, span.flags | UNCHECKED)
        : span;
  }

  private static long sometimesWild(int usual, int most) {
    return switch (random.nextInt(30)) {
      case 0 -> WILD[random.nextInt(WILD.length)];
      case 1 -> most + 1L;
      default -> usual;
    };
  }

  private static Memory newMemory() {
    int type = 1 + random.nextInt(ELEMENTS.size());
    if (random.nextInt(3) != 0) {
      return new Memory(random.nextInt(30) == 0 ? null : newArray(type), type);
    }
    byte[] bytes = (byte[]) newArray(BYTE);
    // Its position is at its limit, and it starts inside another buffer.
    ByteBuffer direct = ByteBuffer.allocateDirect(bytes.length + 3).position(3).slice().put(bytes);
    Object buffer =
        switch (random.nextInt(20)) {
          case 0 -> null;
          case 1 -> ByteBuffer.wrap(bytes);
          case 2 -> direct.rewind().asShortBuffer();
          case 3 -> withoutAddress();
          case 4, 5, 6 -> direct.asReadOnlyBuffer();
          default -> direct;
        };
    return new Memory(buffer, BUFFER);
  }

  private static Object newArray(int type) {
    Object array = Array.newInstance(ELEMENTS.get(type - 1), random.nextInt(10));
    for (int i = 0; i < Array.getLength(array); i++) {
      if (array instanceof boolean[] booleans) {
        booleans[i] = random.nextBoolean();
      } else if (array instanceof char[] chars) {
        chars[i] = (char) random.nextInt();
      } else {
        Array.setByte(array, i, (byte) random.nextInt());
      }
    }
    return array;
  }

  private static byte[] bytesOf(Object object) {
    ByteBuffer bytes = ByteBuffer.allocate(128).order(ByteOrder.nativeOrder());
    if (object instanceof ByteBuffer buffer) {
      bytes.put(buffer.duplicate().clear());
    }
    int length = object != null && object.getClass().isArray() ? Array.getLength(object) : 0;
    for (int i = 0; i < length; i++) {
      Object element = Array.get(object, i);
      switch (ELEMENTS.indexOf(object.getClass().componentType())) {
        case 0 -> bytes.put((byte) ((boolean) element ? 1 : 0));
        case 1 -> bytes.put((byte) element);
        case 2 -> bytes.putChar((char) element);
        case 3 -> bytes.putShort((short) element);
        case 4 -> bytes.putInt((int) element);
        case 5 -> bytes.putLong((long) element);
        case 6 -> bytes.putFloat((float) element);
        default -> bytes.putDouble((double) element);
      }
    }
    return Arrays.copyOf(bytes.array(), bytes.position());
  }

  private static void checkMaking() {
    for (int round = 0; round < 200; round++) {
      int type = 1 + round % ELEMENTS.size();
      Object array = newArray(type);
      Object copy = copy(array, type);
      assertEquals(array.getClass(), copy.getClass());
      assertArrayEquals(bytesOf(array), bytesOf(copy));
    }
    assertArrayEquals(new int[3], zeros(3));
    assertEquals(ByteBuffer.wrap(new byte[] {'a', 'b'}), wrap(true, 2));
    assertTrue(wrap(false, 0).isDirect());
    assertThrows(IllegalArgumentException.class, () -> wrap(false, 1));
    for (long tooMany : new long[] {1L << 31, (1L << 32) + 1, -1}) {
      assertThrows(OutOfMemoryError.class, () -> zeros(tooMany));
      assertThrows(IllegalArgumentException.class, () -> wrap(true, tooMany));
    }
  }

  private static native void use(
      Object[] objects, long[] numbers, Throwable failure, ByteBuffer results);

  private static native Object copy(Object array, int type);

  private static native int[] zeros(long length);

  private static native ByteBuffer wrap(boolean hasMemory, long size);

  private static native ByteBuffer withoutAddress();

  static native void startInAnotherJvm(boolean hasFields);
}
