package org.prejni.tests.opencl;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.prejni.tests.docs.Page;
import org.prejni.tests.support.Build;
import org.prejni.tests.support.Jdk;
import org.prejni.tests.support.Outcome;

/** The jars as {@code mvn install} leaves them, used by a project outside the checkout. */
final class InstalledJarTest {
  private static final String MAIN = "com.example.app.Main";
  private static final String RESULT = "[100, 101, 102], 100 queued, 100 inline\n";
  private static final String AGENT = "-agentpath:" + Build.agent() + "=report";
  private static final String LIBRARY =
      "-Dprejni.opencl.library=" + Build.folder().resolve("lib/libprejni-opencl.so");

  private static MavenUser user;

  /** The {@code java.io.tmpdir} of each JVM. */
  @TempDir Path temporary;

  @BeforeAll
  static void install(@TempDir Path folder) throws IOException {
    user = MavenUser.setUp(folder);
  }

  @AfterEach
  void nothingIsLeftBehind() {
    assertEquals(List.of(), List.of(temporary.toFile().list()));
  }

  @Test
  void onlyTheProductIsInstalled() {
    assertEquals(
        Set.of(
            "prejni-parent",
            "prejni-agent",
            "prejni-annotations",
            "prejni-dispatch",
            "prejni-opencl"),
        Set.of(user.repository().resolve("org/prejni").toFile().list()));
    assertEquals(
        List.of(user.artifact("prejni-opencl", ".jar"), user.artifact("prejni-dispatch", ".jar")),
        Stream.of(user.path().split(File.pathSeparator)).skip(1).map(Path::of).toList());
  }

  @ParameterizedTest
  @CsvSource({"opencl, Context", "dispatch, Dispatcher"})
  void sourcesAndJavadocAreInstalled(String module, String type) throws IOException {
    String file = "org/prejni/" + module + "/" + type;
    try (ZipFile sources = new ZipFile(user.artifact("prejni-" + module, "-sources.jar").toFile());
        ZipFile pages = new ZipFile(user.artifact("prejni-" + module, "-javadoc.jar").toFile())) {
      assertNotNull(sources.getEntry(file + ".java"));
      assertFalse(sources.stream().anyMatch(entry -> entry.getName().endsWith(".so")));
      assertNotNull(pages.getEntry("org.prejni." + module + "/" + file + ".html"));
    }
  }

  @Test
  void theReadmesProgramRuns(@TempDir Path folder) throws IOException {
    Path source = folder.resolve("Twice.java");
    Files.writeString(source, Page.named("README.md").only("java").text());
    assertResult("[2.0, 4.0, 6.0]\n", java(Jdk.OLDEST, "-cp", user.path(), source.toString()));
  }

  @ParameterizedTest
  @CsvSource({"17, false", "17, true", "25, false", "25, true"})
  void aKernelRunsWithAndWithoutTheAgent(int version, boolean modules) {
    Jdk jdk = new Jdk(version);
    String access =
        "--enable-native-access="
            + (modules ? "org.prejni.opencl,org.prejni.dispatch" : "ALL-UNNAMED");
    assertEquals("", assertResult(RESULT, app(jdk, modules, access)).err());
    // The manifest lists nothing that JDK 17 lacks, which leaves three methods of memory segments.
    assertResult(RESULT, app(jdk, modules, access, AGENT))
        .assertPrinted("field access: direct")
        .assertPrinted("resolved ahead, " + (version < 21 ? 0 : 3) + " on demand");
  }

  @ParameterizedTest
  @CsvSource({"false, ALL-UNNAMED", "true, org.prejni.opencl"})
  void withoutNativeAccessTheNewestJdkWarns(boolean modules, String module) {
    assertResult(RESULT, app(Jdk.NEWEST, modules))
        .assertPrinted("WARNING: Use --enable-native-access=" + module);
  }

  @ParameterizedTest
  @CsvSource({
    "17, SEPARATE, false",
    "25, SEPARATE, true",
    "17, SHARED_DISPATCH, true",
    "25, SHARED_DISPATCH, false",
    "17, MODULE_LAYERS, false",
    "25, MODULE_LAYERS, true"
  })
  void twoClassLoadersRunAtOnce(int version, Hosts.TwoLoaders.Kind kind, boolean agent) {
    ProcessBuilder host = host(new Jdk(version), Hosts.TwoLoaders.class, kind.name());
    host.command().add(1, "--enable-native-access=ALL-UNNAMED");
    if (agent) {
      host.command().add(1, AGENT);
    }
    assertResult(RESULT + "[200, 201, 202], 100 queued, 100 inline\n", host);
  }

  @Test
  void twoCopiesDoNotChainTheirSignalHandlersInACircle() {
    assertResult(RESULT + RESULT, host(Jdk.OLDEST, Hosts.OverlappingGuards.class));
  }

  @Test
  void aKilledJvmLeavesNothing() {
    Outcome.of(host(Jdk.OLDEST, Hosts.Killed.class))
        .assertStatus(128 + 9)
        .assertPrinted(temporary + "/prejni")
        .assertPrinted("/libprejni-opencl.so (deleted)");
  }

  @Test
  void theFolderIsPrivateAndGoesAfterAFailureToo() {
    Outcome outcome =
        Outcome.of(
                through(
                    host(Jdk.OLDEST, Hosts.Damaged.class), "sh", "-c", "umask 0 && \"$@\"", "sh"))
            .assertStatus(1)
            .assertPrinted("UnsatisfiedLinkError")
            .assertPrinted("rwx------");
    assertFalse(outcome.output().contains("mounted noexec"), outcome::toString);
  }

  /** AgentJarTest mounts each kind of unfit folder, for the class that both jars share. */
  @Test
  void aMissingFolderIsPassedOver() {
    assertResult(RESULT, app(Jdk.OLDEST, false, "-Djava.io.tmpdir=" + temporary.resolve("none")));
  }

  @Test
  void theAgentsJarServesTheBinding() {
    String agent = "-javaagent:" + user.artifact("prejni-agent", ".jar") + "=report";
    for (boolean modules : List.of(false, true)) {
      assertResult(RESULT, app(Jdk.NEWEST, modules, agent)).assertPrinted("field access: direct");
    }
  }

  @ParameterizedTest
  @CsvSource({"prejni-agent, json-c", "prejni-opencl, Khronos"})
  void aJarWithALibraryCarriesItsNotices(String name, String word) throws IOException {
    try (ZipFile jar = new ZipFile(user.artifact(name, ".jar").toFile())) {
      ZipEntry notices = jar.getEntry("META-INF/" + name + "-NOTICES.txt");
      assertTrue(new String(jar.getInputStream(notices).readAllBytes(), UTF_8).contains(word));
    }
  }

  @Test
  void anUnsupportedPlatformIsNamed() {
    Outcome.of(app(Jdk.OLDEST, false, "-Dos.arch=riscv64"))
        .assertStatus(1)
        .assertPrinted("UnsatisfiedLinkError")
        .assertPrinted("has no native library for linux-riscv64");
    assertResult(RESULT, app(Jdk.OLDEST, false, "-Dos.arch=riscv64", LIBRARY));
  }

  private static Outcome assertResult(String expected, ProcessBuilder process) {
    Outcome outcome = Outcome.of(process).assertClean();
    assertEquals(expected, outcome.out(), outcome::toString);
    return outcome;
  }

  private static ProcessBuilder through(ProcessBuilder process, String... wrapper) {
    process.command().addAll(0, List.of(wrapper));
    return process;
  }

  private ProcessBuilder app(Jdk jdk, boolean modules, String... options) {
    ProcessBuilder java = java(jdk, options);
    java.command()
        .addAll(
            modules
                ? List.of("-p", user.path(), "-m", "com.example.app/" + MAIN)
                : List.of("-cp", user.path(), MAIN));
    return java;
  }

  private ProcessBuilder host(Jdk jdk, Class<?> main, String... arguments) {
    ProcessBuilder java =
        java(jdk, "-cp", System.getProperty("java.class.path"), main.getName(), user.path());
    java.command().addAll(List.of(arguments));
    return java;
  }

  /** A JVM with the driver's environment, but none of the harness's class path or permissions. */
  private ProcessBuilder java(Jdk jdk, String... arguments) {
    List<String> command = new ArrayList<>(List.of(jdk.tool("java"), "-XX:+UseG1GC"));
    command.add("-XX:ErrorFile=" + Build.folder().resolve("hs_err_pid%p.log"));
    command.add("-Djava.io.tmpdir=" + temporary);
    command.addAll(List.of(arguments));
    return RealDriver.SYSTEM_POCL.on(jdk).process().command(command);
  }
}
