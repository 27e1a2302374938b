package org.prejni.tests.lookup;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.prejni.tests.support.Build;
import org.prejni.tests.support.Jdk;
import org.prejni.tests.support.Jvm;
import org.prejni.tests.support.Outcome;

/** Files that other JVMs, or the shell, also write to. */
class SharedOutputsTest {
  private static final String RECORDING = "out/reachability-metadata.json";
  private static final List<String> FILES = List.of(RECORDING, "report");
  private static final String OPTIONS = "report=report,config-output-dir=out";

  @TempDir Path folder;

  private ProcessBuilder inheriting(ProcessBuilder process) {
    process.environment().put("JAVA_TOOL_OPTIONS", "-agentpath:" + Build.agent() + "=" + OPTIONS);
    return process.directory(folder.toFile());
  }

  private ProcessBuilder asking(String className) {
    return inheriting(Jvm.on(Jdk.OLDEST).process(Service.class.getName(), className));
  }

  private void runTool(String name, String... arguments) {
    List<String> command = new ArrayList<>(List.of(arguments));
    command.add(0, Jdk.OLDEST.tool(name));
    Outcome.of(inheriting(new ProcessBuilder(command))).assertClean();
  }

  private void assertEachHas(String suffix, String className) throws IOException {
    for (String file : FILES) {
      String content = Files.readString(folder.resolve(file + suffix));
      assertTrue(content.contains(className), content);
    }
  }

  private List<String> files() throws IOException {
    try (Stream<Path> all = Files.walk(folder)) {
      return all.filter(Files::isRegularFile).map(f -> "" + folder.relativize(f)).sorted().toList();
    }
  }

  @Test
  void otherJvmsLeaveARunningServicesFilesAlone() throws Exception {
    Process service = asking("java/util/BitSet").start();
    try {
      assertEquals('\n', service.getInputStream().read());
      runTool("jcmd", "" + service.pid(), "JVMTI.data_dump");
      assertEachHas("", "BitSet");
      assertEquals(FILES, files());

      String said = Outcome.of(asking("java/util/Stack")).assertClean().err();
      assertEachHas("", "BitSet");
      assertEachHas(said.strip().replaceFirst("(?s).*; writing report", ""), "Stack");

      service.getOutputStream().close();
      assertTrue(service.waitFor(Outcome.PATIENCE.toSeconds(), TimeUnit.SECONDS));
      assertEachHas("", "BitSet");
    } finally {
      service.destroyForcibly();
    }
  }

  @Test
  void onlyARunThatLooksSomethingUpReplacesTheLastOnesFiles() throws IOException {
    Outcome.of(asking("java/util/BitSet")).assertClean();
    runTool("java", "--version");
    runTool("jps");
    assertEachHas("", "BitSet");
    Outcome.of(asking("java/util/Stack")).assertClean();
    assertEachHas("", "Stack");
    assertEquals(FILES, files());

    // These options are this JVM's own.
    ProcessBuilder idle = Jvm.on(Jdk.OLDEST).agent(OPTIONS).process("--version");
    Outcome.of(idle.directory(folder.toFile())).assertClean();
    for (String file : FILES) {
      assertFalse(Files.readString(folder.resolve(file)).contains("Stack"));
    }
  }

  /** The shell writes a line before and after the command, to the same log. */
  private String logAround(String redirection, List<String> command) throws IOException {
    Files.createSymbolicLink(folder.resolve("link"), Path.of("link2"));
    Files.createSymbolicLink(folder.resolve("link2"), Path.of("/dev/fd/3"));
    String script = "exec 3%s log; echo before >&3; \"$@\" %s; echo after >&3";
    String[] parts = redirection.split(" ", -1);
    List<String> line = new ArrayList<>(List.of("sh", "-ec", script.formatted(parts[1], parts[2])));
    line.add("sh");
    command.forEach(word -> line.add(word.replace("{file}", parts[0])));
    Outcome.of(new ProcessBuilder(line).directory(folder.toFile())).assertClean();
    Files.delete(folder.resolve("link"));
    Files.delete(folder.resolve("link2"));
    String log = Files.readString(folder.resolve("log"));
    assertTrue(log.startsWith("before\n") && log.endsWith("\nafter\n"), log);
    return log;
  }

  /** Each case is the file to write, how the shell opens the log, and the command's redirection. */
  @ParameterizedTest
  @ValueSource(
      strings = {"/dev/stdout >> >&3", "/dev/stderr > 2>&3", "log > >&3", "link >> </dev/null"})
  void aLogIsAddedTo(String redirection) throws IOException {
    Jvm jvm = Jvm.on(Jdk.OLDEST).agent("report={file}");
    assertTrue(logAround(redirection, jvm.process("--version").command()).contains(" report\n"));

    Files.delete(folder.resolve("log"));
    Files.writeString(folder.resolve("m.json"), "[{\"name\": \"Listed\"}]");
    String prejni = Build.folder().resolve("bin/prejni").toString();
    List<String> merge = List.of(prejni, "merge", "m.json", "-o", "{file}");
    assertTrue(logAround(redirection, merge).contains("Listed"));
  }

  @Test
  void aFolderInTheRecordingsPlaceStopsTheStart() throws IOException {
    Files.createDirectories(folder.resolve(RECORDING));
    Outcome.of(asking("java/util/Stack")).assertStatus(1).assertPrinted("there: Is a directory");
  }

  /**
   * Looks up a class twice, for the report to list it, prints a line, and waits for the end of its
   * input.
   */
  static final class Service {
    public static void main(String[] arguments) throws IOException {
      for (int i = 0; i < 2; i++) {
        Asker.askAttached(Asker.CLASS, null, arguments[0], null);
      }
      System.out.println();
      assertEquals(-1, System.in.read());
    }
  }
}
