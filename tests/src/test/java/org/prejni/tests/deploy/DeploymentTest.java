package org.prejni.tests.deploy;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.prejni.tests.deploy.SampleApp.AGENTPATH;
import static org.prejni.tests.deploy.SampleApp.AGENT_JAR;
import static org.prejni.tests.deploy.SampleApp.DIRECT;
import static org.prejni.tests.deploy.SampleApp.JAVAAGENT;
import static org.prejni.tests.deploy.SampleApp.NO_AGENT;

import com.sun.tools.attach.AgentInitializationException;
import com.sun.tools.attach.VirtualMachine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.prejni.tests.agent.GateState;
import org.prejni.tests.support.Build;
import org.prejni.tests.support.Jdk;
import org.prejni.tests.support.Jvm;
import org.prejni.tests.support.Outcome;

/** What docs/deployment.md says of JVMs. scripts/check/release covers its C libraries. */
final class DeploymentTest {
  private static final int KILLED_BY_SECCOMP = 128 + 31;
  private static final String FENCED = "a fence, reads through JNI";

  private static SampleApp app;

  @BeforeAll
  static void build(@TempDir Path folder) throws IOException {
    app = SampleApp.buildIn(folder);
  }

  @Test
  void whereMembarrierIsRefusedTheFenceStays() {
    ProcessBuilder sample = app.process(Jdk.OLDEST, AGENTPATH + "=report");
    withoutMembarrier("refuse", sample).assertPrinted(DIRECT).assertPrinted("Java calls:   direct");
    withoutMembarrier("refuse", awaiting(FENCED)).assertPrinted("gate: " + FENCED);
  }

  @Test
  void aFilterThatKillsNeedsTwoOptions() {
    withoutMembarrier("kill", awaiting("never")).assertStatus(KILLED_BY_SECCOMP);
    withoutMembarrier("kill", awaiting(FENCED, "direct=off", "cache=off")).assertClean();
  }

  @Test
  void withoutRestartableSequencesOnlyReadsChange() {
    ProcessBuilder java = awaiting("no fence, reads through JNI");
    java.environment().put("GLIBC_TUNABLES", "glibc.pthread.rseq=0");
    Outcome.of(java).assertPrinted("gate: no fence, reads through JNI");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void javaToolOptionsReachesToolsAndAddsToTheCommandLine(boolean isJar) {
    String agent = isJar ? JAVAAGENT : AGENTPATH;
    ProcessBuilder sample = app.process(Jdk.NEWEST, agent + "=report");
    sample.environment().put("JAVA_TOOL_OPTIONS", agent + "=cache=off");
    Outcome.of(sample)
        .assertClean()
        .assertPrinted(DIRECT)
        .assertPrinted("Picked up JAVA_TOOL_OPTIONS")
        .assertPrinted("the option cache=off");

    ProcessBuilder tool = new ProcessBuilder(Jdk.OLDEST.tool("jar"), "--version");
    tool.environment().put("JAVA_TOOL_OPTIONS", agent + "=report");
    Outcome.of(tool).assertClean().assertPrinted("field access:");
  }

  @Test
  void aMissingFileStopsTheJvm() {
    app.run(Jdk.OLDEST, "-agentpath:/none.so").assertStatus(1);
    app.run(Jdk.OLDEST, "-javaagent:/none.jar").assertStatus(1);
  }

  @Test
  void onlyTheJarNeedsTheModuleJavaInstrument(@TempDir Path folder) {
    Path image = folder.resolve("image");
    Outcome.of(Jdk.OLDEST.tool("jlink"), "--add-modules", "java.base", "--output", image.toString())
        .assertStatus(0);
    for (String agent : List.of(AGENTPATH, JAVAAGENT)) {
      ProcessBuilder java = app.process(Jdk.OLDEST, agent);
      java.command().set(0, image.resolve("bin/java").toString());
      Outcome.of(java).assertStatus(agent.equals(JAVAAGENT) ? 1 : 0);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "17, jar, -Xshare:auto, false",
    "21, library, -Xshare:auto, true",
    "25, jar, -Xshare:auto, true",
    "25, jar, -XX:+EnableDynamicAgentLoading, false"
  })
  void jcmdAttachesEitherForm(int version, String form, String flag, boolean warns) {
    Path agent = form.equals("jar") ? AGENT_JAR : Build.agent();
    Outcome outcome = late(new Jdk(version), flag, "jcmd " + agent + " \"report,scan=off\"");
    outcome.assertPrinted("return code: 0").assertPrinted(DIRECT).assertPrinted("calls:   direct");
    assertEquals(warns, outcome.err().contains("WARNING"), outcome::toString);
  }

  @Test
  void aJvmThatForbidsAttachingStillTakesSystemLoad() {
    String flag = "-XX:-EnableDynamicAgentLoading";
    late(Jdk.NEWEST, flag, "jcmd " + AGENT_JAR + " report")
        .assertPrinted("Dynamic agent loading is not enabled")
        .assertPrinted(NO_AGENT);
    assertEquals(DIRECT, app.run(Jdk.NEWEST, flag, "-Dagent=" + Build.agent()).output());
  }

  @Test
  void aRefusedAttachIsReportedAndAnyLaterCopyWorks() {
    Outcome outcome =
        late(
            Jdk.NEWEST,
            "-XX:+EnableDynamicAgentLoading",
            "api " + AGENT_JAR + " help",
            "api " + AGENT_JAR + " strict",
            "jcmd " + Build.agent() + " report");
    outcome.assertPrinted("strict could end this JVM").assertPrinted("calls:   direct");
    assertTrue(
        outcome.out().matches("(?s).*loaded\nrefused\n.*code: 0\\s+" + DIRECT), outcome::out);
  }

  @ParameterizedTest
  @MethodSource("org.prejni.tests.support.Jdk#all")
  void aCdsArchiveIsDumpedWithoutTheAgentAndUsedWithIt(Jdk jdk, @TempDir Path folder) {
    Path archive = folder.resolve("app.jsa");
    String dump = "-XX:ArchiveClassesAtExit=" + archive;
    String use = "-XX:SharedArchiveFile=" + archive;
    assertRefusesToDump(jdk, dump);
    assertRefusesToDump(jdk, "-XX:+RecordDynamicDumpInfo");
    assertRefusesToDump(jdk, "-Xshare:dump", use);
    if (jdk.version() >= 19) {
      assertRefusesToDump(jdk, "-XX:+AutoCreateSharedArchive", use);
    }
    app.run(jdk, dump, JAVAAGENT).assertStatus(1).assertPrinted("AllowArchivingWithJavaAgent");
    assertFalse(Files.exists(archive));

    app.run(jdk, dump).assertClean().assertPrinted(NO_AGENT);
    for (String agent : List.of(AGENTPATH, JAVAAGENT)) {
      app.run(jdk, use, "-Xshare:on", "-Xlog:class+load", agent)
          .assertClean()
          .assertPrinted("com.example.Sample source: shared objects file (top)")
          .assertPrinted("path: direct")
          .assertPrinted("all is well");
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anAotCacheMustAgreeWithTheRunOnTheJar(boolean isTrainedWithJar, @TempDir Path folder) {
    Path cache = folder.resolve("app.aot");
    String same = isTrainedWithJar ? JAVAAGENT : AGENTPATH;
    String other = isTrainedWithJar ? AGENTPATH : JAVAAGENT;
    app.run(Jdk.NEWEST, "-XX:AOTCacheOutput=" + cache, same).assertClean().assertPrinted(DIRECT);

    String use = "-XX:AOTCache=" + cache;
    assertEquals(DIRECT, app.run(Jdk.NEWEST, use, "-XX:AOTMode=on", same).output());
    app.run(Jdk.NEWEST, use, "-XX:AOTMode=on", other).assertStatus(1);
    app.run(Jdk.NEWEST, use, other).assertPrinted("java.instrument").assertPrinted(DIRECT);
    if (!isTrainedWithJar) {
      assertEquals(NO_AGENT, app.run(Jdk.NEWEST, use, "-XX:AOTMode=on").output());
    }
  }

  private static void assertRefusesToDump(Jdk jdk, String... flags) {
    ProcessBuilder java = app.process(jdk, flags);
    java.command().add(1, AGENTPATH);
    Outcome.of(java).assertStatus(1).assertPrinted("does not support native JVMTI agent");
  }

  private static ProcessBuilder awaiting(String state, String... agentOptions) {
    return Jvm.on(Jdk.OLDEST).agent(agentOptions).process(GateState.class.getName(), state);
  }

  private static Outcome withoutMembarrier(String action, ProcessBuilder process) {
    String sandbox = Build.folder().resolve("tests/bin/without_membarrier").toString();
    return Outcome.of(SampleApp.through(process, sandbox, action));
  }

  private static Outcome late(Jdk jdk, String flag, String... steps) {
    return Jvm.on(jdk)
        .classPath(System.getProperty("java.class.path") + ":" + app.jar())
        .options(flag, "-Djdk.attach.allowAttachSelf")
        .run(Late.class, steps)
        .assertClean();
  }

  /** Attaches to itself, once for each "jcmd|api FILE OPTIONS", and then runs the sample. */
  static final class Late {
    public static void main(String[] steps) throws Exception {
      String pid = Long.toString(ProcessHandle.current().pid());
      for (String step : steps) {
        String file = step.substring(step.indexOf(' ') + 1, step.lastIndexOf(' '));
        String options = step.substring(step.lastIndexOf(' ') + 1);
        if (step.startsWith("jcmd")) {
          String jcmd = System.getProperty("java.home") + "/bin/jcmd";
          System.out.print(Outcome.of(jcmd, pid, "JVMTI.agent_load", file, options).output());
          continue;
        }
        VirtualMachine self = VirtualMachine.attach(pid);
        try {
          self.loadAgent(file, options);
          System.out.println("loaded");
        } catch (AgentInitializationException e) {
          System.out.println("refused");
        } finally {
          self.detach();
        }
      }
      Class.forName(SampleApp.MAIN)
          .getMethod("main", String[].class)
          .invoke(null, (Object) new String[0]);
    }
  }
}
