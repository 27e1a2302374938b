package org.prejni.tests.core;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.math.BigInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Drives arguments.c. */
final class Arguments {
  private static final int NEVER = -1;

  private Arguments() {}

  static void check() {
    Object[] boxes = {true, (byte) -2, 'A', (short) -300, -70000, Long.MIN_VALUE, 1.5f, -0.25};
    assertEquals(
        "boolean=1 byte=-2 char=65 short=-300 int=-70000 long=-9223372036854775808 float=1.5"
            + " double=-0.25 done",
        walk(boxes, NEVER));
    assertEquals("boolean=1 byte=-2 the visitor stopped the walk", walk(boxes, 1));

    Object[] others = {
      null,
      "text",
      BigInteger.ONE,
      new boolean[1],
      new byte[2],
      new char[3],
      new short[4],
      new int[5],
      new long[6],
      new float[7],
      new double[0],
      new String[9],
      new int[2][2]
    };
    assertEquals(
        "null object object boolean[1] byte[2] char[3] short[4] int[5] long[6] float[7] double[0]"
            + " object[9] object[2] done",
        walk(others, NEVER));

    Integer[] many = IntStream.range(0, 1000).boxed().toArray(Integer[]::new);
    assertEquals(
        IntStream.range(0, 1000).mapToObj(i -> "int=" + i + " ").collect(Collectors.joining())
            + "done",
        walk(many, NEVER));
    assertEquals("done", walk(new Object[0], NEVER));
    assertThrows(NullPointerException.class, () -> walk(null, NEVER));
  }

  private static native String walk(Object[] array, int stopAt);
}
