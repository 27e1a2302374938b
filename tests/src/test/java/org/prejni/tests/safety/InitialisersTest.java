package org.prejni.tests.safety;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.prejni.tests.support.Jdk;
import org.prejni.tests.support.Jvm;

/** A table that binds at first use lets two classes load its library from their initialisers. */
class InitialisersTest {
  @ParameterizedTest
  @MethodSource("org.prejni.tests.support.Jdk#all")
  void doNotDeadlock(Jdk jdk) {
    for (Jvm jvm : new Jvm[] {Jvm.on(jdk).options("-Xcheck:jni"), Jvm.on(jdk).agent()}) {
      jvm.run(Initialisers.class).assertClean().assertPrinted("sum: 42");
    }
  }
}
