package org.prejni.tests.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.prejni.tests.cli.Samples.json;
import static org.prejni.tests.cli.Samples.write;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.prejni.tests.support.Build;
import org.prejni.tests.support.Outcome;

class MergeTest {
  @Test
  void joinsBothFormatsSortedAndWithoutAJvm(@TempDir Path folder) throws IOException {
    write(
        folder.resolve("old one.json"),
        json(
            "\uFEFF[{'methods': [{'parameterTypes': ['[I'], 'name': 'm'}], 'name': 'b.B'},\r\n"
                + " {'name': 'a.A', 'condition': {'typeReached': 'b.B'},"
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
        "{'resources':[],'reflection':[{'type':'NotForJni'},"
            + "{'condition':{'typeReached':'b.B'},'type':'a.A','jniAccessible':true,"
            + "'allDeclaredFields':true},{'type':'b.B','jniAccessible':true,"
            + "'fields':[{'name':'größe'}],"
            + "'methods':[{'name':'a'},{'name':'m','parameterTypes':['int[]']}]}]}";
    assertEquals(new String(json(expected), UTF_8), merged.replaceAll("\\s", ""));

    Prejni.run(folder, "merge", "new.json", "old one.json", "-o", "new.json").assertClean();
    assertEquals(merged, Files.readString(folder.resolve("new.json")));
    assertEquals(merged, Prejni.run(folder, "merge", "new.json").out());
  }

  /** The merge of these files' contents, without white space and with ' for ". */
  private static String merge(Path folder, String output, String... contents) throws IOException {
    mergeInto(folder, output, contents).assertClean();
    return Files.readString(folder.resolve(output)).replaceAll("\\s", "").replace('"', '\'');
  }

  /** The first input is the output. */
  private static Outcome mergeInto(Path folder, String output, String... contents)
      throws IOException {
    List<String> arguments = new ArrayList<>(List.of("merge", "-o", output));
    for (int i = 0; i < contents.length; i++) {
      String name = i == 0 ? output : i + ".json";
      write(folder.resolve(name), json(contents[i]));
      arguments.add(name);
    }
    return Prejni.run(folder, arguments.toArray(String[]::new));
  }

  @Test
  void keepsEveryKeyOfAnEntryAndOfAMember(@TempDir Path folder) throws IOException {
    assertEquals(
        "{'reflection':[{'type':'A','jniAccessible':true,'unsafeAllocated':true,"
            + "'reason':['one','two'],'fields':[{'name':'f','allowWrite':true}]}]}",
        merge(
            folder,
            "m.json",
            "[{'name': 'A', 'unsafeAllocated': true, 'reason': 'one', 'fields': [{'name': 'f'}]}]",
            "[{'type': 'A', 'unsafeAllocated': false, 'reason': 'two',"
                + " 'fields': [{'allowWrite': true, 'name': 'f'}]}]"));
  }

  @Test
  void keepsEverySectionAndOpensNothingMore(@TempDir Path folder) throws IOException {
    assertEquals(
        "{'comment':['z','a'],'resources':[{'glob':'b'},{'glob':'a'}],'foreign':{'up':[1.50],"
            + "'down':[]},'jni':[{'type':'J'}],'reflection':[{'type':{'proxy':['I','H']},"
            + "'jniAccessible':true},{'type':'A','fields':[{'name':'hidden'}]},"
            + "{'type':'A','jniAccessible':true,'fields':[{'name':'open'}]}]}",
        merge(
            folder,
            "m.json",
            "{'comment': 'z', 'resources': [{'glob': 'b'}], 'foreign': {'up': [1.50]},"
                + " 'jni': [{'type': 'J'}],"
                + " 'reflection': [{'type': 'A', 'fields': [{'name': 'hidden'}]}]}",
            "{'comment': 'a', 'resources': [{'glob': 'a'}, {'glob': 'b'}], 'foreign': {'down':"
                + " []}}",
            "[{'name': 'A', 'fields': [{'name': 'open'}]}, {'type': {'proxy': ['I', 'H']}}]"));
  }

  @Test
  void keepsTheTwoKindsOfConditionApart(@TempDir Path folder) throws IOException {
    String reachable = "[{'name': 'A', 'condition': {'typeReachable': 'X'}}]";
    String reached = "{'jni': [{'type': 'A', 'condition': {'typeReached': 'X'}}]}";
    assertEquals(
        "{'reflection':[{'condition':{'typeReachable':'X'},'type':'A','jniAccessible':true},"
            + "{'condition':{'typeReached':'X'},'type':'A','jniAccessible':true}]}",
        merge(folder, "m.json", reachable, reachable.replace("Reachable", "Reached")));
    mergeInto(folder, "m.json", reachable).assertPrinted("only in a jni-config.json");
    mergeInto(folder, "jni-config.json", reachable, reached)
        .assertStatus(2)
        .assertPrinted("no place for \"typeReached\"");
  }

  @Test
  void writesAJniConfigInItsOwnFormatOrNotAtAll(@TempDir Path folder) throws IOException {
    String old = "[{'condition':{'typeReachable':'X'},'name':'B'}]";
    assertEquals(
        "[{'name':'A','fields':[{'name':'f'},{'name':'g'}]}," + old.substring(1),
        merge(
            folder,
            "jni-config.json",
            old,
            "{'jni': [{'type': 'A', 'fields': [{'name': 'g'}]}], 'resources': [], 'reflection':"
                + " [{'type': 'A', 'jniAccessible': true, 'fields': [{'name': 'f'}]}]}"));
    for (String key : List.of("resources", "reflection")) {
      mergeInto(folder, "jni-config.json", old, "{'" + key + "': [{'type': 'A'}]}")
          .assertStatus(2)
          .assertPrinted("no place for \"" + key + "\"");
      assertEquals(old.replace('\'', '"'), Files.readString(folder.resolve("jni-config.json")));
    }
  }

  /** The file is as the agent of release 0.1.0 wrote it. */
  @Test
  void aReleasedRecordingOpensWhole(@TempDir Path folder) throws IOException {
    Path file = Build.source().resolve("tests/manifest/recording-0.1.0.json");
    assertEquals(
        Files.readString(file), Prejni.run(folder, "merge", "" + file).assertClean().out());
    Outcome listing = Outcome.of(Build.folder() + "/tests/bin/list_manifest", "" + file);
    assertEquals(11, listing.assertClean().out().lines().count());
    assertTrue(listing.out().contains("p/Größe method on([[ILp/Größe$Part;)\n"), listing::toString);
  }

  @Test
  void failsOnBadInputAndOnAFullDisk(@TempDir Path folder) throws IOException {
    write(folder.resolve("bad.json"), json("[\n{'name': 1}]"));
    Prejni.run(folder, "merge", "bad.json").assertStatus(2).assertPrinted("bad.json: [0].name: ");
    write(folder.resolve("good.json"), json("[]"));
    ProcessBuilder full = Prejni.process(folder, "merge", "good.json");
    assertEquals(2, full.redirectOutput(new File("/dev/full")).start().onExit().join().exitValue());
  }
}
