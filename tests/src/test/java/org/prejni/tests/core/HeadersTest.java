package org.prejni.tests.core;

import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.prejni.tests.support.Build;
import org.prejni.tests.support.Outcome;

/** The headers are clean in C and C++, and a wrong type is an error even without warnings. */
final class HeadersTest {
  private static final int MISTAKES = 11;
  private static final int TOKEN_MISTAKES = 3;

  @ParameterizedTest
  @CsvSource({"cc, c, c11", "c++, c++, c++11", "c++, c++, c++20"})
  void checkTypes(String compiler, String language, String standard) {
    check("type_checks.c", MISTAKES, compiler, language, standard);
    check("token_checks.c", TOKEN_MISTAKES, compiler, language, standard);
  }

  private static void check(
      String file, int mistakes, String compiler, String language, String standard) {
    for (int mistake = 0; mistake <= mistakes; mistake++) {
      compile(file, compiler, language, standard, mistake).assertStatus(mistake == 0 ? 0 : 1);
    }
  }

  private static Outcome compile(
      String file, String compiler, String language, String standard, int mistake) {
    Path jni = Path.of(System.getProperty("java.home"), "include");
    return Outcome.of(
        compiler,
        "-x",
        language,
        "-std=" + standard,
        "-DMISTAKE=" + mistake,
        mistake == 0 ? "-Werror" : "-w",
        "-Wall",
        "-Wextra",
        "-Wconversion",
        "-Wpedantic",
        "-O2",
        "-c",
        "-o",
        "/dev/null",
        "-I" + Build.source().resolve("include"),
        "-I" + Build.folder().resolve("include"),
        "-I" + jni,
        "-I" + jni.resolve("linux"),
        Build.source().resolve("tests/core/" + file).toString());
  }
}
