package org.prejni.tests.lookup;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.io.IOException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.ProtectionDomain;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.prejni.tests.support.Jdk;
import org.prejni.tests.support.Jvm;
import org.prejni.tests.support.Outcome;

/** The same seed gives the same trace with and without the agent. Try others: -Dprejni.seed=N. */
class DifferentialTest {
  private static final long SEED = Long.getLong("prejni.seed", 1);
  private static final Map<String, List<String>> EXPECTED = new HashMap<>();

  @TempDir private static Path folder;

  static Stream<Arguments> collectors() {
    return Jdk.all().stream()
        .flatMap(
            jdk ->
                Stream.of("G1", "Serial", "Parallel", "Z", "Shenandoah")
                    .map(name -> Arguments.of(jdk, "-XX:+Use" + name + "GC")));
  }

  @ParameterizedTest
  @MethodSource("collectors")
  void onEveryCollector(Jdk jdk, String collector) throws IOException {
    compare(jdk, true, jvm(jdk).options(collector).agent(manifest()));
  }

  @ParameterizedTest
  @MethodSource("org.prejni.tests.support.Jdk#all")
  void whileCountingAndBesideAJavaAgent(Jdk jdk) throws IOException {
    Path jar =
        Jars.write(
            folder.resolve("java-agent.jar"),
            Map.of(
                "META-INF/MANIFEST.MF",
                "Premain-Class: %s\nCan-Retransform-Classes: true\n"
                    .formatted(JavaAgent.class.getName())));
    Jvm jvm = jvm(jdk).options("-javaagent:" + jar).agent("report");
    Report report = new Report(compare(jdk, true, jvm).assertPrinted("transformed").err());
    assertTrue(jdk.version() > 25 || report.served() > 10_000, report::text);
  }

  @ParameterizedTest
  @MethodSource("org.prejni.tests.support.Jdk#all")
  void underCheckedJni(Jdk jdk) throws IOException {
    Jvm jvm = jvm(jdk).options("-Xcheck:jni").agent(manifest(), "report");
    compare(jdk, false, jvm).assertPrinted("cache:        off: ").assertPrinted(" 0 served");
  }

  /** C2 would load classes at times of its own choosing. */
  private static Jvm jvm(Jdk jdk) {
    return Jvm.on(jdk).options("-XX:TieredStopAtLevel=1", "-Xmx128m");
  }

  private static String manifest() throws IOException {
    String entry =
        """
        {"name": "%s", "allDeclaredFields": true, "allDeclaredMethods": true,
         "allDeclaredConstructors": true}\
        """;
    String json =
        World.CLASSES.stream()
            .skip(1)
            .map(name -> entry.formatted(name.replace('/', '.')))
            .collect(Collectors.joining(",", "[", "]"));
    return "manifest=" + Files.writeString(folder.resolve("jni-config.json"), json);
  }

  private static Outcome compare(Jdk jdk, boolean breaksRules, Jvm withAgent) {
    String[] arguments = {"" + (SEED + jdk.version()), folder.toString(), "" + breaksRules};
    List<String> expected =
        EXPECTED.computeIfAbsent(
            jdk + " " + breaksRules,
            key -> covering(jvm(jdk).run(Scenario.class, arguments).assertClean().out()));
    Outcome outcome = withAgent.run(Scenario.class, arguments);
    assumeFalse(outcome.output().contains("GC not supported"), "this JDK lacks the collector");
    List<String> actual = outcome.assertClean().out().lines().toList();
    for (int i = 0; i < Math.min(expected.size(), actual.size()); i++) {
      assertEquals(expected.get(i), actual.get(i), "seed " + SEED + ", line " + (i + 1));
    }
    assertEquals(expected.size(), actual.size());
    return outcome;
  }

  /** The trace's lines, once it is clear that the generator reached every kind of case. */
  private static List<String> covering(String trace) {
    for (String sign :
        List.of(
            "own field: member",
            "own method: member g.I",
            "ExceptionInInitializerError",
            "Could not initialize class",
            "NoSuchFieldError",
            "NoSuchMethodError",
            "redefined: 0",
            "on load: g.C1@w",
            "attached 2 g.C",
            "größe I 1")) {
      assertTrue(trace.contains(sign), sign);
    }
    return trace.lines().toList();
  }

  /** Transforms the generated classes, and retransforms the JDK's that the scenario asks for. */
  public static final class JavaAgent implements ClassFileTransformer {
    public static void premain(String options, Instrumentation instrumentation)
        throws UnmodifiableClassException {
      instrumentation.addTransformer(new JavaAgent(), true);
      instrumentation.retransformClasses(Long.class, Object.class);
      System.err.println("transformed");
    }

    @Override
    public byte[] transform(
        ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
      return old != null || (name != null && name.startsWith("g/")) ? bytes.clone() : null;
    }
  }
}
