package org.prejni.tests.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.prejni.tests.cli.Samples.json;
import static org.prejni.tests.cli.Samples.write;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.prejni.tests.support.Outcome;

class UsageTest {
  @Test
  void printsHelpAndVersion(@TempDir Path folder) {
    Prejni.run(folder, "--help").assertClean().assertPrinted("Exit status");
    Prejni.run(folder, "generate", "-h").assertClean().assertPrinted("--format");
    assertTrue(Prejni.run(folder, "--version").assertClean().out().matches("prejni [0-9.]+\n"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          chek                            | "chek" is not a command
          check                           | check needs --class-path
          check --class-path              | --class-path needs a value
          check -cp . --jsno              | there is no option --jsno
          check -cp . --json=no           | --json takes no value
          check -cp . --java-home nowhere | give a JDK's folder with --java-home
          check -cp . --table no.so       | no.so: cannot be read
          merge                           | merge needs at least one manifest
          merge --strict m                | merge does not take --strict
          merge -o a -o b m               | --output is given more than once
          merge -- -m                     | -m: cannot be read
          merge @nowhere                  | nowhere: cannot be read
          generate -cp . m --format r8    | choose c, proguard or manifest
          generate -cp . m --name a;b     | --name takes a C identifier
          """)
  void refusesBadUsageInOneLine(String line, String message, @TempDir Path folder) {
    Outcome outcome = Prejni.run(folder, line.split(" ")).assertStatus(2).assertPrinted(message);
    assertEquals("", outcome.out());
    assertEquals(1, outcome.err().lines().count());
  }

  @Test
  void readsArgumentsFromAFile(@TempDir Path folder) throws IOException {
    write(folder.resolve("a b/#1.json"), json("[{'name': 'A'}]"));
    write(folder.resolve("long.json"), json("[{'name': 'B'}]"));
    write(folder.resolve("@c"), json("[{'name': 'C'}]"));
    String arguments = "\uFEFFmerge # two files\r\n'a b'/#1.json\r\n\"lo\\\r\n   ng.json\"\r\n";
    write(folder.resolve("arguments"), arguments.getBytes(UTF_8));
    Prejni.run(folder, "@arguments", "@@c")
        .assertClean()
        .assertPrinted("\"A\"")
        .assertPrinted("\"B\"")
        .assertPrinted("\"C\"");

    write(folder.resolve("arguments"), "merge\n  \"open\n".getBytes(UTF_8));
    Prejni.run(folder, "@arguments").assertStatus(2).assertPrinted("arguments:2:3: this quote");
  }
}
