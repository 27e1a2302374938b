package org.prejni.tests.lookup;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.prejni.tests.support.Build;
import org.prejni.tests.support.Jdk;
import org.prejni.tests.support.Jvm;
import org.prejni.tests.support.Outcome;

/** The manifests that the agent finds by itself. */
class ScanTest {
  private static final String ENTRY = "META-INF/native-image/g/a/jni-config.json";
  private static final String JSON =
      """
      [{"name": "app.Main", "fields": [{"name": "peer"}, {"name": "absent"}]}]\
      """;

  @TempDir private static Path folder;

  @BeforeAll
  static void buildApplication() throws IOException {
    String source = "package app; class Main { long peer; public static void main(String[] a) {} }";
    Path file = Files.writeString(folder.resolve("Main.java"), source);
    ToolProvider javac = ToolProvider.findFirst("javac").orElseThrow();
    assertEquals(
        0, javac.run(System.out, System.err, "--release", "17", "-d", "" + folder, "" + file));
    Path library = Jars.write(folder.resolve("library.jar"), Map.of(ENTRY, JSON));
    Jars.write(
        folder.resolve("app.jar"),
        Map.of(
            "META-INF/MANIFEST.MF",
            "Main-Class: app.Main\nClass-Path: library.jar\n",
            "app/Main.class",
            folder.resolve("app/Main.class"),
            "BOOT-INF/lib/inner.jar",
            library));
    Jars.write(folder.resolve("damaged.jar"), Map.of(ENTRY, "[\n{\"name\": 3}]"));
    Files.createDirectories(folder.resolve("a b").resolve(ENTRY).getParent());
    Files.writeString(folder.resolve("a b").resolve(ENTRY), JSON);
  }

  private static Outcome run(Jvm jvm, String... tail) {
    return Outcome.of(jvm.process(tail).directory(folder.toFile())).assertClean();
  }

  private static List<String> found(Outcome outcome) {
    return outcome
        .err()
        .lines()
        .filter(line -> line.startsWith("found:"))
        .map(line -> line.replaceAll("found: +", "").replace(folder + "/", ""))
        .map(line -> line.replace(ENTRY, ""))
        .sorted()
        .toList();
  }

  @Test
  void findsThemInJarsAndFoldersAndWarnsOfADamagedOne() {
    Jvm jvm = Jvm.on(Jdk.OLDEST).classPath(".:a b:none.jar:damaged.jar:library.jar");
    // What was only found is not held to `strict`.
    Outcome outcome = run(jvm.agent("report", "strict"), "app.Main");
    outcome.assertPrinted("prejni: warning: ").assertPrinted(ENTRY + ": [0].name: must be");
    outcome.assertPrinted("1 resolved ahead").assertPrinted("has no field \"absent\"");
    assertEquals(
        List.of("a b/", "library.jar!/"),
        found(outcome).stream().filter(path -> !path.startsWith("damaged")).toList());
  }

  @Test
  void followsAJarsClassPathAndLooksIntoNestedJars() {
    assertEquals(
        List.of("app.jar!/BOOT-INF/lib/inner.jar!/", "library.jar!/"),
        found(run(Jvm.on(Jdk.NEWEST).agent("report"), "-jar", "app.jar")));
  }

  @ParameterizedTest
  @MethodSource("org.prejni.tests.support.Jdk#all")
  void findsThemOnTheModulePath(Jdk jdk) {
    Jvm jvm = Jvm.on(jdk).classPath(".").options("-p", "library.jar").agent("report");
    assertEquals(List.of("library.jar!/"), found(run(jvm, "app.Main")));
  }

  @Test
  void scanOffReadsNothingEvenIfItComesSecond() {
    for (Jvm jvm : List.of(Jvm.on(Jdk.OLDEST), Jvm.on(Jdk.OLDEST).agent())) {
      jvm.classPath("app.jar:damaged.jar").agent("scan=off", "report");
      Outcome outcome = run(jvm, "app.Main").assertPrinted("0 resolved ahead");
      assertFalse(outcome.err().contains(ENTRY), outcome::toString);
    }
  }

  @Test
  void followsALaterAgentThatChangesTheClassPath() {
    String other = "-agentpath:" + Build.testLibrary("lookup_other_agent") + "=cp=.:library.jar";
    Jvm jvm = Jvm.on(Jdk.OLDEST).classPath(".:a b").agent("report").options(other);
    assertEquals(List.of("library.jar!/"), found(run(jvm, "app.Main")));
  }

  @Test
  void findsRelativePathsWhileTheStartingJvmIsInAnotherFolder() throws IOException {
    // This one keeps the search busy until the other agent has left.
    String many = "[" + "{\"name\": \"app.Absent\"},".repeat(30_000) + JSON.substring(1);
    Jars.write(folder.resolve("large.jar"), Map.of(ENTRY, many));
    String other = "-agentpath:" + Build.testLibrary("lookup_other_agent") + "=away";
    Jvm jvm = Jvm.on(Jdk.OLDEST).classPath("large.jar:.:a b").agent("report");
    assertEquals(
        List.of("a b/", "large.jar!/", "library.jar!/"),
        found(run(jvm.options(other, "-p", "library.jar"), "app.Main")));
  }
}
