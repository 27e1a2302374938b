package org.prejni.tests.safety;

import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.prejni.tests.support.Build;
import org.prejni.tests.support.Jdk;
import org.prejni.tests.support.Jvm;
import org.prejni.tests.support.Outcome;

/** No write is lost, whatever moves objects, and access is direct only on the allow-list. */
class StressTest {
  enum Collector {
    G1("-XX:+UseG1GC"),
    SERIAL("-XX:+UseSerialGC"),
    PARALLEL("-XX:+UseParallelGC"),
    Z("-XX:+UseZGC"),
    GENERATIONAL_Z("-XX:+UseZGC -XX:+ZGenerational"),
    SHENANDOAH("-XX:+UseShenandoahGC"),
    GENERATIONAL_SHENANDOAH("-XX:+UseShenandoahGC -XX:ShenandoahGCMode=generational"),
    EPSILON("-XX:+UnlockExperimentalVMOptions -XX:+UseEpsilonGC -Xmx256m");

    final String options;

    Collector(String options) {
      this.options = options;
    }

    boolean isIn(Jdk jdk) {
      return switch (this) {
        case GENERATIONAL_Z -> jdk.version() == 21;
        case GENERATIONAL_SHENANDOAH -> jdk.version() >= 25;
        default -> true;
      };
    }

    boolean isDirectOn(Jdk jdk) {
      return System.getProperty("os.arch").equals("amd64")
          && Set.of(17, 21, 25).contains(jdk.version());
    }
  }

  private static final String WIDE_POINTERS = "-XX:-UseCompressedOops";
  private static final String WIDE_HEADERS = "-XX:-UseCompressedClassPointers";
  private static final String COMPACT_HEADERS = "-XX:+UseCompactObjectHeaders";

  @TempDir Path folder;

  static List<Arguments> configurations() {
    List<Arguments> all = new ArrayList<>();
    for (Jdk jdk : Jdk.all()) {
      for (Collector collector : Collector.values()) {
        if (collector.isIn(jdk)) {
          for (String layout : layouts(jdk, collector)) {
            all.add(Arguments.of(jdk, collector, layout, all.size() % 2 == 0 ? "return" : "exit"));
          }
        }
      }
    }
    return all;
  }

  private static List<String> layouts(Jdk jdk, Collector collector) {
    List<String> layouts = new ArrayList<>(List.of(""));
    // ZGC never compresses pointers.
    if (Set.of(Collector.G1, Collector.SERIAL, Collector.PARALLEL, Collector.SHENANDOAH)
        .contains(collector)) {
      layouts.add(WIDE_POINTERS + " " + WIDE_HEADERS);
    }
    if (jdk.version() >= 25 && collector != Collector.EPSILON) {
      layouts.add(COMPACT_HEADERS);
    }
    return layouts;
  }

  @ParameterizedTest(name = "{0} {1} {2} {3}")
  @MethodSource("configurations")
  void losesNoWrite(Jdk jdk, Collector collector, String layout, String ending) {
    Jvm jvm = small(jdk).agent().options((collector.options + " " + layout).split(" "));
    stress(jvm, ending, collector.isDirectOn(jdk));
  }

  @Test
  void losesNoWriteWithoutTheAgent() {
    stress(small(Jdk.NEWEST), "return", false);
  }

  @Test
  void losesNoWriteUnderJniChecks() {
    stress(small(Jdk.NEWEST).agent().options("-Xcheck:jni"), "exit", false);
  }

  /** A heap that fills quickly, and full collections that leave no garbage in place. */
  private static Jvm small(Jdk jdk) {
    return Jvm.on(jdk)
        .options("-Xms32m", "-Xmx32m", "-Xmn4m", "-XX:MarkSweepDeadRatio=0")
        .options("-XX:TieredStopAtLevel=1");
  }

  private void stress(Jvm jvm, String ending, boolean direct) {
    Outcome outcome =
        jvm.options("-agentpath:" + Build.testLibrary("safety_lingering_agent"))
            .run(Stress.class, folder.toString(), ending);
    assumeFalse(outcome.output().contains("GC not supported"), "this build lacks the collector");
    outcome
        .assertClean()
        .assertPrinted(direct ? "path: direct" : "path: JNI")
        .assertPrinted("lingered after the VM's death");
  }
}
