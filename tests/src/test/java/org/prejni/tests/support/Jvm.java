package org.prejni.tests.support;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Starts a JVM that sees the tests' classes and native libraries. */
public final class Jvm {
  private final Jdk jdk;
  private final List<String> options = new ArrayList<>();
  private final Map<String, String> environment = new HashMap<>();
  private String classPath = System.getProperty("java.class.path");

  private Jvm(Jdk jdk) {
    this.jdk = jdk;
  }

  /** Uses G1 unless an option names a collector: a small machine would pick Serial. */
  public static Jvm on(Jdk jdk) {
    return new Jvm(jdk);
  }

  public Jvm options(String... more) {
    options.addAll(List.of(more));
    return this;
  }

  /** Adds the agent, with these of its options. */
  public Jvm agent(String... agentOptions) {
    String suffix = agentOptions.length == 0 ? "" : "=" + String.join(",", agentOptions);
    return options("-agentpath:" + Build.agent() + suffix);
  }

  public Jvm environment(String name, String value) {
    environment.put(name, value);
    return this;
  }

  /** Replaces the tests' class path. */
  public Jvm classPath(String path) {
    classPath = path;
    return this;
  }

  public Outcome run(Class<?> main, String... arguments) {
    List<String> tail = new ArrayList<>(List.of(main.getName()));
    tail.addAll(List.of(arguments));
    return Outcome.of(process(tail.toArray(String[]::new)));
  }

  /** The process, not yet started; {@code tail} is the main class or jar and its arguments. */
  public ProcessBuilder process(String... tail) {
    List<String> command = new ArrayList<>(List.of(jdk.tool("java"), "-ea", "-cp", classPath));
    command.add("-Dprejni.build=" + Build.folder());
    command.add("-Dprejni.source=" + Build.source());
    command.add("-Djava.library.path=" + Build.folder().resolve("tests/lib"));
    command.add("-XX:ErrorFile=" + Build.folder().resolve("hs_err_pid%p.log"));
    if (jdk.version() >= 22) {
      command.add("--enable-native-access=ALL-UNNAMED");
    }
    if (options.stream().noneMatch(option -> option.matches("-XX:\\+Use\\w+GC"))) {
      command.add("-XX:+UseG1GC");
    }
    command.addAll(options);
    command.addAll(List.of(tail));
    ProcessBuilder builder = new ProcessBuilder(command);
    builder.environment().remove("JAVA_TOOL_OPTIONS");
    builder.environment().putAll(environment);
    return builder;
  }

  @Override
  public String toString() {
    return (jdk + " " + String.join(" ", options)).replace(Build.agent().toString(), "agent");
  }
}
