package org.prejni.benchmarks.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Runs the suite on this JDK for {@code scripts/bench}. */
public final class Main {
  static final Path BUILD = Path.of(System.getProperty("prejni.build"));
  static final Path OUTPUT = BUILD.resolve("bench");
  static final int JDK = Runtime.version().feature();

  private Main() {}

  /** The arguments: an {@link Effort}, whether a miss is a failure, and the filter. */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    Effort effort = Effort.valueOf(arguments[0]);
    boolean check = Boolean.parseBoolean(arguments[1]);
    String filter = arguments[2];
    Set<Trial> trials = select(filter, effort);
    Files.createDirectories(OUTPUT);
    // JMH would refuse a heat's second fork.
    System.setProperty("jmh.ignoreLock", "true");
    Runtime.getRuntime().addShutdownHook(new Thread(Main::endForks));

    Results results = new Results();
    for (int round = 1; round <= effort.rounds; round++) {
      System.err.printf(
          "==> JDK %d, round %d of %d: %d forks%n", JDK, round, effort.rounds, trials.size());
      for (Heat heat : Heat.of(trials)) {
        heat.run(effort, results);
      }
    }
    List<Row> rows = results.rows();
    if (effort == Effort.SMOKE) {
      return;
    }

    int cpus = Runtime.getRuntime().availableProcessors();
    Report report = new Report(JDK, Runtime.version().toString(), cpus, effort, filter, rows);
    report.write();
    results.writeJmhJson(OUTPUT.resolve("jdk-" + JDK + ".json"));
    System.out.printf(
        "%nJDK %s, %d CPUs; errors are 99%% intervals; these figures are in %s%n%n%s%n%n",
        report.version(), cpus, Report.file(JDK), report.table());
    if (check && rows.stream().anyMatch(Row::missed)) {
      System.err.println("error: a target was missed on JDK " + JDK);
      System.exit(1);
    }
  }

  /** A fork that failed leaves the others of its heat waiting. */
  private static void endForks() {
    ProcessHandle.current().children().forEach(ProcessHandle::destroyForcibly);
  }

  private static Set<Trial> select(String filter, Effort effort) {
    try {
      Set<Trial> trials = Suite.matching(Pattern.compile(filter), effort);
      if (!trials.isEmpty()) {
        return trials;
      }
      System.err.println("error: no benchmark matches " + filter + "; there are:");
      Suite.matching(Pattern.compile(""), Effort.SMOKE)
          .forEach(each -> System.err.println("  " + each.benchmark().name()));
    } catch (PatternSyntaxException e) {
      System.err.println("error: the filter is not a regular expression: " + e.getMessage());
    }
    System.exit(2);
    throw new AssertionError();
  }
}
