package org.prejni.tests.core;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.prejni.tests.support.Build;
import org.prejni.tests.support.Jdk;
import org.prejni.tests.support.Jvm;
import org.prejni.tests.support.Outcome;

/** A project outside the checkout builds against a prefix that was moved, and runs. */
final class InstallTest {
  private static final Path EXAMPLE = Build.source().resolve("examples/ticker");
  private static final String JDK = System.getProperty("java.home");

  private static Path prefix;

  @BeforeAll
  static void install(@TempDir Path folder) throws IOException {
    Path first = folder.resolve("first");
    Outcome.of("cmake", "--install", Build.folder().toString(), "--prefix", first.toString())
        .assertStatus(0);
    prefix = Files.move(first, folder.resolve("moved"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"prejni::prejni", "prejni::static"})
  void withCmake(String library, @TempDir Path output) {
    Outcome.of(
            "cmake",
            "-G",
            "Ninja",
            "-S" + EXAMPLE,
            "-B" + output,
            "-DCMAKE_PREFIX_PATH=" + prefix,
            "-DJDK=" + JDK,
            "-DLIBRARY=" + library)
        .assertStatus(0);
    Outcome.of("cmake", "--build", output.toString()).assertStatus(0);
    run(output);
  }

  @Test
  void withPkgConfig(@TempDir Path output) {
    String file = prefix.resolve("lib/pkgconfig/prejni.pc").toString();
    String flags = Outcome.of("pkg-config", "--cflags", "--libs", file).assertStatus(0).out();
    List<String> command = new ArrayList<>(List.of("cc", "-shared", "-fPIC"));
    command.addAll(List.of("-I" + JDK + "/include", "-I" + JDK + "/include/linux"));
    command.addAll(List.of(EXAMPLE + "/ticker.c", "-o", output + "/libticker.so"));
    command.addAll(List.of(flags.strip().split(" +")));
    Outcome.of(new ProcessBuilder(command)).assertStatus(0);
    run(output);
  }

  private static void run(Path libraries) {
    Jvm jvm =
        Jvm.on(Jdk.OLDEST)
            .options("-Djava.library.path=" + libraries)
            .environment("LD_LIBRARY_PATH", prefix.resolve("lib").toString());
    Outcome.of(jvm.process(EXAMPLE.resolve("Ticker.java").toString()))
        .assertClean()
        .assertPrinted("10 ticks arrived in order");
  }
}
