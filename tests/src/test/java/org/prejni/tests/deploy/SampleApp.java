package org.prejni.tests.deploy;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.spi.ToolProvider;
import org.prejni.tests.support.Build;
import org.prejni.tests.support.Jdk;
import org.prejni.tests.support.Outcome;

/**
 * The binding of {@code tests/install}, as a jar that enables native access for itself. Its JVMs
 * have none of the harness's flags but that for native access, which the agent's jar needs.
 */
record SampleApp(Path jar) {
  static final String MAIN = "com.example.Sample";
  static final String DIRECT = "path: direct\nall is well\n";
  static final String NO_AGENT =
      "path: the agent is not loaded, or is of another version\nall is well\n";

  static final Path AGENT_JAR = Build.folder().resolve("java/prejni-agent/prejni-agent.jar");
  static final String NATIVE_ACCESS = "--enable-native-access=ALL-UNNAMED";
  static final String JAVAAGENT = "-javaagent:" + AGENT_JAR;
  static final String AGENTPATH = "-agentpath:" + Build.agent();

  static SampleApp buildIn(Path folder) throws IOException {
    Path classes = folder.resolve("classes");
    Path jar = folder.resolve("sample.jar");
    Path manifest = folder.resolve("manifest");
    Files.writeString(manifest, "Enable-Native-Access: ALL-UNNAMED\n");
    tool("javac", "-d", classes, Build.source().resolve("tests/install/binding/Sample.java"));
    tool("jar", "cfme", jar, manifest, MAIN, "-C", classes, ".");
    return new SampleApp(jar);
  }

  ProcessBuilder process(Jdk jdk, String... options) {
    ProcessBuilder java = java(jdk, options);
    java.command().addAll(List.of("-jar", jar.toString()));
    return java;
  }

  Outcome run(Jdk jdk, String... options) {
    return Outcome.of(process(jdk, options));
  }

  static ProcessBuilder java(Jdk jdk, String... arguments) {
    List<String> command = new ArrayList<>(List.of(jdk.tool("java"), "-XX:+UseG1GC", "-Xmx64m"));
    command.add("-XX:ErrorFile=" + Build.folder().resolve("hs_err_pid%p.log"));
    command.add("-Djava.library.path=" + Build.folder().resolve("tests/lib"));
    command.add(NATIVE_ACCESS);
    command.addAll(List.of(arguments));
    ProcessBuilder java = new ProcessBuilder(command);
    java.environment().remove("JAVA_TOOL_OPTIONS");
    return java;
  }

  static ProcessBuilder through(ProcessBuilder process, String... wrapper) {
    process.command().addAll(0, List.of(wrapper));
    return process;
  }

  private static void tool(String name, Object... arguments) {
    String[] words = Arrays.stream(arguments).map(Object::toString).toArray(String[]::new);
    assertEquals(0, ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, words));
  }
}
