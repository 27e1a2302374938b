package org.prejni.tests.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.prejni.tests.cli.Samples.json;
import static org.prejni.tests.cli.Samples.write;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.prejni.tests.support.Build;
import org.prejni.tests.support.Jdk;
import org.prejni.tests.support.Jvm;
import org.prejni.tests.support.Outcome;

/** prejni_generate_table, from an installed prejni, in folders whose names hold spaces. */
class CMakeFunctionTest {
  @SuppressWarnings("NullAway.Init")
  @TempDir
  static Path prefix;

  @BeforeAll
  static void install() {
    Outcome.of("cmake", "--install", "" + Build.folder(), "--prefix", "" + prefix).assertClean();
    Outcome.of(prefix + "/bin/prejni", "--version").assertClean();
  }

  private static Path configure(Path source) {
    Path binary = source.resolveSibling("my build");
    ProcessBuilder cmake =
        new ProcessBuilder(
            "cmake", "-GNinja", "-S" + source, "-B" + binary, "-DCMAKE_PREFIX_PATH=" + prefix);
    cmake.environment().put("JAVA_HOME", "" + Jdk.OLDEST.home());
    Outcome.of(cmake).assertClean();
    return binary;
  }

  private static Outcome build(Path binary) {
    return Outcome.of("cmake", "--build", "" + binary);
  }

  @Test
  void theExampleRunsAndARenamedFieldStopsItsBuild(@TempDir Path folder) throws IOException {
    Path source = Files.createDirectory(folder.resolve("my source"));
    for (String name : List.of("CMakeLists.txt", "Tally.java", "tally.c")) {
      Files.copy(Build.source().resolve("examples/generated").resolve(name), source.resolve(name));
    }
    Path binary = configure(source);
    build(binary).assertClean();
    Jvm jvm =
        Jvm.on(Jdk.OLDEST)
            .classPath(binary + "/tally.jar")
            .options("-Djava.library.path=" + binary);
    assertEquals(
        "passed 100 at 130\ntotal 130\n",
        Outcome.of(jvm.process("com.example.Tally")).assertClean().out());
    assertFalse(build(binary).assertClean().out().contains("Generating"));
    assertTrue(Files.readString(binary.resolve("tally.pro")).contains("void add(int);"));
    assertTrue(Files.readString(binary.resolve("reachability-metadata.json")).contains("LIMIT"));

    Path tally = source.resolve("Tally.java");
    Files.writeString(tally, Files.readString(tally).replace("total", "totals"));
    build(binary).assertStatus(1).assertPrinted("f_total");
  }

  @Test
  void aFolderOfClassesIsWatchedToo(@TempDir Path folder) throws IOException {
    Path source = folder.resolve("my source");
    Samples.compile(source.resolve("classes"), "class A { static class B { int x; } }");
    write(source.resolve("m.json"), json("[{'name': 'A$B', 'allDeclaredFields': true}]"));
    write(
        source.resolve("CMakeLists.txt"),
        json(
            """
            cmake_minimum_required(VERSION 3.21)
            project(user C)
            find_package(prejni REQUIRED)
            add_library(user STATIC user.c)
            prejni_generate_table(user OUTPUT jni/my.h NAME my MANIFESTS m.json CLASS_PATH classes)
            """));
    write(source.resolve("user.c"), json("int user;"));
    Path binary = configure(source);
    Path header = binary.resolve("jni/my.h");
    build(binary).assertClean();
    assertTrue(Files.readString(header).contains("my.Class_A_00024B.f_x"));

    Samples.compile(source.resolve("classes"), "class A { static class B { long x; } }");
    build(binary).assertClean();
    assertTrue(Files.readString(header).contains("prejni_long_field f_x"));

    Files.delete(source.resolve("classes/A$B.class"));
    build(binary).assertStatus(1).assertPrinted("class A$B is not on the class path");
  }
}
