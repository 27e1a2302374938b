package org.prejni.benchmarks.harness;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.openjdk.jmh.results.BenchmarkResult;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.results.format.ResultFormatFactory;
import org.openjdk.jmh.results.format.ResultFormatType;

/** The forks of all rounds, gathered by trial. */
final class Results {
  private final Map<Trial, RunResult> runs = new LinkedHashMap<>();

  void add(Trial trial, RunResult run) {
    runs.merge(trial, run, Results::merge);
  }

  void writeJmhJson(Path file) {
    ResultFormatFactory.getInstance(ResultFormatType.JSON, file.toString()).writeOut(runs.values());
  }

  /** A row for each comparison whose two sides were run. */
  List<Row> rows() {
    List<Row> rows = new ArrayList<>();
    for (Trial trial : runs.keySet()) {
      for (Compare compare : trial.benchmark().comparisons()) {
        if (runs.containsKey(trial.baseline(compare))) {
          rows.addAll(rows(trial, compare));
        }
      }
    }
    return rows;
  }

  private List<Row> rows(Trial trial, Compare compare) {
    Trial baseline = trial.baseline(compare);
    Pattern compared = Pattern.compile(compare.rows());
    List<Row> rows = new ArrayList<>();
    for (String name : names(trial)) {
      if (Timed.isWanted(name) && compared.matcher(name).find() && names(baseline).contains(name)) {
        List<List<Double>> own = times(trial, name);
        List<List<Double>> other = times(baseline, name);
        rows.add(
            new Row(
                trial.benchmark().name(),
                variant(trial, name),
                baseline.benchmark().label(),
                Estimate.of(own),
                Estimate.of(other),
                Estimate.ratio(other, own),
                Estimate.difference(own, other),
                Goal.of(compare)));
      }
    }
    if (rows.isEmpty() && Timed.isWanted("")) {
      throw new IllegalStateException(trial + " has no row to compare with " + baseline);
    }
    return rows;
  }

  private Set<String> names(Trial trial) {
    BenchmarkResult firstRound = runs.get(trial).getBenchmarkResults().iterator().next();
    return Turnstile.rows(firstRound.getIterationResults().iterator().next()).keySet();
  }

  /** For each round, the row's time in each turn. */
  private List<List<Double>> times(Trial trial, String name) {
    List<List<Double>> rounds = new ArrayList<>();
    for (BenchmarkResult fork : runs.get(trial).getBenchmarkResults()) {
      List<Double> turns =
          fork.getIterationResults().stream().map(turn -> Turnstile.rows(turn).get(name)).toList();
      if (turns.contains(null)) {
        throw new IllegalStateException(trial + " must time " + name + " in each iteration");
      }
      rounds.add(turns);
    }
    return rounds;
  }

  private static String variant(Trial trial, String row) {
    List<String> parts = new ArrayList<>();
    trial.parameters().forEach((name, value) -> parts.add(name + " = " + value));
    if (!row.isEmpty()) {
      parts.add(row);
    }
    return String.join(", ", parts);
  }

  private static RunResult merge(RunResult earlier, RunResult later) {
    List<BenchmarkResult> forks = new ArrayList<>(earlier.getBenchmarkResults());
    forks.addAll(later.getBenchmarkResults());
    return new RunResult(earlier.getParams(), forks);
  }
}
