package org.prejni.tests.core;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.prejni.tests.support.Jdk;
import org.prejni.tests.support.Jvm;

/** Binding runs no initialiser; the first use of one of a class's handles does. */
final class FirstUseTest {
  @ParameterizedTest
  @MethodSource("org.prejni.tests.support.Jdk#all")
  void initialisesAClass(Jdk jdk) {
    for (Jvm jvm : new Jvm[] {Jvm.on(jdk).options("-Xcheck:jni"), Jvm.on(jdk).agent()}) {
      jvm.run(FirstUse.class).assertClean().assertPrinted("all is well");
    }
  }
}
