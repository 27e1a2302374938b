package org.prejni.benchmarks.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Runs the suite on this JDK for {@code scripts/bench}, in the project's folder. */
public final class Main {
  static final Path BUILD = Path.of(System.getProperty("prejni.build"));
  static final Path OUTPUT = BUILD.resolve("bench");
  static final int JDK = Runtime.version().feature();

  private Main() {}

  /** The arguments: an {@link Effort}, whether to check, whether to publish, and the filter. */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    Effort effort = Effort.valueOf(arguments[0]);
    boolean check = Boolean.parseBoolean(arguments[1]);
    boolean publish = Boolean.parseBoolean(arguments[2]);
    Set<Trial> trials = select(arguments[3], effort, publish);
    if (publish) {
      // A page without its markers fails now, and not after the run.
      Pages.render(Path.of(""));
    }
    Results results = run(trials, effort);
    List<Row> rows = results.rows();
    if (effort == Effort.SMOKE) {
      return;
    }
    if (rows.isEmpty()) {
      fail(2, "no comparison on JDK " + JDK + " matches; a run without --rows shows the names");
    }

    Report report = new Report(JDK, conditions(effort), rows);
    report.write(OUTPUT.resolve("jdk-" + JDK + "-ratios.json"));
    results.writeJmhJson(OUTPUT.resolve("jdk-" + JDK + ".json"));
    System.out.printf("%n%s%n%n", report.text());
    if (publish) {
      Pages.publish(Path.of(""), report);
    }
    if (check && !Row.missed(rows).isEmpty()) {
      fail(1, "a target was missed beyond the error on JDK " + JDK);
    }
  }

  private static Results run(Set<Trial> trials, Effort effort)
      throws IOException, InterruptedException {
    Files.createDirectories(OUTPUT);
    // JMH would refuse a heat's second fork.
    System.setProperty("jmh.ignoreLock", "true");
    Runtime.getRuntime().addShutdownHook(new Thread(Main::endForks));
    Results results = new Results();
    long start = System.nanoTime();
    for (int round = 1; round <= effort.rounds; round++) {
      System.err.printf(
          "==> JDK %d, round %d of %d, at %.0f s: %d forks%n",
          JDK, round, effort.rounds, (System.nanoTime() - start) / 1e9, trials.size());
      for (Heat heat : Heat.of(trials)) {
        heat.run(effort, results);
      }
    }
    return results;
  }

  /** A fork that failed leaves the others of its heat waiting. */
  private static void endForks() {
    ProcessHandle.current().children().forEach(ProcessHandle::destroyForcibly);
  }

  private static Set<Trial> select(String filter, Effort effort, boolean onlyPublished) {
    try {
      Pattern.compile(System.getProperty(Timed.ROWS, ""));
      Set<Trial> trials = Suite.matching(Pattern.compile(filter), effort, onlyPublished);
      if (!trials.isEmpty()) {
        return trials;
      }
      StringBuilder message =
          new StringBuilder("no benchmark on JDK " + JDK + " matches " + filter + "; there are:");
      Suite.matching(Pattern.compile(""), Effort.SMOKE, onlyPublished)
          .forEach(each -> message.append("\n  ").append(each.benchmark().name()));
      fail(2, message.toString());
    } catch (PatternSyntaxException e) {
      fail(2, "not a regular expression: " + e.getMessage());
    }
    throw new AssertionError();
  }

  private static String conditions(Effort effort) throws IOException {
    String processor =
        Files.readAllLines(Path.of("/proc/cpuinfo")).stream()
            .filter(line -> line.startsWith("model name"))
            .map(line -> line.substring(line.indexOf(':') + 1).strip())
            .findFirst()
            .orElse(System.getProperty("os.arch"));
    return "JDK %s on %d CPUs (%s); errors are 95%% intervals over %s."
        .formatted(
            Runtime.version(),
            Runtime.getRuntime().availableProcessors(),
            processor,
            effort.rounds > 1 ? effort.rounds + " rounds of new JVMs" : "the turns of one round");
  }

  private static void fail(int status, String message) {
    System.err.println("error: " + message);
    System.exit(status);
  }
}
