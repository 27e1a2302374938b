package org.prejni.tests.core;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Drives conversions.c, whose library is the argument, against a model of the rules. */
final class Conversions {
  private static final String TEXT = "text";
  private static final String REFUSED = "refused";
  private static final String PREFIX = Callee.class.getName();
  private static final List<Object> received = new ArrayList<>();

  private enum Way {
    VIRTUAL,
    NONVIRTUAL,
    STATIC,
    NEW,
    PEER
  }

  /** C's types. */
  private enum Given {
    JBOOLEAN(8, false),
    JBYTE(8, true),
    JCHAR(16, false),
    JSHORT(16, true),
    JINT(32, true),
    UINT32(32, false),
    JLONG(64, true),
    UINT64(64, false),
    LONG_LONG(64, true),
    UNSIGNED_LONG_LONG(64, false),
    FLOAT(0, true),
    DOUBLE(0, true),
    LONG_DOUBLE(0, true),
    JSTRING(0, false);

    final int bits;
    final boolean isSigned;

    Given(int bits, boolean isSigned) {
      this.bits = bits;
      this.isSigned = isSigned;
    }
  }

  private Conversions() {}

  public static void main(String[] args) {
    System.load(args[0]);
    List<Long> integers = new ArrayList<>(List.of(0L, 2L, -2L, (1L << 60) + (1L << 36) + 1));
    for (int power : new int[] {0, 7, 8, 15, 16, 31, 32, 63}) {
      long edge = 1L << power;
      integers.addAll(List.of(edge, edge - 1, -edge, -edge - 1));
    }
    for (Way way : Way.values()) {
      for (int to = 0; to < 9; to++) {
        char type = "ZBCSIJFDL".charAt(to);
        for (Given given : Given.values()) {
          if (given.bits > 0) {
            for (long integer : integers) {
              check(fromInteger(type, given, integer), way, to, given, integer, 0, null);
            }
          } else if (given == Given.JSTRING) {
            check(type == 'L' ? TEXT : REFUSED, way, to, given, 0, 0, TEXT);
            check(type == 'L' ? null : REFUSED, way, to, given, 0, 0, null);
          } else {
            for (double real : new double[] {0, -0.0, 2, 0.1, 1e300, Double.NaN}) {
              check(fromReal(type, given, real), way, to, given, 0, real, null);
            }
          }
        }
      }
    }
    checkSpellings();
  }

  private static Object fromInteger(char type, Given given, long source) {
    BigInteger range = BigInteger.ONE.shiftLeft(given.bits);
    BigInteger number = BigInteger.valueOf(source).mod(range);
    if (given.isSigned && number.testBit(given.bits - 1)) {
      number = number.subtract(range);
    }
    return switch (type) {
      case 'Z' -> (Object) (number.signum() != 0);
      case 'B' -> fits(number, given, 8, true) ? (Object) number.byteValue() : REFUSED;
      case 'C' -> fits(number, given, 16, false) ? (Object) (char) number.intValue() : REFUSED;
      case 'S' -> fits(number, given, 16, true) ? (Object) number.shortValue() : REFUSED;
      case 'I' -> fits(number, given, 32, true) ? (Object) number.intValue() : REFUSED;
      case 'J' -> (Object) number.longValue();
      case 'F' -> (Object) number.floatValue();
      case 'D' -> (Object) number.doubleValue();
      default -> number.signum() == 0 ? null : REFUSED;
    };
  }

  private static boolean fits(BigInteger number, Given given, int bits, boolean isSigned) {
    // C would pass these 32 bits on as an int.
    boolean asSigned =
        (given.bits == 32 ? BigInteger.valueOf(number.intValue()) : number).bitLength() < bits;
    boolean asUnsigned = number.signum() >= 0 && number.bitLength() <= bits;
    return given.bits <= 32 ? asSigned || asUnsigned : isSigned ? asSigned : asUnsigned;
  }

  private static Object fromReal(char type, Given given, double source) {
    double real = given == Given.FLOAT ? (float) source : source;
    return type == 'F' ? (Object) (float) real : type == 'D' ? (Object) real : REFUSED;
  }

  @SuppressWarnings("EnumOrdinal")
  private static void check(
      Object expected, Way way, int to, Given given, long integer, double real, String string) {
    Callee callee = new Callee(0);
    received.clear();
    try {
      give(callee, way.ordinal(), to, given.ordinal(), integer, real, string);
    } catch (IllegalArgumentException e) {
      received.add(REFUSED);
    }
    assertEquals(
        Arrays.asList(expected),
        received,
        () -> way + " call of type " + (to + 1) + " with " + given + " " + integer + " " + real);
  }

  private static void checkSpellings() {
    assertReceived(0, "true, -56, c, -4, -1, -1, 1.5, 2.0, null, null");
    assertReceived(1, "true, -2, d, 7, -1, -34359738368, 1.0, 7.0, null, text");
    assertReceived(2, "true, 2, c, 5, 5, 1099511627776, 7.0, 8.0, null, null");
    assertReceived(3, "42, true, 1, 1, 1, 1, 1, 0.0, 0.0, null, null");
    assertReceived(4, IntStream.range(0, 255).boxed().toList().toString());
    assertReceived(5, TEXT);
    assertReceived(6, "none");
    assertRefused(7, "static void " + PREFIX + ".none() takes 0 arguments, not 1");
    assertRefused(8, "static long " + PREFIX + ".twice(long) takes 1 argument, not 0");
    assertRefused(
        9,
        "static java.lang.String Many.list("
            + "int,".repeat(254)
            + "int) takes 255 arguments, not 17");
    assertRefused(10, PREFIX + "(int) takes 1 argument, not 2");
    assertRefused(
        11,
        "static void "
            + PREFIX
            + ".mixed(boolean,byte,char,short,int,long,float,double,int[][],java.lang.String)"
            + " cannot take -9 as argument 10");
    assertRefused(12, "a method cannot take 1 as argument 1");
    assertThrows(IllegalStateException.class, () -> spell(null, 13, TEXT));
    assertThrows(IllegalStateException.class, () -> spell(new Callee(0), 14, TEXT));
  }

  private static void assertReceived(int which, String expected) {
    Callee callee = new Callee(0);
    received.clear();
    spell(callee, which, TEXT);
    assertEquals("[" + expected + "]", received.toString());
  }

  private static void assertRefused(int which, String message) {
    received.clear();
    Throwable thrown = assertThrows(IllegalArgumentException.class, () -> spell(null, which, TEXT));
    assertEquals(message, thrown.getMessage());
    assertEquals(List.of(), received);
  }

  private static native void give(
      Callee callee, int way, int to, int given, long integer, double real, String string);

  private static native void spell(Callee callee, int which, String string);

  static final class Callee {
    long peer;

    Callee(boolean value) {
      received.add(value);
    }

    Callee(byte value) {
      received.add(value);
    }

    Callee(char value) {
      received.add(value);
    }

    Callee(short value) {
      received.add(value);
    }

    Callee(int value) {
      received.add(value);
    }

    Callee(long value) {
      received.add(value);
    }

    Callee(float value) {
      received.add(value);
    }

    Callee(double value) {
      received.add(value);
    }

    Callee(Object value) {
      received.add(value);
    }

    void take(boolean value) {
      received.add(value);
    }

    void take(byte value) {
      received.add(value);
    }

    void take(char value) {
      received.add(value);
    }

    void take(short value) {
      received.add(value);
    }

    void take(int value) {
      received.add(value);
    }

    void take(long value) {
      received.add(value);
    }

    void take(float value) {
      received.add(value);
    }

    void take(double value) {
      received.add(value);
    }

    void take(Object value) {
      received.add(value);
    }

    static void put(boolean value) {
      received.add(value);
    }

    static void put(byte value) {
      received.add(value);
    }

    static void put(char value) {
      received.add(value);
    }

    static void put(short value) {
      received.add(value);
    }

    static void put(int value) {
      received.add(value);
    }

    static void put(long value) {
      received.add(value);
    }

    static void put(float value) {
      received.add(value);
    }

    static void put(double value) {
      received.add(value);
    }

    static void put(Object value) {
      received.add(value);
    }

    static void none() {
      received.add("none");
    }

    static long twice(long value) {
      return 2 * value;
    }

    static void mixed(
        boolean z, byte b, char c, short s, int i, long j, float f, double d, int[][] a, String l) {
      received.addAll(Arrays.asList(z, b, c, s, i, j, f, d, a, l));
    }
  }
}
