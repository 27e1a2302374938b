package org.prejni.tests.deploy;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.prejni.tests.deploy.SampleApp.AGENTPATH;
import static org.prejni.tests.deploy.SampleApp.DIRECT;
import static org.prejni.tests.deploy.SampleApp.JAVAAGENT;
import static org.prejni.tests.deploy.SampleApp.NO_AGENT;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.prejni.tests.support.Build;
import org.prejni.tests.support.Jdk;
import org.prejni.tests.support.Outcome;

/** prejni-agent.jar as {@code -javaagent}. scripts/check/versions runs it on JDK 8 and 11. */
final class AgentJarTest {
  private static SampleApp app;

  @TempDir Path temporary;

  @BeforeAll
  static void build(@TempDir Path folder) throws IOException {
    app = SampleApp.buildIn(folder);
  }

  @AfterEach
  void nothingIsLeftBehind() {
    assertEquals(List.of(), List.of(temporary.toFile().list()));
  }

  @ParameterizedTest
  @MethodSource("org.prejni.tests.support.Jdk#all")
  void itServesAndRecordsWhatAgentpathDoes(Jdk jdk, @TempDir Path folder) throws IOException {
    Outcome library = run(jdk, AGENTPATH + "=report,config-output-dir=" + folder.resolve("a"));
    Outcome jar = run(jdk, JAVAAGENT + "=report,config-output-dir=" + folder.resolve("b"));
    assertEquals(DIRECT, jar.assertClean().out());
    assertTrue(jar.err().startsWith("prejni "), jar::toString);
    jar.assertPrinted("field access: direct\nJava calls:   direct\n");
    assertEquals(lookUps(library), lookUps(jar));
    assertTrue(lookUps(jar).contains("3 2 0 GetFieldID com/example/Sample plain I"), jar::toString);
    assertEquals(recording(folder.resolve("a")), recording(folder.resolve("b")));
  }

  @Test
  void itIsSilentWhereNativeAccessIsEnabled() {
    Outcome outcome = run(Jdk.NEWEST, "--illegal-native-access=deny", "-Xcheck:jni", JAVAAGENT);
    assertEquals("", outcome.assertClean().assertPrinted("all is well").err());
  }

  @Test
  void itKeepsToTheJvmsRuleForNativeAccess() {
    assertEquals(DIRECT, withoutNativeAccess("warn").assertPrinted("--enable-native-access").out());
    assertGoesOn(withoutNativeAccess("deny")).assertPrinted("IllegalCallerException");
  }

  @ParameterizedTest
  @CsvSource({
    "reprot, 1, 'unknown option \"reprot\"'",
    "manifest=/none, 1, /none: cannot be read",
    "help, 0, -javaagent:"
  })
  void optionsThatEndTheJvmPrintTheSame(String option, int status, String text) {
    Outcome jar = run(Jdk.NEWEST, JAVAAGENT + "=" + option).assertStatus(status);
    assertEquals(run(Jdk.NEWEST, AGENTPATH + "=" + option).output(), jar.output());
    jar.assertPrinted(text);
  }

  @Test
  void strictIsAllowed(@TempDir Path folder) throws IOException {
    Path manifest = folder.resolve("m.json");
    Files.writeString(
        manifest, "[{\"name\": \"com.example.Sample\", \"fields\": [{\"name\": \"plane\"}]}]");
    run(Jdk.OLDEST, JAVAAGENT + "=strict,manifest=" + manifest)
        .assertStatus(1)
        .assertPrinted("strict: com.example.Sample has no field \"plane\"");
  }

  /** An accent and a Chinese character, then an emoji. The shell makes them in any locale. */
  @ParameterizedTest
  @CsvSource({
    "\\303\\251 \\344\\270\\255=, 0, field access:",
    "\\360\\237\\230\\200.txt, 1, emoji"
  })
  void aPathKeepsItsBytesOrIsRefused(String name, int status, String text) {
    String script =
        "file=$0/$(printf \"$3\") && \"$1\" \"$2=report=$file\" -version && cat \"$file\" &&"
            + " rm \"$file\"";
    Outcome.of("sh", "-c", script, temporary.toString(), Jdk.OLDEST.tool("java"), JAVAAGENT, name)
        .assertStatus(status)
        .assertPrinted(text);
  }

  @ParameterizedTest
  @CsvSource({"17, true, true", "25, true, true", "17, true, false", "25, false, true"})
  void givenTwiceItIsOneAgentWithAllOptions(
      int version, boolean firstIsJar, boolean secondIsJar, @TempDir Path folder)
      throws IOException {
    Outcome outcome =
        run(
            new Jdk(version),
            (firstIsJar ? JAVAAGENT : AGENTPATH) + "=config-output-dir=" + folder,
            (secondIsJar ? JAVAAGENT : AGENTPATH) + "=report");
    assertEquals(DIRECT, outcome.assertClean().out());
    assertEquals(1, outcome.err().lines().filter(line -> line.endsWith(" report")).count());
    assertTrue(recording(folder).contains("\"plain\""));
    assertFalse(recording(folder).contains("org.prejni.agent"));
  }

  /** The JVM runs this jar's premain before it tells the library that it has started. */
  @Test
  void aLaterAgentpathStillTurnsTheScanOff(@TempDir Path folder) throws IOException {
    Path manifests = Files.createDirectories(folder.resolve("META-INF/native-image"));
    Files.writeString(manifests.resolve("jni-config.json"), "damaged");
    for (String scan : List.of("", "=scan=off")) {
      Outcome outcome =
          Outcome.of(
              SampleApp.java(
                  Jdk.OLDEST, JAVAAGENT, AGENTPATH + scan, "-cp", folder.toString(), "-version"));
      assertEquals(scan.isEmpty(), outcome.err().contains("jni-config.json"), outcome::toString);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"noexec", "ro", "size=4k"})
  void anUnfitTemporaryFolderIsPassedOver(String mount, @TempDir Path home) {
    Outcome outcome = mounted(mount, JAVAAGENT, "-Duser.home=" + home);
    assertEquals(DIRECT, outcome.assertClean().output());
    assertEquals(List.of(), List.of(home.toFile().list()));
  }

  @Test
  void withNoFitFolderTheLineNamesAFixThatWorks() {
    String home = "-Duser.home=/none";
    assertGoesOn(mounted("noexec", JAVAAGENT, home))
        .assertPrinted(temporary + " is mounted noexec; /dev/shm is mounted noexec; /none cannot")
        .assertPrinted("-Dprejni.agent.library=FILE");
    Outcome named = mounted("noexec", JAVAAGENT, home, "-Dprejni.agent.library=" + Build.agent());
    assertEquals(DIRECT, named.assertClean().output());
  }

  @ParameterizedTest
  @CsvSource({
    "17, -Dos.arch=riscv64, has no native library for linux-riscv64",
    "25, -Dos.name=Plan9, has no native library for plan9-",
    "25, -Dprejni.agent.library=/none.so, /none.so"
  })
  void onAnUnsupportedSystemTheApplicationStarts(int version, String option, String cause) {
    assertGoesOn(run(new Jdk(version), option, JAVAAGENT + "=report")).assertPrinted(cause);
  }

  @Test
  void aSecurityManagerDoesNotStopTheJvm() {
    Outcome.of(SampleApp.java(Jdk.OLDEST, "-Djava.security.manager", JAVAAGENT, "-version"))
        .assertClean()
        .assertPrinted("going on without the agent's jar: java.security.AccessControlException");
  }

  private Outcome run(Jdk jdk, String... options) {
    return Outcome.of(process(jdk, options));
  }

  private Outcome withoutNativeAccess(String rule) {
    ProcessBuilder java = process(Jdk.NEWEST, "--illegal-native-access=" + rule, JAVAAGENT);
    java.command().remove(SampleApp.NATIVE_ACCESS);
    return Outcome.of(java);
  }

  private ProcessBuilder process(Jdk jdk, String... options) {
    ProcessBuilder java = app.process(jdk, options);
    java.command().add(1, "-Djava.io.tmpdir=" + temporary);
    return java;
  }

  /** Mounts over the first two folders, in a namespace of its own, and lists them at the end. */
  private Outcome mounted(String mount, String... options) {
    String script =
        "for folder in \"$0\" /dev/shm; do mount -t tmpfs -o \"$1\" none \"$folder\" || exit; done;"
            + " shift; \"$@\" && find \"$0\" /dev/shm -mindepth 1";
    String[] wrapper = {
      "unshare", "--map-root-user", "--mount", "sh", "-c", script, temporary.toString(), mount
    };
    Outcome trial = Outcome.of(SampleApp.through(new ProcessBuilder("true"), wrapper));
    assumeTrue(trial.status() == 0, () -> "this user may not mount in a namespace: " + trial);
    return Outcome.of(SampleApp.through(process(Jdk.OLDEST, options), wrapper));
  }

  private static Outcome assertGoesOn(Outcome outcome) {
    assertEquals(NO_AGENT, outcome.assertClean().out());
    assertEquals(1, outcome.err().lines().count(), outcome::toString);
    return outcome.assertPrinted("prejni: going on without the agent's jar: ");
  }

  /**
   * The report's counts of calls, served calls and failures, for each of the binding's look-ups.
   */
  private static List<String> lookUps(Outcome outcome) {
    Stream<String> rows = outcome.err().lines().filter(line -> line.endsWith(" in libsample.so"));
    return rows.map(row -> row.strip().replaceAll("\\S+ ms|from .*", "").replaceAll(" +", " "))
        .map(String::strip)
        .sorted()
        .toList();
  }

  private static String recording(Path folder) throws IOException {
    return Files.readString(folder.resolve("reachability-metadata.json"));
  }
}
