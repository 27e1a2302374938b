package org.prejni.benchmarks.harness;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.openjdk.jmh.results.BenchmarkResult;
import org.openjdk.jmh.results.IterationResult;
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
    Map<String, List<Double>> theirs = times(baseline);
    List<Row> rows = new ArrayList<>();
    times(trial)
        .forEach(
            (name, own) -> {
              List<Double> other = theirs.get(name);
              if (other == null
                  || !Timed.isWanted(name)
                  || !Pattern.compile(compare.rows()).matcher(name).find()) {
                return;
              }
              if (own.size() != other.size()) {
                throw new IllegalStateException(
                    trial + " must time " + name + " in each iteration");
              }
              rows.add(
                  new Row(
                      trial.benchmark().owner().getSimpleName(),
                      side(trial, own),
                      variant(trial, name),
                      side(baseline, other),
                      Estimate.ratio(other, own),
                      Estimate.difference(own, other),
                      Goal.of(compare),
                      compare.cost(),
                      Settings.class.isAssignableFrom(trial.benchmark().owner())));
            });
    if (rows.isEmpty() && Timed.isWanted("")) {
      throw new IllegalStateException(trial + " has no row to compare with " + baseline);
    }
    return rows;
  }

  /** By row, in the order of the turns. */
  private Map<String, List<Double>> times(Trial trial) {
    Map<String, List<Double>> times = new LinkedHashMap<>();
    for (BenchmarkResult fork : runs.get(trial).getBenchmarkResults()) {
      for (IterationResult turn : fork.getIterationResults()) {
        Turnstile.rows(turn)
            .forEach((name, time) -> times.computeIfAbsent(name, n -> new ArrayList<>()).add(time));
      }
    }
    return times;
  }

  private static Row.Side side(Trial trial, List<Double> times) {
    return new Row.Side(trial.benchmark().method(), trial.benchmark().label(), Estimate.of(times));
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
