package org.prejni.tests.agent;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.prejni.tests.agent.Samples.Child;
import org.prejni.tests.agent.Samples.Parent;
import org.prejni.tests.support.Jdk;
import org.prejni.tests.support.Jvm;
import org.prejni.tests.support.Outcome;

class AgentOptionsTest {
  private static final String PREFIX = Samples.class.getName() + "$";

  private static Outcome run(String... options) {
    return Jvm.on(Jdk.OLDEST).agent(options).run(UseChild.class);
  }

  private static String manifest(Path folder, String json) throws IOException {
    return "manifest=" + Samples.manifest(folder.resolve("m.json"), json);
  }

  /** The report's lines from its first class on, with single spaces and no handle or offset. */
  private static List<String> rows(String report) {
    return report
        .lines()
        .dropWhile(line -> !line.startsWith(PREFIX))
        .map(line -> line.replaceAll("^ +(\\d+|-) ", "").replace(PREFIX, "@"))
        .map(line -> line.replaceAll(" +", " ").strip())
        .toList();
  }

  @ParameterizedTest
  @ValueSource(strings = {"reprot", "direct=no", "direct", "strict=1", "manifest", "report="})
  void badOptionStopsTheStartWithOneLine(String option) {
    assertEquals(
        "prejni: %s option \"%s\"; the options are manifest=PATH, scan=off, cache=off, direct=off, strict, config-output-dir=DIR, config-merge-dir=DIR, report[=FILE], help\n"
            .formatted(option.equals("reprot") ? "unknown" : "malformed", option),
        run("strict", option).assertStatus(1).output());
  }

  @Test
  void badPathStopsTheStartWithOneLine(@TempDir Path folder) throws IOException {
    assertEquals(
        "prejni: " + folder + "/m.json: [0].name: must be a string, not a number\n",
        run(manifest(folder, "[\n  {'name': 3}\n]")).assertStatus(1).output());
    assertEquals(
        "prejni: " + folder + "/none: cannot be read: No such file or directory\n",
        run("manifest=" + folder + "/none").assertStatus(1).output());
    assertEquals(
        "prejni: " + folder + "/none/r: the report cannot be written: No such file or directory\n",
        run("report=" + folder + "/none/r").assertStatus(1).output());
  }

  @Test
  void helpListsTheOptionsAndRunsNothing() {
    Outcome outcome = run("help").assertStatus(0).assertPrinted("  report[=FILE]  ");
    assertFalse(outcome.out().contains("child made"));
  }

  @Test
  void saysNothingUnlessAsked(@TempDir Path folder) throws IOException {
    assertEquals(
        "parent made\nchild made\n",
        run(manifest(folder, "[{'name': '@Child', 'fields': [{'name': 'no'}]}]"))
            .assertClean()
            .output());
  }

  @Test
  void strictNamesEveryMissOfALoadedClass(@TempDir Path folder) throws IOException {
    Outcome outcome =
        run(
            "strict",
            manifest(
                folder,
                """
                [{'name': '@Child', 'fields': [{'name': 'hiden'}],
                  'methods': [{'name': 'run', 'parameterTypes': ['long', 'java.lang.String[]']}]}]
                """));
    assertEquals("parent made\n", outcome.assertStatus(1).out());
    assertEquals(
        """
        prejni: strict: @Child has no field "hiden"; it has "int hidden" (listed in m.json)
        prejni: strict: @Child has no method "run(long, java.lang.String[])"; \
        it has "void run(int, java.lang.String[])" (listed in m.json)
        """,
        outcome.err().replace(PREFIX, "@").replace(folder + "/", ""));
  }

  @Test
  void strictPassesOverWhatDoesNotApply(@TempDir Path folder) throws IOException {
    String json =
        """
        [{'name': 'never.Loaded', 'fields': [{'name': 'no'}]},
         {'name': '@Child', 'condition': {'typeReachable': 'never.Loaded'},
          'fields': [{'name': 'no'}]},
         {'name': '@Child', 'fields': [{'name': 'SHARED'}], 'methods': [{'name': 'label'}]}]
        """;
    assertEquals("", run("strict", manifest(folder, json)).assertClean().err());
  }

  @ParameterizedTest
  @ValueSource(strings = {"java.lang.String", "@Child"})
  void strictWaitsForTheCondition(String condition, @TempDir Path folder) throws IOException {
    String json =
        "{'jni': [{'type': '@Parent', 'condition': {'typeReached': '%s'}, 'fields': [{'name': 'y'}]}]}"
            .formatted(condition);
    Outcome outcome = run("strict", manifest(folder, json)).assertStatus(1);
    outcome.assertPrinted("Parent has no field \"y\"");
    assertEquals(condition.equals("@Child") ? "parent made\n" : "", outcome.out());
  }

  @Test
  void reportShowsEachMember(@TempDir Path folder) throws IOException {
    Samples.manifest(
        folder.resolve("a b/META-INF/native-image/x/reachability-metadata.json"),
        """
        {'reflection': [{'type': '@Parent', 'jniAccessible': true, 'allPublicFields': true,
          'fields': [{'name': 'flag'}, {'name': 'values'}, {'name': 'created'}]}]}
        """);
    String second =
        manifest(
            folder,
            """
            [{'name': '@Child', 'fields': [{'name': 'größe'}, {'name': 'hiden'}],
              'methods': [{'name': 'run'}, {'name': '<init>', 'parameterTypes': ['int']}]},
             {'name': '@Twins', 'fields': [{'name': '𝑥y'}]}]
            """);
    String report =
        Jvm.on(Jdk.OLDEST)
            .agent("manifest=" + folder.resolve("a b"), second, "report", "scan=off")
            .run(Bind.class)
            .assertClean()
            .assertPrinted("field access: direct\n")
            .assertPrinted("10 resolved ahead, 1 on demand")
            .err();
    assertEquals(
        """
        @Child
        missing: @Child has no field "hiden"; it has "int hidden" (listed in m.json)
        ahead direct byte größe
        on demand direct int hidden
        ahead JNI (method) <init>(int)
        ahead JNI (method) void run()
        ahead JNI (method) void run(int, java.lang.String[])
        @Named
        ahead direct static int SHARED
        @Parent
        ahead direct static long created
        ahead JNI (volatile) long flag
        ahead JNI (object) int[] values
        ahead direct int x
        @Twins
        ahead direct long 𝑥y
        """
            .lines()
            .toList(),
        rows(report.replace(folder + "/", "")));
    assertTrue(report.matches("(?s).* 12  ahead +direct +int x\n.*"), report);
  }

  @ParameterizedTest
  @MethodSource("org.prejni.tests.support.Jdk#all")
  void reportOfAProgramWithNoTableSaysThatAccessIsDirect(Jdk jdk) {
    Jvm.on(jdk)
        .agent("report", "scan=off")
        .run(UseChild.class)
        .assertClean()
        .assertPrinted("field access: direct\n");
  }

  @Test
  void reportSaysWhyAccessIsNotDirect() {
    Jvm.on(Jdk.OLDEST)
        .agent("direct=off", "report")
        .run(Bind.class)
        .assertClean()
        .assertPrinted("field access: JNI: the agent has the option direct=off\n")
        .assertPrinted("JNI (this JVM)");
  }

  @ParameterizedTest
  @MethodSource("org.prejni.tests.support.Jdk#all")
  void reportsOnRequestAndAtExit(Jdk jdk, @TempDir Path folder) throws IOException {
    Outcome outcome =
        Jvm.on(jdk)
            .agent("report=" + folder + "/report-{pid}.txt", "scan=off")
            .run(Dump.class, jdk.tool("jcmd"), folder.toString())
            .assertClean();
    String report = Files.readString(folder.resolve("report-" + outcome.out().strip() + ".txt"));
    assertTrue(report.contains("0 resolved ahead, 2 on demand"), report);
  }

  @Test
  void recordsWhatATableIsGivenWithoutALookUp(@TempDir Path folder) throws IOException {
    String listed = manifest(folder, "[{'name': '@Child', 'allDeclaredFields': true}]");
    Jvm.on(Jdk.OLDEST).agent(listed, "config-output-dir=" + folder).run(Bind.class).assertClean();
    String recorded = Files.readString(folder.resolve("reachability-metadata.json"));
    assertTrue(recorded.contains("\"hidden\"") && recorded.contains("$Parent"), recorded);
    assertFalse(recorded.contains("größe"), recorded);
  }

  static final class UseChild {
    public static void main(String[] arguments) {
      new Parent().run();
      System.out.println("parent made");
      Later.run();
    }

    /** Apart, so that verifying the main class does not touch {@link Child}. */
    static final class Later {
      static void run() {
        new Child().run();
        System.out.println("child made");
      }
    }
  }

  static final class Bind {
    /** A field's name becomes U+1D465 and a y, in modified UTF-8. */
    static final Class<?> KEPT = Samples.define(Map.of("padding", "\355\240\265\355\261\245y"));

    public static void main(String[] arguments) {
      new Child().run();
      Probe.askAgent(Child.class, "x", "I", false);
      Probe.askAgent(Child.class, "hidden", "I", false);
    }
  }

  static final class Dump {
    public static void main(String[] arguments) throws IOException {
      String pid = Long.toString(ProcessHandle.current().pid());
      new Child().run();
      Probe.askAgent(Child.class, "x", "J", false);
      Outcome.of(arguments[0], pid, "JVMTI.data_dump").assertStatus(0);
      String report = Files.readString(Path.of(arguments[1], "report-" + pid + ".txt"));
      assertEquals(List.of("@Child", "on demand direct long x"), rows(report));
      Probe.askAgent(Child.class, "hidden", "I", false);
      System.out.println(pid);
    }
  }
}
