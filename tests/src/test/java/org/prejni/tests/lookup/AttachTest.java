package org.prejni.tests.lookup;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.prejni.tests.support.Build;
import org.prejni.tests.support.Jdk;
import org.prejni.tests.support.Jvm;
import org.prejni.tests.support.Outcome;

/** Loading the agent into a JVM that runs. Each JVM here runs jcmd on itself. */
class AttachTest {
  private static final String WATCHED = "GetFieldID org/prejni/tests/lookup/Sample watched J";

  @ParameterizedTest
  @MethodSource("org.prejni.tests.lookup.CacheTest#supported")
  void jcmdLoadsItTwice(Jdk jdk, @TempDir Path folder) throws IOException {
    Files.writeString(
        folder.resolve("m.json"),
        """
        [{"name": "%s", "fields": [{"name": "watched"}]}]\
        """
            .formatted(Sample.class.getName()));
    Outcome outcome = Jvm.on(jdk).run(Twice.class, folder.toString()).assertClean();
    assertEquals(1, outcome.err().lines().filter(line -> line.endsWith(" report")).count());
    assertRanked(outcome, "200 200 0 " + WATCHED);
    assertTrue(Files.readString(folder.resolve("reachability-metadata.json")).contains("watched"));
  }

  @Test
  void aBadOptionChangesNothing() {
    Outcome outcome = Jvm.on(Jdk.NEWEST).run(Refused.class).assertClean();
    outcome.assertPrinted("unknown option \"reprot\"").assertPrinted("/none: cannot be read");
    outcome.assertPrinted("strict could end this JVM").assertPrinted("usage: java");
    assertTrue(outcome.out().endsWith("alive\n"), outcome::toString);
    assertFalse(outcome.err().contains("look-ups:"), outcome::toString);
  }

  @Test
  void systemLoadStartsTheCacheEvenOnAVirtualThread() {
    Outcome outcome = Jvm.on(Jdk.NEWEST).run(Load.class).assertClean();
    assertRanked(outcome, "100 100 0 " + WATCHED);
    assertRanked(outcome, "100 100 0 FindClass java/lang/Long");
  }

  @Test
  void aLaterLoadCanTurnThingsOff() {
    Outcome outcome = Jvm.on(Jdk.OLDEST).agent("report").run(TurnOff.class).assertClean();
    outcome.assertPrinted("the option cache=off").assertPrinted("the option direct=off");
    assertRanked(outcome, "200 99 0 " + WATCHED);
  }

  private static void assertRanked(Outcome outcome, String row) {
    List<String> ranking = new Report(outcome.err()).ranking();
    assertTrue(ranking.stream().anyMatch(each -> each.startsWith(row)), outcome::toString);
  }

  /** For the JVMs that the tests start. */
  static final class Self {
    static void attach(Path agent, String options, int status) {
      String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
      String pid = Long.toString(ProcessHandle.current().pid());
      Outcome.of(jcmd, pid, "JVMTI.agent_load", agent.toString(), '"' + options + '"')
          .assertPrinted("return code: " + status);
    }

    static void ask() {
      for (int i = 0; i < 100; i++) {
        assertSame(Sample.class, Asker.holderOf(Asker.FIELD, Sample.class, "watched", "J"));
        assertSame(Long.class, Asker.ask(Asker.CLASS, null, "java/lang/Long", null, null));
      }
    }
  }

  static final class Twice {
    public static void main(String[] arguments) throws IOException {
      Path folder = Path.of(arguments[0]);
      Self.ask();
      Self.attach(Build.agent(), "report,manifest=" + folder.resolve("m.json"), 0);
      Self.ask();
      Path copy = Files.copy(Build.agent(), folder.resolve("copy.so"));
      Self.attach(copy, "report,config-merge-dir=" + folder, 0);
      System.load(Build.agent().toString());
      Self.ask();
    }
  }

  static final class Refused {
    public static void main(String[] arguments) {
      for (String options : List.of("reprot", "manifest=/none", "strict")) {
        Self.attach(Build.agent(), "report," + options, -1);
      }
      Self.attach(Build.agent(), "help", 0);
      Self.ask();
      System.out.println("alive");
    }
  }

  static final class TurnOff {
    public static void main(String[] arguments) {
      Self.ask();
      Self.attach(Build.agent(), "cache=off,direct=off", 0);
      Self.ask();
    }
  }

  static final class Load {
    public static void main(String[] arguments) throws Exception {
      Runnable load = () -> System.load(Build.agent().toString());
      ((Thread) Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, load))
          .join();
      Self.ask();
      Self.attach(Build.agent(), "report", 0);
      Self.ask();
    }
  }
}
