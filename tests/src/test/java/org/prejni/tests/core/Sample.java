package org.prejni.tests.core;

import java.util.List;

/** What the native tests look at. It needs only the JDK, so any loader can define it. */
@SuppressWarnings({"HidingField", "unused"})
public final class Sample extends Base {
  static final boolean BOOLEAN = true;
  static final byte BYTE = -128;
  static final char CHAR = '\uffee';
  static final short SHORT = -32000;
  static final int INT = 0x89abcdef;
  static final long LONG = 0x8123456789abcdefL;
  static final float FLOAT = -1.5e30f;
  static final double DOUBLE = Math.PI;
  static final Object OBJECT = new Object();
  static final long ZERO = 0;

  static boolean staticBoolean;
  static byte staticByte;
  static char staticChar;
  static short staticShort;
  static int staticInt;
  static long staticLong;
  static float staticFloat;
  static double staticDouble;
  static Object staticObject;

  boolean z;
  byte b;
  char c;
  short s;
  int i;
  long j;
  float f;
  double d;
  Object l;
  long x = 22;
  volatile long shared;
  private long address;

  Sample(int i) {
    if (i < 0) {
      fail();
    }
    this.i = i;
  }

  /** Returns a sample whose fields equal the constants. */
  public static Sample filled() {
    Sample sample = new Sample(0);
    sample.z = BOOLEAN;
    sample.b = BYTE;
    sample.c = CHAR;
    sample.s = SHORT;
    sample.i = INT;
    sample.j = LONG;
    sample.f = FLOAT;
    sample.d = DOUBLE;
    sample.l = OBJECT;
    return sample;
  }

  /** Returns a sample whose fields are 0. */
  public static Sample empty() {
    return new Sample(0);
  }

  @Override
  public String toString() {
    return List.of(z, b, c, s, i, j, f, d).toString();
  }

  boolean echo(boolean value) {
    return value;
  }

  byte echo(byte value) {
    return value;
  }

  char echo(char value) {
    return value;
  }

  short echo(short value) {
    return value;
  }

  int echo(int value) {
    return value;
  }

  long echo(long value) {
    return value;
  }

  float echo(float value) {
    return value;
  }

  double echo(double value) {
    return value;
  }

  Object echo(Object value) {
    return value;
  }

  static boolean staticEcho(boolean value) {
    return value;
  }

  static byte staticEcho(byte value) {
    return value;
  }

  static char staticEcho(char value) {
    return value;
  }

  static short staticEcho(short value) {
    return value;
  }

  static int staticEcho(int value) {
    return value;
  }

  static long staticEcho(long value) {
    return value;
  }

  static float staticEcho(float value) {
    return value;
  }

  static double staticEcho(double value) {
    return value;
  }

  static Object staticEcho(Object value) {
    return value;
  }

  @Override
  int who() {
    return 2;
  }

  Sample pair(Sample[] samples, List<?> list) {
    return this;
  }

  @SuppressWarnings("DoNotCallSuggester")
  void fail() {
    throw new ArithmeticException("as asked");
  }
}
