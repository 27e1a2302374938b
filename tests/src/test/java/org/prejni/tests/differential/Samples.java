package org.prejni.tests.differential;

import java.io.Serializable;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.RandomAccess;

/** The objects that the steps start from, and how the trace shows an object. */
final class Samples {
  /** As in steps.h. */
  enum Kind {
    BOOLEANS,
    BYTES,
    CHARS,
    SHORTS,
    INTS,
    LONGS,
    FLOATS,
    DOUBLES,
    OBJECTS,
    STRING,
    FIELDS,
    CALLEE,
    SHAPE,
    CLASS,
    BUFFER,
    REFERENCE,
    ANY;

    @SuppressWarnings("EnumOrdinal")
    int number() {
      return ordinal();
    }
  }

  private Samples() {}

  static void addAll() {
    List<Class<?>> primitives =
        List.of(
            boolean.class,
            byte.class,
            char.class,
            short.class,
            int.class,
            long.class,
            float.class,
            double.class);
    for (int i = 0; i < primitives.size(); i++) {
      for (int length : new int[] {0, 1, 3, 8, 17, 33, 65, 600}) {
        add(Kind.values()[i], Array.newInstance(primitives.get(i), length));
      }
    }
    add(
        Kind.OBJECTS,
        new Object[0],
        new Object[] {1, null, "two", 3.0},
        new String[40],
        new int[][] {{1}, null});
    add(
        Kind.STRING,
        "",
        "a",
        "seven 7",
        "eight 88",
        "\0",
        "a zero at the end\0",
        "größe",
        "ÿ".repeat(70),
        "x".repeat(600),
        "€ and 😀",
        "half \ud83d",
        "\u007f\u0080\u07ff\u0800");
    add(Kind.FIELDS, new Fields(), new Fields(), new Fields() {});
    add(Kind.CALLEE, new Callees.Square(), new Callees.Redefined());
    add(Kind.SHAPE, (Callees.Shape) x -> x + 5);
    add(
        Kind.CLASS,
        int.class,
        void.class,
        Object.class,
        String.class,
        Class.class,
        CharSequence.class,
        Serializable.class,
        Cloneable.class,
        RandomAccess.class,
        Buffer.class,
        Fields.class,
        Callees.Shape.class,
        Callees.Base.class,
        Callees.Square.class,
        int[].class,
        int[][].class,
        Object[].class,
        String[].class,
        CharSequence[].class,
        Object[][].class,
        Object[][][][][][][][][].class,
        String[][][][][][][][][].class);
    ByteBuffer direct = Program.newBuffer(0x10000, 64);
    add(
        Kind.BUFFER,
        direct,
        direct.slice(8, 16),
        direct.asReadOnlyBuffer(),
        direct.asLongBuffer(),
        ByteBuffer.allocate(8));
    add(
        Kind.REFERENCE,
        new WeakReference<>("a"),
        new SoftReference<>("größe"),
        new WeakReference<>(null));
  }

  private static void add(Kind kind, Object... objects) {
    for (Object object : objects) {
      Program.addSample(kind.number(), object);
    }
  }

  /** One line of ASCII, without addresses or identity hash codes. */
  static String describe(Object object) {
    if (object == null) {
      return "null";
    } else if (object instanceof String text) {
      /* Equal strings have the same coder, unless one was made wrongly. */
      return "text "
          + text.length()
          + " "
          + Arrays.hashCode(text.toCharArray())
          + " "
          + text.equals(new String(text.toCharArray()));
    } else if (object instanceof Class<?> type) {
      return "class " + name(type);
    } else if (object instanceof Throwable thrown) {
      return thrown.toString().replaceAll("[/+]0x\\p{XDigit}+", "");
    } else if (object instanceof Object[] array) {
      return name(array.getClass())
          + array.length
          + " nulls "
          + Arrays.stream(array).filter(each -> each == null).count();
    } else if (object instanceof boolean[] array) {
      /* What Java makes of other bytes than 0 and 1 depends on the compiler. */
      return "[Z" + array.length;
    } else if (object.getClass().isArray()) {
      return name(object.getClass())
          + Array.getLength(object)
          + " "
          + Arrays.deepHashCode(new Object[] {object});
    } else if (object instanceof ByteBuffer buffer) {
      return buffer + " " + buffer.order() + " " + buffer.isReadOnly() + " " + buffer.hasArray();
    }
    boolean hasText =
        object instanceof Fields || object instanceof Callees.Made || object instanceof Number;
    return hasText ? object.toString() : name(object.getClass());
  }

  private static String name(Class<?> type) {
    String name = type.getName();
    return name.contains("/") ? name.replaceAll("(\\$\\d+)?/0x\\p{XDigit}+", "") : name;
  }

  /** Native code reads and writes them all. */
  static class Fields {
    static boolean ourZ;
    static byte ourB;
    static char ourC;
    static short ourS;
    static volatile int ourI;
    static long ourJ;
    static float ourF;
    static double ourD;
    static Object ourL = "";

    boolean myZ;
    byte myB;
    char myC;
    short myS;
    int myI;
    volatile long myJ;
    float myF;
    double myD;
    volatile Object myL = "";

    @Override
    public String toString() {
      return List.of(myZ, myB, myC, myS, myI, myJ, myF, myD).hashCode()
          + " "
          + List.of(ourZ, ourB, ourC, ourS, ourI, ourJ, ourF, ourD).hashCode();
    }
  }
}
