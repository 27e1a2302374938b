package org.prejni.benchmarks.harness;

import com.google.gson.GsonBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The comparisons of one run on one JDK. */
record Report(int jdk, String version, int cpus, Effort effort, String filter, List<Row> rows) {
  private static final List<String> HEADINGS =
      List.of("Benchmark", "Time", "Against", "Time", "Times as fast", "Extra", "Goal", "Verdict");

  static Path file(int jdk) {
    return Main.OUTPUT.resolve("jdk-" + jdk + "-ratios.json");
  }

  static Report read(int jdk) throws IOException {
    return new GsonBuilder().create().fromJson(Files.readString(file(jdk)), Report.class);
  }

  void write() throws IOException {
    Files.writeString(file(jdk), new GsonBuilder().setPrettyPrinting().create().toJson(this));
  }

  /** Whether the filter named the class, and not only some of its methods. */
  boolean ranAllOf(String benchmarkClass) {
    return Pattern.compile(filter).matcher(benchmarkClass + ".").find();
  }

  /** The rows in aligned columns. */
  String table() {
    List<List<String>> lines = new ArrayList<>(List.of(HEADINGS));
    rows.forEach(row -> lines.add(cells(row)));
    String format =
        IntStream.range(0, HEADINGS.size())
            .map(i -> lines.stream().mapToInt(line -> line.get(i).length()).max().orElseThrow())
            .mapToObj(width -> "%-" + width + "s")
            .collect(Collectors.joining("  "));
    return lines.stream()
        .map(line -> format.formatted(line.toArray()).stripTrailing())
        .collect(Collectors.joining("\n"));
  }

  private static List<String> cells(Row row) {
    boolean showExtra = row.extraTime().value() > 0 || row.goal().maxExtraNanos() != null;
    return Stream.of(
            (row.benchmarkClass() + "." + row.subject().method() + " " + row.variant()).strip(),
            row.subject().time().asTime(),
            row.baseline().method(),
            row.baseline().time().asTime(),
            row.timesAsFast().toString(),
            showExtra ? row.extraTime().asTime() : "",
            row.goal().toString(),
            row.verdict())
        // For terminals in the C locale.
        .map(cell -> cell.replace("±", "+-").replace('µ', 'u'))
        .toList();
  }
}
