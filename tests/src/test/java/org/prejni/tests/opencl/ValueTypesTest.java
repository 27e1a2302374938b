package org.prejni.tests.opencl;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.prejni.tests.opencl.Scenarios.refused;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.prejni.opencl.ElementType;
import org.prejni.opencl.ErrorCode;
import org.prejni.opencl.Half;
import org.prejni.opencl.Range;
import org.prejni.opencl.Struct;
import org.prejni.opencl.StructType;
import org.prejni.opencl.Value;

/** The binding's types that need no driver. */
class ValueTypesTest {
  private static final Class<IllegalArgumentException> BAD = IllegalArgumentException.class;
  private static final int INFINITY = 0x7C00;

  /** By IEEE 754's definition. Infinity's bits give 65,536, the value that it rounds as. */
  private static float valueOf(int half) {
    int exponent = half >> 10;
    double fraction = (half & 0x3FF) / 1024.0;
    return (float)
        (exponent == 0 ? fraction / 16_384 : (1 + fraction) * Math.pow(2, exponent - 15));
  }

  private static void assertRounds(int half, float value) {
    assertEquals((short) half, Half.fromFloat(value), () -> "for " + value);
    assertEquals((short) (half | 0x8000), Half.fromFloat(-value), () -> "for -" + value);
  }

  @Test
  void everyHalfConvertsAndEveryBoundaryRoundsToEven() {
    for (int half = 0; half < INFINITY; half++) {
      assertEquals(valueOf(half), Half.toFloat((short) half));
      assertEquals(-valueOf(half), Half.toFloat((short) (half | 0x8000)));
      float middle = (valueOf(half) + valueOf(half + 1)) / 2;
      assertRounds(half, valueOf(half));
      assertRounds(half, Math.nextDown(middle));
      assertRounds(half + half % 2, middle);
      assertRounds(half + 1, Math.nextUp(middle));
    }
    assertRounds(0, Float.MIN_VALUE);
    for (float large : new float[] {65_536, 1e6f, Float.MAX_VALUE, Float.POSITIVE_INFINITY}) {
      assertRounds(INFINITY, large);
    }
    assertEquals(Float.NEGATIVE_INFINITY, Half.toFloat((short) 0xFC00));
    assertTrue(Float.isNaN(Half.toFloat((short) (INFINITY + 1))));
    assertTrue(Float.isNaN(Half.toFloat(Half.fromFloat(Float.intBitsToFloat(0x7F800001)))));
  }

  @Test
  void aRangeMayBeEmptyAndRoundsUp() {
    assertEquals("global [0], local [8]", Range.of(0).local(8).roundUp().toString());
    assertEquals(
        "global [16, 6, 5], local [8, 3, 5], offset [1, 2, 3]",
        Range.of(9, 6, 1).local(8, 3, 5).offset(1, 2, 3).roundUp().toString());
    refused(IllegalStateException.class, Range.of(9)::roundUp, "local size");
    refused(ArithmeticException.class, Range.of(Long.MAX_VALUE).local(2)::roundUp);
    refused(BAD, () -> Range.of(4).local(0), "local size");
  }

  @Test
  void aStructInTheOtherByteOrderIsRefusedUnlessThatChangesNothing() {
    refused(BAD, () -> Value.struct(ByteBuffer.allocate(4).putInt(0, 1)), "BIG_ENDIAN");
    assertEquals("struct of 4 bytes", Value.struct(ByteBuffer.allocate(4)).toString());
  }

  @Test
  void membersAreChecked() {
    StructType type =
        StructType.builder()
            .scalar("h", ElementType.HALF)
            .vector("v", ElementType.FLOAT, 3)
            .scalar("a", ElementType.DOUBLE, 2)
            .build();
    assertEquals(
        List.of(48, 16, 40), List.of(type.size(), type.alignment(), type.offsetOf("a[1]")));
    Struct struct = type.newStruct().set("h", 1.5f).set("a[1]", 0.1);
    assertEquals(
        List.of(1.5f, (short) 0x3E00, 0.1),
        List.of(struct.getFloat("h"), struct.getShort("h"), struct.getDouble("a[1]")));
    for (String path : List.of("", "x", "a[2]", "a[-1]", "v[3]", "h[0]", "a.b", "h.", "a[0")) {
      refused(BAD, () -> type.offsetOf(path), "\"" + path + "\"", "[h, v, a]");
    }
    refused(BAD, () -> struct.set("a[0]", 1), "double a[0]", "Integer 1");
    refused(BAD, () -> struct.set("v", Value.floats(1, 2, 3, 4)), "float3 v", "float4");
    refused(BAD, () -> struct.set("a", 1.0), "array");
    refused(BAD, () -> struct.getInt("v[0]"), "float v[0]", "int");
    refused(IndexOutOfBoundsException.class, () -> type.at(type.allocate(2).position(1), 1));
    refused(BAD, () -> type.allocate(Integer.MAX_VALUE), "structs");
    StructType.Builder builder = StructType.builder().scalar("x", ElementType.INT);
    refused(BAD, () -> builder.scalar("x", ElementType.INT), "\"x\"");
    refused(BAD, () -> builder.scalar("y", ElementType.INT, 1 << 16, 1 << 16), "2 GiB");
  }

  @Test
  void errorCodesHaveNames() {
    assertEquals(-54, ErrorCode.CL_INVALID_WORK_GROUP_SIZE.code());
    assertEquals(Optional.of(ErrorCode.CL_BUILD_PROGRAM_FAILURE), ErrorCode.of(-11));
    assertEquals(Optional.empty(), ErrorCode.of(-9999));
  }
}
