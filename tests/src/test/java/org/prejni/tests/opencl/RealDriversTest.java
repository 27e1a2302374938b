package org.prejni.tests.opencl;

import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.prejni.tests.support.Jdk;
import org.prejni.tests.support.Jvm;
import org.prejni.tests.support.Outcome;

/**
 * Runs every {@link Scenarios scenario} on each driver, with the JVM's variety spread over them.
 */
class RealDriversTest {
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

  private static Stream<DynamicTest> run(Jvm jvm, String threads) {
    Outcome outcome = jvm.run(Scenarios.class, threads, ".*");
    Stream<DynamicTest> each =
        Scenarios.all().stream()
            .map(Scenarios::nameOf)
            .map(
                name ->
                    dynamicTest(
                        name,
                        () -> {
                          assumeFalse(
                              outcome.out().contains("SKIPPED " + name + "\n"),
                              "the driver lacks the feature");
                          outcome.assertPrinted("PASSED " + name + "\n");
                        }));
    return Stream.concat(
        each, Stream.of(dynamicTest("the JVM exits cleanly", outcome::assertClean)));
  }
}
