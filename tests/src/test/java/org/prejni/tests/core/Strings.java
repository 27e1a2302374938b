package org.prejni.tests.core;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.Arrays;
import java.util.HexFormat;
import java.util.Random;
import java.util.stream.IntStream;

/** Drives strings.c. The JDK's own UTF-8 is the model. */
final class Strings {
  private static final long NUL_TERMINATED = -1;

  /** Each end of each range that UTF-8 treats alike. */
  private static final byte[] EDGE_BYTES =
      HexFormat.of().parseHex("007f808f909fa0bfc0c1c2dfe0e1edeff0f1f4f5f8ff");

  private static final String EDGE_UNITS =
      "\0a\u007f\u0080\u00ff\u0100\u07ff\u0800\ud7ff\udc00\udfff\ud800\udbff\ue000\uffff";

  private Strings() {}

  static void check() {
    int[] everyPoint = IntStream.rangeClosed(0, Character.MAX_CODE_POINT).toArray();
    checkText(new String(everyPoint, 0, everyPoint.length));
    // Around the blocks of 16 and the pieces of 512 that the code works in.
    for (int before : new int[] {0, 1, 15, 16, 17, 31, 32, 510, 511, 512, 1022, 1023, 1024}) {
      for (String middle : new String[] {"", "\0", "\u0080", "\u0100", "😀", "\ud83d", "\ude00"}) {
        checkText("x".repeat(before) + middle);
        checkText("x".repeat(before) + middle + "y".repeat(20));
      }
    }
    Random random = new Random(1);
    for (int round = 0; round < 20_000; round++) {
      StringBuilder text = new StringBuilder();
      random
          .ints(round % 6, 0, EDGE_UNITS.length())
          .forEach(i -> text.append(EDGE_UNITS.charAt(i)));
      checkText(text.toString());
      byte[] bytes = new byte[round % 8];
      for (int i = 0; i < bytes.length; i++) {
        bytes[i] = EDGE_BYTES[random.nextInt(EDGE_BYTES.length)];
      }
      int length = random.nextInt(bytes.length + 1);
      assertEquals(
          new String(bytes, 0, length, UTF_8), decode(bytes, length), () -> Arrays.toString(bytes));
    }
    assertEquals("é😀", decode("é😀\0rest".getBytes(UTF_8), NUL_TERMINATED));
    assertNull(decode(null, 0));
    assertNull(decode(null, NUL_TERMINATED));
    assertThrows(NullPointerException.class, () -> encode(null));
    assertThrows(OutOfMemoryError.class, () -> decode(new byte[1], 1L << 31));
  }

  private static void checkText(String text) {
    int[] points =
        text.codePoints()
            .map(p -> Character.getType(p) == Character.SURROGATE ? 0xfffd : p)
            .toArray();
    String mended = new String(points, 0, points.length);
    byte[] bytes = mended.getBytes(UTF_8);
    assertArrayEquals(bytes, encode(text));
    assertEquals(mended, decode(bytes, bytes.length));
  }

  private static native byte[] encode(String string);

  private static native String decode(byte[] bytes, long length);
}
