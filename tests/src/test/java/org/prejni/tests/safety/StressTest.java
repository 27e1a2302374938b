package org.prejni.tests.safety;

import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.prejni.tests.support.Build;
import org.prejni.tests.support.Jdk;
import org.prejni.tests.support.Jvm;
import org.prejni.tests.support.Outcome;

/**
 * Handles and the replaced functions give right results, whatever moves objects or stops threads.
 * For a longer run, set {@code prejni.stress.rounds}; {@code prejni.stress.options} adds JVM
 * options, such as a profiler's.
 */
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

    /**
     * Without generations, ZGC's generated GetIntField reads a freed page if its thread has been in
     * native code throughout a relocation, with or without the agent.
     */
    String[] optionsOn(Jdk jdk) {
      boolean misreads = this == Z && jdk.version() <= 21;
      return (options + (misreads ? " -XX:-UseFastJNIAccessors" : "")).split(" ");
    }

    /** Whether the agent counts critical sections itself, under those options. */
    boolean pinsOn(Jdk jdk) {
      return this == G1 || (jdk.version() < 25 && Set.of(SERIAL, PARALLEL).contains(this));
    }

    boolean marksConcurrently() {
      return !Set.of(SERIAL, PARALLEL, EPSILON).contains(this);
    }

    String verifier() {
      return switch (this) {
        case Z, GENERATIONAL_Z -> "-XX:+ZVerifyRoots -XX:+ZVerifyObjects";
        case SHENANDOAH, GENERATIONAL_SHENANDOAH -> "-XX:+ShenandoahVerify";
        default -> "-XX:+VerifyBeforeGC -XX:+VerifyAfterGC";
      };
    }
  }

  private static final String WIDE_POINTERS = "-XX:-UseCompressedOops";
  private static final String WIDE_HEADERS = "-XX:-UseCompressedClassPointers";
  private static final String COMPACT_HEADERS = "-XX:+UseCompactObjectHeaders";

  private static final List<String> ENDINGS = List.of("return", "exit", "halt");
  private static final int ROUNDS = Integer.getInteger("prejni.stress.rounds", 2);

  @TempDir Path folder;

  static List<Arguments> configurations() {
    List<Arguments> all = new ArrayList<>();
    for (Jdk jdk : Jdk.all()) {
      for (Collector collector : Collector.values()) {
        if (collector.isIn(jdk)) {
          for (String layout : layouts(jdk, collector)) {
            all.add(Arguments.of(jdk, collector, layout, ENDINGS.get(all.size() % ENDINGS.size())));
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
    String more = layout.isEmpty() ? collector.verifier() : layout;
    Jvm jvm = small(jdk).agent().options(collector.optionsOn(jdk)).options(more.split(" "));
    Outcome outcome = stress(jvm, ending, jdk.hasDirectAccess());
    if (jdk.hasDirectAccess()) {
      outcome.assertPrinted("data allocation calls" + (collector.pinsOn(jdk) ? " pins." : "."));
    }
  }

  /** Its sampler walks the stacks of threads that run. */
  @ParameterizedTest
  @MethodSource("org.prejni.tests.support.Jdk#all")
  void losesNoWriteUnderTheFlightRecorder(Jdk jdk) {
    String recording =
        "-XX:StartFlightRecording:settings=none,+jdk.ExecutionSample#enabled=true"
            + ",+jdk.ExecutionSample#period=1ms,+jdk.NativeMethodSample#enabled=true"
            + ",+jdk.NativeMethodSample#period=1ms,+jdk.ObjectAllocationSample#enabled=true"
            + ",filename="
            + folder.resolve("stress.jfr");
    stress(small(jdk).agent().options(recording), "exit", jdk.hasDirectAccess())
        .assertPrinted("Started recording");
  }

  static List<Arguments> concurrentMarkers() {
    return Jdk.all().stream()
        .flatMap(
            jdk ->
                Stream.of(Collector.values())
                    .filter(collector -> collector.isIn(jdk) && collector.marksConcurrently())
                    .map(collector -> Arguments.of(jdk, collector)))
        .toList();
  }

  @ParameterizedTest
  @MethodSource("concurrentMarkers")
  void keepsWhatItTakesFromAWeakReference(Jdk jdk, Collector collector) {
    Jvm jvm = small(jdk).agent().options("-Xmx64m", "-XX:+ExplicitGCInvokesConcurrent");
    ran(jvm.options(collector.optionsOn(jdk)).run(Revival.class));
  }

  /** Serial starts to collect soonest. Before JDK 25 the fence protects it, and then the gate. */
  @ParameterizedTest
  @MethodSource("org.prejni.tests.support.Jdk#all")
  void noCollectionStartsDuringACopy(Jdk jdk) {
    copyFor(jdk, 500 * ROUNDS);
  }

  /** Each run has only the moment after VMDeath, in which the fence must be back. */
  @RepeatedTest(8)
  void noCopyIsLostDuringExit() {
    copyFor(Jdk.NEWEST, 200);
  }

  private static void copyFor(Jdk jdk, int milliseconds) {
    Jvm jvm = small(jdk).agent().options("-XX:+UseSerialGC", "-Xmn2m", "-XX:SurvivorRatio=1");
    ran(jvm.run(LateStore.class, String.valueOf(milliseconds)));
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
    Jvm jvm =
        Jvm.on(jdk)
            .options("-Xms32m", "-Xmx32m", "-Xmn4m", "-XX:MarkSweepDeadRatio=0")
            .options("-XX:TieredStopAtLevel=1", "-XX:+UnlockDiagnosticVMOptions")
            .options("-agentpath:" + Build.testLibrary("safety_lingering_agent"));
    if (jdk.version() < 25) {
      // The VM would throw OutOfMemoryError once critical sections had delayed two collections.
      jvm.options("-XX:GCLockerRetryAllocationCount=10000");
    }
    String more = System.getProperty("prejni.stress.options");
    return more == null ? jvm : jvm.options(more.split(" "));
  }

  private Outcome stress(Jvm jvm, String ending, boolean direct) {
    return ran(jvm.run(Stress.class, folder.toString(), String.valueOf(ROUNDS), ending))
        .assertPrinted(direct ? "path: direct" : "path: JNI");
  }

  private static Outcome ran(Outcome outcome) {
    assumeFalse(outcome.output().contains("GC not supported"), "this build lacks the collector");
    return outcome.assertClean().assertPrinted("lingered after the VM's death");
  }
}
