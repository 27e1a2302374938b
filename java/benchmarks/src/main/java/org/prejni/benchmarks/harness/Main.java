package org.prejni.benchmarks.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;

/**
 * Runs the suite on this JDK for {@code scripts/bench}. Every benchmark is measured as average
 * nanoseconds under G1, in forks that find the build's native libraries. Forks run in rounds, so
 * that a machine whose speed drifts slows a benchmark and its baseline alike.
 */
public final class Main {
  private static final Path BUILD = Path.of(System.getProperty("prejni.build"));
  private static final Path OUTPUT = BUILD.resolve("bench");
  private static final int JDK = Runtime.version().feature();

  private Main() {}

  /** The arguments: an {@link Effort}, whether a miss is a failure, and the filter. */
  public static void main(String[] arguments) throws IOException {
    Effort effort = Effort.valueOf(arguments[0]);
    boolean check = Boolean.parseBoolean(arguments[1]);
    Set<Case> cases = select(arguments[2]);
    Files.createDirectories(OUTPUT);

    Results results = new Results();
    for (int round = 1; round <= effort.rounds; round++) {
      System.err.printf(
          "==> JDK %d, round %d of %d: %d benchmarks%n", JDK, round, effort.rounds, cases.size());
      for (Case benchmark : cases) {
        for (RunResult run : fork(benchmark, effort)) {
          results.add(benchmark, run);
        }
      }
    }
    if (effort == Effort.SMOKE) {
      return;
    }

    Path json = OUTPUT.resolve("jdk-" + JDK + ".json");
    results.writeJson(json);
    System.out.printf(
        "%nJDK %s, G1, %d CPUs; errors are 99.9%% intervals; every figure is in %s%n%n%s%n",
        Runtime.version(), Runtime.getRuntime().availableProcessors(), json, results.table());
    if (check && results.rows().stream().anyMatch(Row::missed)) {
      System.err.println("error: a target was missed on JDK " + JDK);
      System.exit(1);
    }
  }

  private static Set<Case> select(String filter) {
    try {
      Set<Case> cases = Case.matching(Pattern.compile(filter));
      if (!cases.isEmpty()) {
        return cases;
      }
      System.err.println("error: no benchmark matches " + filter + "; there are:");
      Case.matching(Pattern.compile("")).forEach(each -> System.err.println("  " + each.name()));
    } catch (PatternSyntaxException e) {
      System.err.println("error: the filter is not a regular expression: " + e.getMessage());
    }
    System.exit(2);
    throw new AssertionError();
  }

  private static Collection<RunResult> fork(Case benchmark, Effort effort) throws IOException {
    Path log = OUTPUT.resolve("last-fork.log");
    TimeValue time = TimeValue.milliseconds(effort.iterationMillis);
    ChainedOptionsBuilder options =
        new OptionsBuilder()
            .include("^" + Pattern.quote(benchmark.fullName()) + "$")
            .mode(Mode.AverageTime)
            .timeUnit(TimeUnit.NANOSECONDS)
            .forks(1)
            .measurementIterations(effort.iterations)
            .measurementTime(time)
            .jvmArgs(jvmOptions(benchmark).toArray(String[]::new))
            .shouldFailOnError(true)
            .output(log.toString());
    // A class with much Java code to compile asks for a longer warm-up of its own.
    if (effort == Effort.SMOKE || !benchmark.owner().isAnnotationPresent(Warmup.class)) {
      options.warmupIterations(effort.warmups).warmupTime(time);
    }
    try {
      return new Runner(options.build()).run();
    } catch (RunnerException e) {
      System.err.println(Files.readString(log));
      throw new IllegalStateException(benchmark.name() + " failed", e);
    }
  }

  private static List<String> jvmOptions(Case benchmark) {
    List<String> options = new ArrayList<>();
    options.add("-XX:+UseG1GC");
    options.add("--enable-native-access=ALL-UNNAMED");
    options.add("-XX:ErrorFile=" + BUILD.resolve("hs_err_pid%p.log"));
    options.add("-Dprejni.build=" + BUILD);
    String system = System.getProperty("java.library.path");
    options.add(
        "-Djava.library.path=" + OUTPUT.resolve("lib") + ":" + BUILD.resolve("lib") + ":" + system);
    if (benchmark.usesAgent()) {
      options.add("-agentpath:" + BUILD.resolve("lib/libprejni-agent.so"));
    }
    return options;
  }
}
