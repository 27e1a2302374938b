package org.prejni.tests.safety;

import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.prejni.tests.support.Jdk;
import org.prejni.tests.support.Jvm;

/** A counted peer is destroyed once, after its last use, whoever closes it and when. */
class CountedPeerTest {
  static Stream<Jvm> jvms() {
    return Stream.of(
        Jvm.on(Jdk.OLDEST).options("-Xcheck:jni"),
        Jvm.on(Jdk.NEWEST),
        Jvm.on(Jdk.OLDEST).agent(),
        Jvm.on(Jdk.NEWEST).agent().options("-XX:+UseZGC"));
  }

  @ParameterizedTest
  @MethodSource("jvms")
  void isDestroyedOnceAfterItsLastUse(Jvm jvm) {
    jvm.run(CountedPeerScenarios.class).assertClean();
  }
}
