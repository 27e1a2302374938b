package org.prejni.tests.core;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.prejni.tests.support.Jdk;
import org.prejni.tests.support.Jvm;
import org.prejni.tests.support.Outcome;

/** One library, and its classes under several names, all on one class path. */
class ShadingTest {
  private static final String CODEC =
      """
      package %1$s;
      public class Codec {
        static { %2$s.Loader.load(); }
        long total;
        Codec[] parts;
        com.example.codecs.Kept wrap(%3$s.Log log, long n, Codec other) { return null; }
        native void add(int more);
        public static void main(String[] arguments) {
          Codec codec = new Codec();
          codec.add(4);
          System.out.print(codec.total);
        }
      }
      """;
  private static final String LOADER =
      "public class Loader { public static void load() { System.loadLibrary(\"core_shaded\"); } }";

  @SuppressWarnings("NullAway.Init")
  @TempDir
  static Path folder;

  @BeforeAll
  static void compile() throws IOException {
    List<String> arguments = new ArrayList<>(List.of("--release", "17", "-d", folder.toString()));
    arguments.add(source("Kept", "package com.example.codecs; public class Kept {}"));
    for (String log : List.of("org.dep", "lib.log", "app.org.dep")) {
      arguments.add(source("Log", "package " + log + "; public class Log {}"));
    }
    String[][] copies = {
      {"com.example.codec", "com.example.codec.util", "org.dep"},
      {"plugin", "plugin.util", "org.dep"},
      {"net.codec", "net.codec.util", "lib.log"},
      {"app.com.example.codec", "app.com.example.codec.util", "org.dep"},
      {"mixed", "mixed.util", "app.org.dep"},
    };
    for (String[] copy : copies) {
      arguments.add(source("Codec", CODEC.formatted(copy[0], copy[1], copy[2])));
      arguments.add(source("Loader", "package " + copy[1] + "; " + LOADER));
    }
    String[] words = arguments.toArray(String[]::new);
    assertEquals(0, ToolProvider.getSystemJavaCompiler().run(null, null, null, words));
  }

  private static String source(String name, String text) throws IOException {
    Path file = Files.createTempDirectory(folder, "source").resolve(name + ".java");
    return Files.writeString(file, text).toString();
  }

  /** {@code settings} are NAME=value, separated by semicolons. */
  private static Outcome run(Jvm jvm, String codecPackage, String settings) {
    for (String setting : settings.split(";", -1)) {
      String[] sides = setting.split("=", -1);
      jvm.environment(sides[0], sides[1]);
    }
    jvm.options("-Xcheck:jni").classPath(folder.toString());
    return Outcome.of(jvm.process(codecPackage + ".Codec"));
  }

  @ParameterizedTest
  @CsvSource({
    "com.example.codec, LOADING_CLASS=com/example/codec/Codec",
    "plugin, LOADING_CLASS=com/example/codec/Codec",
    "plugin, LOADING_CLASS=com.example.codec.util.Loader;SHADED_PACKAGE=com.example.codec",
    "plugin, LOADING_CLASS=com/example/codec/util/Loader;SHADED_PACKAGE=com/",
    "app.com.example.codec, LOADING_CLASS=com/example/codec/Codec",
    "net.codec, LOADING_CLASS=com/example/codec/Codec;RELOCATIONS=org.dep lib.log",
    "net.codec, RELOCATIONS=com.example.codec net.codec org/dep/ lib/log/",
    "net.codec, RELOCATIONS=com.example net org.dep lib.log com.example.codecs com.example.codecs",
    "mixed, RELOCATIONS=com.example.codec mixed;PACKAGE_PREFIX=app/;SHADED_PACKAGE=org/",
  })
  void bindsTheCopyThatLoadedIt(String codecPackage, String settings) {
    assertEquals("4", run(Jvm.on(Jdk.OLDEST), codecPackage, settings).assertClean().output());
  }

  @Test
  void learnsTheNameUnderTheAgentAndWithoutStackTraces() {
    Jvm jvm = Jvm.on(Jdk.NEWEST).agent().options("-XX:-StackTraceInThrowable");
    assertEquals(
        "4", run(jvm, "plugin", "LOADING_CLASS=com/example/codec/Codec").assertClean().out());
  }

  @Test
  void doesNotGuessWhenTheStackLacksTheLoadingClass() {
    // The JDK's own Runtime is on the stack.
    run(Jvm.on(Jdk.OLDEST), "plugin", "LOADING_CLASS=com/example/codec/Runtime")
        .assertStatus(1)
        .assertPrinted("loading_class com/example/codec/Runtime is not in this thread's stack");
  }
}
