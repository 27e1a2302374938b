package org.prejni.tests.faults;

class Parent {
  static long inherited = 9;
  static int twin = 1;
}

/** JNI finds this field before the superclass's. */
interface Constants {
  int twin = 2;
}

/** What the sweeps bind and look up. It needs nothing but the JDK, so any loader can define it. */
public final class Target extends Parent implements Cloneable, Constants {
  static final int ANSWER = 42;
  static final int ZERO = 0;
  static final String NAME = "name";
  static long shared = 8;
  static int changing;

  int number = 7;
  long peer;

  int twice(int value) {
    return 2 * value;
  }

  void fail() {
    throw new ArithmeticException("for the handler");
  }

  static int negate(int value) {
    return -value;
  }

  /** {@link CoreSweeps#newTarget}'s loaders do not find it. */
  interface Hidden {}

  interface Needy {
    Hidden NOTHING = null;
  }
}
