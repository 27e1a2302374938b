package org.prejni.tests.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.prejni.tests.support.Build;
import org.prejni.tests.support.Outcome;

/** Runs the command. */
final class Prejni {
  private Prejni() {}

  /** Runs it in {@code folder}, with the tests' own JDK, in a locale that knows only ASCII. */
  static Outcome run(Path folder, String... arguments) {
    return Outcome.of(process(folder, arguments));
  }

  static ProcessBuilder process(Path folder, String... arguments) {
    List<String> command = new ArrayList<>(List.of(arguments));
    command.add(0, Build.folder().resolve("bin/prejni").toString());
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    builder.environment().put("LC_ALL", "C");
    return builder;
  }
}
