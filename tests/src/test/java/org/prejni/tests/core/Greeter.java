package org.prejni.tests.core;

/** Gives {@link Sample} a field and a default method. */
interface Greeter {
  int FROM_INTERFACE = 55;

  default int greet() {
    return 66;
  }
}
