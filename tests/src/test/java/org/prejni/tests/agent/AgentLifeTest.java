package org.prejni.tests.agent;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.prejni.tests.agent.Samples.Child;
import org.prejni.tests.support.Build;
import org.prejni.tests.support.Jdk;
import org.prejni.tests.support.Jvm;
import org.prejni.tests.support.Outcome;

/** How the agent gets into a JVM, and what it does as that ends. */
class AgentLifeTest {
  @Test
  void showsFourSymbolsAndNeedsOnlyTheCLibrary() {
    String agent = Build.agent().toString();
    assertEquals(
        List.of("Agent_OnAttach", "Agent_OnLoad", "JNI_OnLoad", "prejni_agent_interface"),
        Outcome.of("nm", "-D", "--defined-only", "-j", agent).out().lines().sorted().toList());
    Outcome dynamic = Outcome.of("readelf", "-d", agent);
    dynamic.assertPrinted("[libprejni-agent.so]").assertPrinted("NODELETE");
    dynamic
        .out()
        .lines()
        .filter(line -> line.contains("NEEDED"))
        .forEach(line -> assertTrue(line.matches(".*\\[(lib(c|dl|pthread)\\.|ld-).*"), line));
  }

  @ParameterizedTest
  @MethodSource("org.prejni.tests.support.Jdk#all")
  void loadsIntoARunningJvm(Jdk jdk, @TempDir Path folder) throws IOException {
    String copy = Files.copy(Build.agent(), folder.resolve("copy.so")).toString();
    assertEquals("died\n", Jvm.on(jdk).run(Load.class, "false", copy).assertClean().out());
    assertEquals("died\n", Jvm.on(jdk).agent().run(Load.class, "true", copy).assertClean().out());
  }

  @ParameterizedTest
  @ValueSource(strings = {"return", "exit", "halt"})
  void deathRunsTheFirstRunnableOnce(String how) {
    Outcome outcome = Jvm.on(Jdk.NEWEST).options("-Xcheck:jni").agent("report").run(Die.class, how);
    assertEquals("first\n", outcome.assertClean().out());
    outcome.assertPrinted("thrown at death").assertPrinted("field access:");
  }

  static final class Load {
    public static void main(String[] arguments) {
      assertEquals(Boolean.parseBoolean(arguments[0]), Probe.knows(0));
      System.load(Build.agent().toString());
      Probe.runAtDeath(() -> System.out.println("died"));
      System.load(Build.agent().toString());
      System.load(arguments[1]);
      assertTrue(Probe.knows(0));
      assertFalse(Probe.knows(-2) || Probe.knows(-1) || Probe.knows(1));
      new Child().run();
      assertTrue(Probe.askAgent(Child.class, "created", "J", true).direct(), Probe::refusal);
    }
  }

  static final class Die {
    public static void main(String[] arguments) {
      Probe.runAtDeath(
          () -> {
            System.out.println("first");
            throw new IllegalStateException("thrown at death");
          });
      Probe.runAtDeath(() -> System.out.println("second"));
      switch (arguments[0]) {
        case "exit" -> System.exit(0);
        case "halt" -> Runtime.getRuntime().halt(0);
        default -> {}
      }
    }
  }
}
