package org.prejni.tests.core;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.prejni.tests.support.Build;
import org.prejni.tests.support.Jdk;
import org.prejni.tests.support.Jvm;
import org.prejni.tests.support.Outcome;

/** A call's arguments are converted by its descriptor, or refused, in C and in C++. */
final class ConversionsTest {
  @TempDir static Path folder;

  /** One method has all the parameters that the JVM allows, and one a type that is missing. */
  @BeforeAll
  static void compileMany() throws IOException {
    List<String> names = IntStream.range(0, 255).mapToObj(i -> "a" + i).toList();
    String source =
        """
        class Absent {}
        class Many {
          static String list(int %s) { return java.util.Arrays.toString(new int[] {%s}); }
          static void needy(Absent absent) {}
        }
        """
            .formatted(String.join(", int ", names), String.join(", ", names));
    Path file = Files.writeString(folder.resolve("Many.java"), source);
    assertEquals(0, ToolProvider.getSystemJavaCompiler().run(null, null, null, file.toString()));
    Files.delete(folder.resolve("Absent.class"));
  }

  @ParameterizedTest
  @MethodSource("org.prejni.tests.core.GlueTest#jvms")
  void inC(Jvm jvm) {
    run(jvm, Build.testLibrary("conversions_test"));
  }

  /** Not optimised, unlike the build in C, so that nothing relies on constants being folded. */
  @Test
  void inCpp() {
    Path jni = Path.of(System.getProperty("java.home"), "include");
    Path library = folder.resolve("libcpp.so");
    Outcome.of(
            "c++",
            "-std=c++11",
            "-Wall",
            "-Wextra",
            "-Wconversion",
            "-Wshadow",
            "-Wpedantic",
            "-Werror",
            "-shared",
            "-fPIC",
            "-I" + Build.source().resolve("include"),
            "-I" + Build.folder().resolve("include"),
            "-I" + jni,
            "-I" + jni.resolve("linux"),
            "-xc++",
            Build.source().resolve("tests/core/conversions.c").toString(),
            "-L" + Build.folder().resolve("lib"),
            "-Wl,-z,defs,-rpath," + Build.folder().resolve("lib"),
            "-lprejni",
            "-o",
            library.toString())
        .assertStatus(0);
    run(Jvm.on(Jdk.OLDEST).options("-Xcheck:jni"), library);
  }

  private static void run(Jvm jvm, Path library) {
    jvm.classPath(System.getProperty("java.class.path") + File.pathSeparator + folder)
        .run(Conversions.class, library.toString())
        .assertClean();
  }
}
