package org.prejni.tests.core;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.prejni.tests.support.Build;
import org.prejni.tests.support.Jdk;
import org.prejni.tests.support.Jvm;
import org.prejni.tests.support.Outcome;

/** The whole C API gives the same results on every path, on platform and virtual threads. */
final class CoreTest {
  private static final String DIRECT = "path: direct";
  private static final String NO_AGENT = "the agent is not loaded";

  @SuppressWarnings("ArrayRecordComponent")
  record Setting(Jvm jvm, String path, String... arguments) {
    @Override
    public String toString() {
      return jvm + " " + List.of(arguments);
    }
  }

  private static String ifListed(Jdk jdk, String path) {
    return List.of(17, 21, 25).contains(jdk.version()) ? path : "this JDK is not";
  }

  static Stream<Setting> settings() {
    Stream<Setting> everywhere =
        Jdk.all().stream()
            .flatMap(
                jdk ->
                    Stream.of(
                        new Setting(Jvm.on(jdk).options("-Xcheck:jni"), NO_AGENT),
                        new Setting(
                            Jvm.on(jdk).agent().options("-Xcheck:jni"),
                            ifListed(jdk, "-Xcheck:jni is on")),
                        new Setting(Jvm.on(jdk).agent(), ifListed(jdk, DIRECT))));
    Jdk old = Jdk.OLDEST;
    Jdk recent = Jdk.NEWEST;
    return Stream.concat(
        everywhere,
        Stream.of(
            new Setting(Jvm.on(recent), NO_AGENT),
            new Setting(Jvm.on(old).agent("direct=off"), "direct=off"),
            new Setting(Jvm.on(old), DIRECT, Build.agent().toString()),
            new Setting(Jvm.on(old).agent().options("-XX:+UseZGC"), DIRECT),
            new Setting(Jvm.on(old).agent().options("-XX:+UseSerialGC"), DIRECT),
            new Setting(Jvm.on(old).agent().options("-XX:-UseCompressedClassPointers"), DIRECT),
            new Setting(Jvm.on(recent).agent().options("-XX:-UseCompressedOops"), DIRECT),
            new Setting(Jvm.on(recent).agent().options("-XX:+UseCompactObjectHeaders"), DIRECT)));
  }

  @ParameterizedTest
  @MethodSource("settings")
  void behavesAlike(Setting setting) {
    setting.jvm.run(Scenario.class, setting.arguments).assertClean().assertPrinted(setting.path);
  }

  @ParameterizedTest
  @MethodSource("org.prejni.tests.support.Jdk#all")
  void theTickerExampleRuns(Jdk jdk) {
    String source = Build.source().resolve("examples/ticker/Ticker.java").toString();
    Outcome.of(Jvm.on(jdk).options("-Xcheck:jni").process(source))
        .assertClean()
        .assertPrinted("10 ticks arrived in order");
  }

  static final class Scenario {
    private Scenario() {}

    /** An argument is an agent to load first. */
    public static void main(String[] args) throws Exception {
      Stream.of(args).forEach(System::load);
      System.loadLibrary("core_test");
      Tables.checkFirstUse();
      Callable<String> all = Scenario::checkAll;
      String reason = all.call();
      if (Runtime.version().feature() >= 21) {
        FutureTask<String> task = new FutureTask<>(all);
        Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, task);
        assertEquals(reason, task.get());
      }
      System.out.println("path: " + (reason == null ? "direct" : reason));
    }

    private static String checkAll() throws Exception {
      String reason = Accessors.check(Scenario.class.getClassLoader());
      assertEquals(reason, Accessors.check(Tables.newLoader()));
      Tables.check();
      Arguments.check();
      Callbacks.check();
      Dispatching.check();
      return reason;
    }
  }
}
