package org.prejni.benchmarks.harness;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.openjdk.jmh.results.BenchmarkResult;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.results.format.ResultFormatFactory;
import org.openjdk.jmh.results.format.ResultFormatType;

/** The forks of all rounds, gathered by benchmark and parameters. */
final class Results {
  private record Key(Case benchmark, Map<String, String> parameters) {
    String name() {
      return benchmark.name() + (parameters.isEmpty() ? "" : " " + parameters);
    }
  }

  private final Map<Key, RunResult> runs = new LinkedHashMap<>();

  void add(Case benchmark, RunResult run) {
    Map<String, String> parameters = new TreeMap<>();
    run.getParams().getParamsKeys().forEach(k -> parameters.put(k, run.getParams().getParam(k)));
    runs.merge(new Key(benchmark, parameters), run, Results::merge);
  }

  void writeJson(Path file) {
    ResultFormatFactory.getInstance(ResultFormatType.JSON, file.toString()).writeOut(runs.values());
  }

  /** A row for each comparison whose two sides were run. */
  List<Row> rows() {
    List<Row> rows = new ArrayList<>();
    runs.forEach(
        (key, run) -> {
          for (Compare compare : key.benchmark.comparisons()) {
            RunResult baseline = runs.get(new Key(key.benchmark.baseline(compare), key.parameters));
            if (baseline != null) {
              rows.add(new Row(key.name(), Estimate.of(run), compare, Estimate.of(baseline)));
            }
          }
        });
    return rows;
  }

  /** The rows as a Markdown table. */
  String table() {
    List<List<String>> lines = new ArrayList<>();
    lines.add(Row.HEADINGS);
    lines.add(Row.HEADINGS.stream().map(heading -> "---").toList());
    rows().forEach(row -> lines.add(row.cells()));
    String format =
        IntStream.range(0, Row.HEADINGS.size())
            .map(i -> lines.stream().mapToInt(line -> line.get(i).length()).max().orElseThrow())
            .mapToObj(width -> "%-" + width + "s")
            .collect(Collectors.joining(" | ", "| ", " |%n"));
    return lines.stream().map(l -> format.formatted(l.toArray())).collect(Collectors.joining());
  }

  private static RunResult merge(RunResult earlier, RunResult later) {
    List<BenchmarkResult> forks = new ArrayList<>(earlier.getBenchmarkResults());
    forks.addAll(later.getBenchmarkResults());
    return new RunResult(earlier.getParams(), forks);
  }
}
