package org.prejni.tests.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.prejni.tests.support.Build;
import org.prejni.tests.support.Outcome;

/** Runs C and C++ compilers in a folder, with every usual warning as an error. */
final class Compilers {
  private Compilers() {}

  static void compile(Path folder, String commandLine) {
    assertEquals("", attempt(folder, commandLine).assertClean().output());
  }

  /** The word {@code libprejni.a} stands for the build's. */
  static Outcome attempt(Path folder, String commandLine) {
    List<String> command = new ArrayList<>(List.of(commandLine.split(" ")));
    command.replaceAll(word -> word.equals("libprejni.a") ? Build.folder() + "/lib/" + word : word);
    String jdk = System.getProperty("java.home") + "/include";
    command.addAll(List.of("-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Werror", "-fPIC"));
    command.addAll(List.of("-I" + Build.source() + "/include", "-I" + jdk, "-I" + jdk + "/linux"));
    command.add("-I" + Build.folder() + "/include");
    return Outcome.of(new ProcessBuilder(command).directory(folder.toFile()));
  }
}
