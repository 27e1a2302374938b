package org.prejni.tests.safety;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.prejni.tests.support.Jdk;
import org.prejni.tests.support.Jvm;

/** When two threads close a peer together, exactly one gets the pointer. */
class PeerRaceTest {
  private static final String JDKS = "org.prejni.tests.support.Jdk#all";

  @ParameterizedTest
  @MethodSource(JDKS)
  void withoutTheAgent(Jdk jdk) {
    Jvm.on(jdk).run(PeerRace.class, "jni", "jni").assertClean().assertPrinted("direct: false");
  }

  @Test
  void underJniChecks() {
    Jvm.on(Jdk.NEWEST)
        .agent()
        .options("-Xcheck:jni")
        .run(PeerRace.class, "jni", "jni")
        .assertClean();
  }

  @ParameterizedTest
  @MethodSource(JDKS)
  void bothDirect(Jdk jdk) {
    raceWithAgent(jdk, "direct", "direct");
  }

  @ParameterizedTest
  @MethodSource(JDKS)
  void oneOnEachPath(Jdk jdk) {
    raceWithAgent(jdk, "direct", "jni");
  }

  private static void raceWithAgent(Jdk jdk, String... paths) {
    boolean direct = jdk.hasDirectAccess();
    Jvm.on(jdk).agent().run(PeerRace.class, paths).assertClean().assertPrinted("direct: " + direct);
  }
}
