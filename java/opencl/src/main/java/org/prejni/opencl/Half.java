package org.prejni.opencl;

/** Converts between {@code float} and the bits of OpenCL's {@code half}, IEEE 754's binary16. */
public final class Half {
  private static final int SIGN = 0x8000;
  private static final int INFINITY = 0x7C00;
  private static final int QUIET_NAN = 0x7E00;
  private static final int FRACTION = 0x3FF;
  private static final int FRACTION_BITS = 10;
  private static final int LEAST_EXPONENT = -14;

  /** How many more bits a float's fraction has. */
  private static final int EXTRA_BITS = 13;

  private Half() {}

  /** Returns the nearest half, or the even one of two. From 65,520 on, that is infinity. */
  public static short fromFloat(float value) {
    int bits = Float.floatToRawIntBits(value);
    int sign = (bits >>> Short.SIZE) & SIGN;
    if (Float.isNaN(value)) {
      return (short) (sign | QUIET_NAN | ((bits >>> EXTRA_BITS) & FRACTION));
    }
    int exponent = Math.max(Math.getExponent(value), LEAST_EXPONENT);
    // In units of the last place. Adding them carries the leading 1 into the exponent.
    long units = (long) Math.rint(Math.scalb(Math.abs(value), FRACTION_BITS - exponent));
    int scale = (exponent - LEAST_EXPONENT) << FRACTION_BITS;
    return (short) (sign | (int) Math.min(scale + Math.min(units, INFINITY), INFINITY));
  }

  /** Returns the half's value, which a float always holds exactly. */
  public static float toFloat(short half) {
    int sign = (half & SIGN) << Short.SIZE;
    int fraction = half & FRACTION;
    int exponent = (half & INFINITY) >>> FRACTION_BITS;
    int magnitude;
    if ((half & INFINITY) == INFINITY) {
      magnitude = Float.floatToRawIntBits(Float.POSITIVE_INFINITY) | (fraction << EXTRA_BITS);
    } else {
      float units = exponent == 0 ? fraction : fraction + FRACTION + 1;
      int scale = Math.max(exponent - 1, 0) + LEAST_EXPONENT - FRACTION_BITS;
      magnitude = Float.floatToRawIntBits(Math.scalb(units, scale));
    }
    return Float.intBitsToFloat(sign | magnitude);
  }

  public static short[] fromFloats(float... values) {
    short[] halves = new short[values.length];
    for (int i = 0; i < values.length; i++) {
      halves[i] = fromFloat(values[i]);
    }
    return halves;
  }

  public static float[] toFloats(short... halves) {
    float[] values = new float[halves.length];
    for (int i = 0; i < halves.length; i++) {
      values[i] = toFloat(halves[i]);
    }
    return values;
  }
}
