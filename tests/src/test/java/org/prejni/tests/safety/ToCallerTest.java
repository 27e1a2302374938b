package org.prejni.tests.safety;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.prejni.tests.support.Jvm;

/** A callback's exception reaches the Java code that called in, or else a handler; never both. */
class ToCallerTest {
  @ParameterizedTest
  @MethodSource("org.prejni.tests.safety.CountedPeerTest#jvms")
  void eachExceptionArrivesOnce(Jvm jvm) {
    jvm.run(ToCaller.class).assertClean();
  }
}
