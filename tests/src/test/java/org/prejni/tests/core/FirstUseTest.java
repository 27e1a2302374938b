package org.prejni.tests.core;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.prejni.tests.support.Jdk;
import org.prejni.tests.support.Jvm;

/** Binding runs no initialiser; the first use of one of a class's handles does. */
final class FirstUseTest {
  @ParameterizedTest
  @MethodSource("org.prejni.tests.support.Jdk#all")
  void initialisesAClass(Jdk jdk) {
    for (Jvm jvm : new Jvm[] {Jvm.on(jdk).options("-Xcheck:jni"), Jvm.on(jdk).agent()}) {
      jvm.run(FirstUse.class).assertClean().assertPrinted("all is well");
    }
  }

  @Test
  void theAgentReportsAndRecordsMembersBeforeThat(@TempDir Path folder) throws IOException {
    Path manifest = folder.resolve("m.json");
    String json = "[{\"name\": \"%s\", \"allDeclaredFields\": true}]";
    Files.writeString(manifest, json.formatted(FirstUse.Slow.class.getName()));
    String report =
        Jvm.on(Jdk.OLDEST)
            .agent("report", "manifest=" + manifest, "config-output-dir=" + folder)
            .run(FirstUse.class)
            .assertClean()
            .err();
    assertTrue(report.matches("(?s).*\\d+ +on demand +direct +long context\n.*"), report);
    assertTrue(report.matches("(?s).*\\$Slow\n[^\n]* ahead [^\n]* value\n(?! ).*"), report);
    String recorded = Files.readString(folder.resolve("reachability-metadata.json"));
    assertTrue(recorded.contains("\"take\""), recorded);
    assertFalse(recorded.contains("MemberName"), recorded);
  }
}
