package org.prejni.tests.opencl;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.prejni.tests.support.Jdk;
import org.prejni.tests.support.Jvm;
import org.prejni.tests.support.Outcome;

/**
 * Runs every {@link Scenarios scenario} on each driver, with the JVM's variety spread over them.
 */
class RealDriversTest {
  private static final int SETTINGS = 6;
  private static final List<Outcome> outcomes = new CopyOnWriteArrayList<>();

  @TestFactory
  Stream<DynamicTest> systemPoclWithTheAgent() {
    return run(RealDriver.SYSTEM_POCL.on(Jdk.OLDEST).agent(), "platform");
  }

  @TestFactory
  Stream<DynamicTest> systemPoclCheckedOnVirtualThreads() {
    return run(RealDriver.SYSTEM_POCL.on(new Jdk(21)).options("-Xcheck:jni"), "virtual");
  }

  @TestFactory
  Stream<DynamicTest> condaPoclWithTheAgentOnVirtualThreads() {
    return run(RealDriver.CONDA_POCL.on(Jdk.NEWEST).agent(), "virtual");
  }

  @TestFactory
  Stream<DynamicTest> oclgrindChecked() {
    return run(RealDriver.OCLGRIND.on(Jdk.NEWEST).options("-Xcheck:jni"), "platform");
  }

  @TestFactory
  Stream<DynamicTest> intelWithTheAgent() {
    return run(RealDriver.INTEL.on(Jdk.NEWEST).agent(), "platform");
  }

  @TestFactory
  Stream<DynamicTest> rusticl() {
    return run(RealDriver.RUSTICL.on(Jdk.NEWEST), "platform");
  }

  /** A driver that is not installed has been reported as a skip. */
  @AfterAll
  static void everyScenarioSuitsSomeDriver() {
    if (outcomes.size() == SETTINGS) {
      assertEquals(
          List.of(),
          names().filter(name -> outcomes.stream().noneMatch(run -> suits(run, name))).toList());
    }
  }

  private static Stream<DynamicTest> run(Jvm jvm, String threads) {
    Outcome outcome = jvm.run(Scenarios.class, threads, ".*");
    outcomes.add(outcome);
    Stream<DynamicTest> each =
        names()
            .filter(name -> suits(outcome, name))
            .map(name -> dynamicTest(name, () -> outcome.assertPrinted("PASSED " + name + "\n")));
    return Stream.concat(
        each, Stream.of(dynamicTest("the JVM exits cleanly", outcome::assertClean)));
  }

  private static Stream<String> names() {
    return Scenarios.all().stream().map(Scenarios::nameOf);
  }

  /** False if the scenario is about a feature that the driver lacks. */
  private static boolean suits(Outcome outcome, String name) {
    return !outcome.out().contains("SKIPPED " + name + "\n");
  }
}
