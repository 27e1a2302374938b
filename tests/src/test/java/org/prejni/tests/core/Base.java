package org.prejni.tests.core;

/** What {@link Sample} inherits, hides and overrides. */
class Base implements Greeter {
  static int fromBase = 44;

  int x = 11;

  @SuppressWarnings({"unused", "FieldCanBeFinal"})
  private int inherited = 33;

  int who() {
    return 1;
  }
}
