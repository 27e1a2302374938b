package org.prejni.tests.docs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.prejni.tests.support.Build;
import org.prejni.tests.support.Jdk;
import org.prejni.tests.support.Jvm;
import org.prejni.tests.support.Outcome;

/** {@code examples/migration} builds against an installed prejni, and does what its page says. */
final class MigrationTest {
  private static final Path EXAMPLE = Build.source().resolve("examples/migration");
  private static final Page PAGE = Page.named("docs/migration.md");

  private static String prefix;
  private static String output;

  @BeforeAll
  static void build(@TempDir Path folder) {
    prefix = folder.resolve("prefix").toString();
    output = folder.resolve("output").toString();
    Outcome.of("cmake", "--install", Build.folder().toString(), "--prefix", prefix).assertStatus(0);
    Outcome.of("cmake", "-GNinja", "-S" + EXAMPLE, "-B" + output, "-DCMAKE_PREFIX_PATH=" + prefix)
        .assertStatus(0);
    Outcome.of("cmake", "--build", output).assertStatus(0);
  }

  @ParameterizedTest
  @CsvSource({"before, 0, 7", "after, 7, 0"})
  void onlyTheHiddenFieldDiffers(String library, int hidden, int hiding) throws IOException {
    String totals = "Counter.total " + hidden + ", Sub.total " + hiding;
    for (Jvm jvm :
        new Jvm[] {Jvm.on(Jdk.OLDEST).options("-Xcheck:jni"), Jvm.on(Jdk.NEWEST).agent()}) {
      jvm.classPath(output + "/counter.jar").options("-Djava.library.path=" + output);
      assertEquals(
          "Counting sheep\nchanged to 2\nchanged to 5\nArithmeticException\n"
              + "IndexOutOfBoundsException\nSub changed to 7\n"
              + totals
              + "\n",
          Outcome.of(jvm.process("com.example.Counter", library)).assertClean().out());
    }
    assertTrue(Files.readString(PAGE.file()).contains("`" + library + "` | `" + totals + "`"));
  }

  @Test
  void thePageShowsTheWholeFile() throws IOException {
    String belowTheComment = Files.readString(EXAMPLE.resolve("after.c")).split("\n", 2)[1];
    assertTrue(PAGE.blocks().stream().anyMatch(block -> block.text().equals(belowTheComment)));
  }

  @Test
  void theCommandChecksTheTable() {
    String jar = output + "/counter.jar";
    Outcome.of(prefix + "/bin/prejni", "check", "-cp", jar, "--table", output + "/libafter.so")
        .assertStatus(0)
        .assertPrinted("3 members");
    Outcome.of(prefix + "/bin/prejni", "check", "-cp", jar, "--library", output + "/libafter.so")
        .assertStatus(0)
        .assertPrinted("2 native methods");
  }
}
