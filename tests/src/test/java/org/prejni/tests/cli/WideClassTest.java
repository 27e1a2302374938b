package org.prejni.tests.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.prejni.tests.cli.Samples.json;
import static org.prejni.tests.cli.Samples.write;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.prejni.tests.support.Build;
import org.prejni.tests.support.Jdk;
import org.prejni.tests.support.Jvm;
import org.prejni.tests.support.Outcome;

/** A class of many fields is read from HotSpot's own table, since JVMTI takes quadratic time. */
class WideClassTest {
  /** Enough for indexes of three bytes in HotSpot's compressed table. */
  private static final int FIELDS = 13_000;

  /** Each declaration, with the type of its slot. HotSpot stores more for some of them. */
  private static final List<List<String>> KINDS =
      List.of(
          List.of("static final int F%d = 7;", "int_constant"),
          List.of("static volatile long F%d;", "static_long_field"),
          List.of("public java.util.List<String> F%d;", "object_field"),
          List.of("private transient byte F%d;", "byte_field"));

  @SuppressWarnings("NullAway.Init")
  @TempDir
  static Path folder;

  @BeforeAll
  static void compile() throws IOException {
    String fields =
        IntStream.range(0, FIELDS)
            .mapToObj(i -> KINDS.get(i % KINDS.size()).get(0).formatted(i))
            .collect(Collectors.joining("\n"));
    Samples.compile(
        folder,
        "class Wide { %s } class Main extends Wide { public static void main(String[] a) {} }"
            .formatted(fields));
    write(folder.resolve("all.json"), json("[{'name': 'Wide', 'allDeclaredFields': true}]"));
    write(
        folder.resolve("miss.json"),
        json("[{'name': 'Main', 'fields': [{'name': 'F12999'}, {'name': 'f12997'}]}]"));
  }

  @ParameterizedTest
  @MethodSource("org.prejni.tests.support.Jdk#all")
  void theCommandFindsEveryField(Jdk jdk) {
    List<String> expected = new ArrayList<>(List.of("prejni_class klass;"));
    IntStream.range(0, FIELDS)
        .mapToObj(String::valueOf)
        .sorted()
        .map(i -> "prejni_" + KINDS.get(Integer.parseInt(i) % KINDS.size()).get(1) + " f_F" + i)
        .forEach(slot -> expected.add(slot + ";"));
    String header =
        Prejni.run(folder, "generate", "--java-home", "" + jdk.home(), "-cp", ".", "all.json")
            .assertClean()
            .out();
    assertEquals(
        expected,
        header.lines().filter(line -> line.startsWith("    prejni_")).map(String::strip).toList());
  }

  /** The other agent ends the JVM if JVMTI is asked for the fields of a wide class. */
  @ParameterizedTest
  @MethodSource("org.prejni.tests.support.Jdk#all")
  void theAgentChecksItWithoutJvmti(Jdk jdk) {
    Jvm jvm =
        Jvm.on(jdk)
            .classPath("" + folder)
            .options("-agentpath:" + Build.testLibrary("no_wide_classes"))
            .agent("strict", "manifest=" + folder.resolve("miss.json"));
    Outcome outcome = Outcome.of(jvm.process("Main")).assertStatus(1);
    outcome.assertPrinted("Main has no field \"f12997\"; it has \"static long F12997\"");
    assertFalse(outcome.output().contains("F12999"), outcome::toString);
  }

  @Test
  void onlyTheFirstMissesGetACandidate() throws IOException {
    String misses =
        IntStream.range(0, 1000)
            .mapToObj("{'name': 'G%d'}"::formatted)
            .collect(Collectors.joining(","));
    write(folder.resolve("many.json"), json("[{'name': 'Wide', 'fields': [" + misses + "]}]"));
    Outcome outcome = Prejni.run(folder, "check", "-cp", ".", "many.json").assertStatus(1);
    outcome.assertPrinted("1000 errors");
    assertEquals(32, outcome.out().lines().filter(line -> line.contains("it has")).count());
  }
}
