package org.prejni.tests.safety;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.prejni.tests.support.Jdk;
import org.prejni.tests.support.Jvm;

/** A binding works each time it is loaded again, and keeps none of its loaders alive. */
class ReloadingTest {
  private static final String SHARED = "safety_plugin_shared";
  private static final String STATIC = "safety_plugin_static";
  private static final String TWIN = "safety_plugin_static_twin";

  @ParameterizedTest(name = "JDK {0}, agent: {1}")
  @CsvSource({"17, true", "21, false"})
  void linkedToTheSharedLibrary(int version, boolean agent) {
    reload(new Jdk(version), agent, SHARED);
  }

  @ParameterizedTest(name = "JDK {0}, agent: {1}")
  @CsvSource({"17, false", "25, true"})
  void twoStaticCopies(int version, boolean agent) {
    reload(new Jdk(version), agent, STATIC, TWIN);
  }

  @Test
  void allTogetherUnderJniChecks() {
    reload(Jvm.on(Jdk.NEWEST).options("-Xcheck:jni"), 20, false, SHARED, STATIC, TWIN);
  }

  private static void reload(Jdk jdk, boolean agent, String... libraries) {
    // Serial collects fastest, but the agent is to be seen on the default collector.
    Jvm jvm = agent ? Jvm.on(jdk).agent() : Jvm.on(jdk).options("-XX:+UseSerialGC");
    reload(jvm, 1000, agent && jdk.hasDirectAccess(), libraries);
  }

  private static void reload(Jvm jvm, int rounds, boolean direct, String... libraries) {
    Stream<String> settings = Stream.of(String.valueOf(rounds), String.valueOf(direct));
    // Each round takes a full collection, which these options keep short.
    jvm.options("-Xms16m", "-Xmx16m", "-XX:TieredStopAtLevel=1", "-XX:ParallelGCThreads=1")
        .run(Reloading.class, Stream.concat(settings, Stream.of(libraries)).toArray(String[]::new))
        .assertClean()
        .assertPrinted("reloaded " + rounds + " times");
  }
}
