package org.prejni.tests.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.prejni.tests.cli.Samples.json;
import static org.prejni.tests.cli.Samples.write;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.prejni.tests.support.Outcome;

class MergeTest {
  @Test
  void joinsBothFormatsSortedAndWithoutAJvm(@TempDir Path folder) throws IOException {
    write(
        folder.resolve("old one.json"),
        json(
            "\uFEFF[{'methods': [{'parameterTypes': ['[I'], 'name': 'm'}], 'name': 'b.B'},\r\n"
                + " {'name': 'a.A', 'condition': {'typeReachable': 'b.B'},"
                + "  'allDeclaredFields': true}]\r\n"));
    write(
        folder.resolve("new.json"),
        json(
            "{'resources': [], 'reflection': [{'type': 'NotForJni'}, {'type': 'b.B',"
                + " 'jniAccessible': true, 'fields': [{'name': 'größe'}],"
                + " 'methods': [{'name': 'm', 'parameterTypes': ['int[]']}, {'name': 'a'}]}]}"));
    ProcessBuilder process = Prejni.process(folder, "merge", "old one.json", "new.json");
    process.environment().put("JAVA_HOME", "/nowhere");
    String merged = Outcome.of(process).assertClean().out();
    String expected =
        "{'reflection':[{'condition':{'typeReached':'b.B'},'type':'a.A','jniAccessible':true,"
            + "'allDeclaredFields':true},{'type':'b.B','jniAccessible':true,"
            + "'fields':[{'name':'größe'}],"
            + "'methods':[{'name':'a'},{'name':'m','parameterTypes':['int[]']}]}]}";
    assertEquals(new String(json(expected), UTF_8), merged.replaceAll("\\s", ""));

    Prejni.run(folder, "merge", "new.json", "old one.json", "-o", "new.json").assertClean();
    assertEquals(merged, Files.readString(folder.resolve("new.json")));
    assertEquals(merged, Prejni.run(folder, "merge", "new.json").out());
  }

  @Test
  void failsOnBadInputAndOnAFullDisk(@TempDir Path folder) throws IOException {
    write(folder.resolve("bad.json"), json("[\n{'name': 1}]"));
    Prejni.run(folder, "merge", "bad.json").assertStatus(2).assertPrinted("bad.json:2:10: ");
    write(folder.resolve("good.json"), json("[]"));
    ProcessBuilder full = Prejni.process(folder, "merge", "good.json");
    assertEquals(2, full.redirectOutput(new File("/dev/full")).start().onExit().join().exitValue());
  }
}
