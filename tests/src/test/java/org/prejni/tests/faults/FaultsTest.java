package org.prejni.tests.faults;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.prejni.tests.faults.Processes.Run;
import org.prejni.tests.support.Build;
import org.prejni.tests.support.Jdk;
import org.prejni.tests.support.Jvm;
import org.prejni.tests.support.Outcome;

/**
 * Fails each allocation and each JNI, JVMTI and OpenCL call in turn. The result is right or the
 * error is clear, and nothing leaks. A failure names the fault's stack, as addr2line takes it.
 */
final class FaultsTest {
  private static final String AGENT = "libprejni-agent.so";
  private static final String FAULTS = Build.testLibrary("faults").toString();

  @TempDir Path folder;

  /** JUnit warns of a link that leads out of its folder. */
  @AfterEach
  void deleteLink() throws IOException {
    Files.deleteIfExists(folder.resolve("jdk/lib/server/libjvm.so"));
  }

  private static Jvm faulty(Jdk jdk) {
    return Jvm.on(jdk)
        .options("-agentpath:" + FAULTS, "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData")
        .environment("LD_PRELOAD", FAULTS);
  }

  private static void assertSwept(Outcome outcome, String lastSweep) {
    System.out.print(outcome.out());
    assertFalse(outcome.err().contains("COMPLAINT"), outcome::toString);
    outcome.assertClean().assertPrinted(lastSweep + ": ");
  }

  private static String classes() {
    return Target.class.getProtectionDomain().getCodeSource().getLocation().getPath();
  }

  @Test
  void library() {
    assertSwept(faulty(Jdk.OLDEST).run(CoreSweeps.class, "NOTHING"), "overflow");
  }

  @Test
  void libraryWithTheAgent() {
    assertSwept(faulty(Jdk.OLDEST).agent().run(CoreSweeps.class, "CACHES"), "overflow");
  }

  @Test
  void libraryWithAnAgentThatResolvesAndRecords() throws IOException {
    Inputs.write(folder);
    Jvm jvm =
        faulty(Jdk.NEWEST)
            .agent("manifest=named", "manifest=missing.json", "config-output-dir=.", "report=r");
    ProcessBuilder process =
        jvm.process(CoreSweeps.class.getName(), "CACHES", "new loader", "look-ups", "throw");
    assertSwept(Outcome.of(process.directory(folder.toFile())), "throw");
    assertTrue(Files.readString(folder.resolve("r")).contains("field access: direct"));
  }

  @Test
  void manifests() throws IOException {
    Inputs.write(folder);
    String program = Build.folder().resolve("tests/bin/prejni-manifest-sweeps").toString();
    assertSwept(
        Outcome.of(new ProcessBuilder(program, Inputs.CLASS_PATH).directory(folder.toFile())),
        "save");
  }

  @Test
  void openCl() throws IOException {
    assertSwept(onPocl(Path.of("/")).run(OpenClSweeps.class), "programs");
  }

  @Test
  void openClWithSpirV() throws IOException {
    Jvm jvm = onPocl(Build.toolCache().resolve("pocl"));
    assertSwept(jvm.run(OpenClSweeps.Intermediate.class), "SPIR-V");
  }

  private Jvm onPocl(Path prefix) throws IOException {
    Path pocl = prefix.resolve("etc/OpenCL/vendors/pocl.icd");
    assumeTrue(Files.exists(pocl), pocl + " is not installed");
    Files.copy(pocl, folder.resolve("pocl.icd"));
    return faulty(Jdk.OLDEST)
        .options("-Dprejni.opencl.library=" + Build.folder().resolve("lib/libprejni-opencl.so"))
        .environment("LD_LIBRARY_PATH", Build.folder() + "/tests/faulty-opencl")
        .environment("OCL_ICD_VENDORS", folder.toString())
        .environment("PREJNI_OPENCL_DEVICE", "")
        .environment("POCL_CACHE_DIR", Build.folder() + "/pocl-cache/faults");
  }

  @Test
  void openClLoading() {
    Jvm jvm =
        faulty(Jdk.OLDEST)
            .options("-Dprejni.opencl.library=" + Build.folder().resolve("lib/libprejni-opencl.so"))
            .environment("OCL_ICD_VENDORS", Build.folder() + "/tests/stub-vendors");
    Processes.sweep(
        folder,
        "libprejni-opencl.so",
        unused -> jvm.process(OpenClSweeps.Start.class.getName()),
        List.of(),
        (run, clean) ->
            isDone(run)
                ? run.outcome().out().equals(clean.outcome().out())
                : run.outcome().status() == 1
                    && run.said().matches("(?s).*(OutOfMemoryError|cannot start a thread).*"));
  }

  /** It may refuse to start. Once the application runs, it may only do less, and must say so. */
  @Test
  void agentFromStartToExit() {
    Jvm jvm =
        faulty(Jdk.OLDEST)
            .classPath(classes() + ":classes")
            .agent("manifest=named/more", "strict", "config-merge-dir=out", "report=report");
    Run clean =
        Processes.sweep(
            folder,
            AGENT,
            unused -> jvm.process(AgentLife.class.getName()),
            List.of("out/reachability-metadata.json", "report"),
            (run, expected) -> {
              boolean saysWhy = run.said().matches("(?s)prejni: .*(memory|JVMTI).*");
              if (!run.outcome().out().contains("started")) {
                return run.outcome().status() == 1 && saysWhy;
              }
              // A look-up that the JVM fails is rightly not recorded.
              boolean isLookUp = run.outcome().err().matches("(?s).*, (FindClass|Get\\w+ID) at.*");
              // Nor is a table whose own call fails: it is not bound, or is bound by other
              // look-ups.
              boolean isForTable =
                  run.outcome().err().matches("(?s).* at " + AGENT + "\\S+ libprejni\\.so.*");
              return isDone(run)
                  && (saysWhy
                      || isLookUp
                      || isForTable
                      || (run.files().get(0).equals(expected.files().get(0))
                          && !run.files().get(1).isEmpty()));
            });
    assertTrue(clean.files().get(0).contains("\"negate\""), clean::toString);
    assertTrue(clean.files().get(1).contains("field access: direct"), clean::toString);
    assertTrue(clean.files().get(1).matches("(?s).*cache: +\\d+ entries.*"), clean::toString);
  }

  @Test
  void strictNeverPassesInSilence() {
    Jvm jvm = faulty(Jdk.OLDEST).classPath(classes());
    jvm.agent("manifest=conditional.json", "strict", "scan=off", "cache=off");
    Run clean =
        Processes.sweep(
            folder,
            AGENT,
            unused -> jvm.process(AgentLife.class.getName()),
            List.of(),
            (run, expected) ->
                (isDone(run) || run.outcome().status() == 1) && !run.said().isEmpty());
    clean.outcome().assertStatus(1).assertPrinted("has no field \"nomber\"");
  }

  @Test
  void agentLoadedLate() {
    sweepLateLoad(Build.agent().toString());
  }

  @Test
  void agentAttached() {
    sweepLateLoad(Build.agent().toString(), "manifest=named/more,scan=off,cache=off");
  }

  private void sweepLateLoad(String... arguments) {
    Jvm jvm = faulty(Jdk.OLDEST).classPath(classes());
    jvm.options("-Djdk.attach.allowAttachSelf", "-XX:+StartAttachListener");
    String[] command =
        Stream.concat(Stream.of(AgentLife.class.getName()), Stream.of(arguments))
            .toArray(String[]::new);
    Processes.sweep(
        folder,
        AGENT,
        unused -> jvm.process(command),
        List.of(),
        (run, clean) ->
            isDone(run)
                && (!run.outcome().out().contains("refused") || run.said().startsWith("prejni: ")));
  }

  private static boolean isDone(Run run) {
    return run.outcome().status() == 0 && run.outcome().out().contains("done\n");
  }

  @Test
  void check() throws IOException {
    String tables = Build.testLibrary("faults_table").toString();
    Run clean =
        sweepCommand(
            "check", "-cp", classes(), "-cp", "lib/*", "--json", "--table", tables, "missing.json");
    clean.outcome().assertStatus(1).assertPrinted("Target$Needy is").assertPrinted("changing");
    assertFalse(clean.outcome().out().contains("twin\\\""), clean::toString);
  }

  @Test
  void generate() throws IOException {
    Run clean = sweepCommand("generate", "-cp", classes(), "named/jni-config.json", "-o", "ids.h");
    assertEquals(0, clean.outcome().status());
    assertTrue(clean.files().get(0).contains("m_twice__I"), clean::toString);
  }

  @Test
  void merge() throws IOException {
    sweepCommand("merge", "@arguments").outcome().assertStatus(0).assertPrinted("nomber");
  }

  /** The command gives its whole result, or ends with status 2 and the cause. */
  private Run sweepCommand(String... arguments) throws IOException {
    Path home = folder.resolve("jdk");
    Files.createDirectories(home.resolve("lib/server"));
    Files.createSymbolicLink(home.resolve("lib/server/libjvm.so"), Path.of(FAULTS));
    String realJvm = Jdk.OLDEST.home().resolve("lib/server/libjvm.so").toString();
    List<String> command = new ArrayList<>(List.of(arguments));
    command.add(0, Build.folder().resolve("bin/prejni").toString());
    return Processes.sweep(
        folder,
        "prejni",
        unused -> {
          ProcessBuilder builder = new ProcessBuilder(command);
          builder.environment().put("PREJNI_FAULT_LIBJVM", realJvm);
          builder.environment().put("JAVA_HOME", home.toString());
          return builder;
        },
        List.of("ids.h"),
        (run, clean) ->
            run.outcome().status() == 2
                ? run.said().matches("(?is)prejni: .*(memory|JVMTI).*")
                    && run.outcome().out().isEmpty()
                    && run.files().get(0).isEmpty()
                : run.outcome().status() == clean.outcome().status()
                    && run.outcome().out().equals(clean.outcome().out())
                    && run.files().equals(clean.files()));
  }
}
