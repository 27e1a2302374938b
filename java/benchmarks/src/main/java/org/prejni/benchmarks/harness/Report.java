package org.prejni.benchmarks.harness;

import com.google.gson.GsonBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The comparisons of one run on one JDK.
 *
 * @param conditions the JVM, the machine, and what the errors mean
 */
record Report(int jdk, String conditions, List<Row> rows) {
  private static final List<String> HEADINGS =
      List.of("Benchmark", "Time", "Against", "Time", "Times as fast", "Extra", "Goal", "Verdict");

  void write(Path file) throws IOException {
    Files.writeString(file, new GsonBuilder().setPrettyPrinting().create().toJson(this));
  }

  /** All rows in aligned columns, with a verdict for each target, and the verdicts' count. */
  String text() {
    List<Row> judged = Row.judged(rows);
    List<List<String>> lines = new ArrayList<>(List.of(HEADINGS));
    rows.forEach(row -> lines.add(cells(row, judged.contains(row) ? verdict(row) : "")));
    String format =
        IntStream.range(0, HEADINGS.size())
            .map(i -> lines.stream().mapToInt(line -> line.get(i).length()).max().orElseThrow())
            .mapToObj(width -> "%-" + width + "s")
            .collect(Collectors.joining("  "));
    String table =
        lines.stream()
            .map(line -> format.formatted(line.toArray()).stripTrailing())
            .collect(Collectors.joining("\n"));
    return "%s\n\n%s\n\nTargets: %d met, %d tied, %d missed"
        .formatted(
            conditions,
            table,
            count(judged, Verdict.MET),
            count(judged, Verdict.TIE),
            count(judged, Verdict.MISSED));
  }

  private static long count(List<Row> judged, Verdict verdict) {
    return judged.stream().filter(row -> row.verdict() == verdict).count();
  }

  private static String verdict(Row row) {
    Double aim = row.goal().aim();
    return switch (row.verdict()) {
      case MISSED -> "MISSED";
      case TIE -> "tie";
      case MET -> aim != null && row.timesAsFast().value() < aim ? "met, below aim" : "met";
      case NO_TARGET -> "";
    };
  }

  private static List<String> cells(Row row, String verdict) {
    boolean showExtra = row.extraTime().value() > 0 || row.goal().maxExtraNanos() != null;
    return Stream.of(
            (row.benchmark() + " " + row.variant()).strip(),
            row.time().asTime(),
            row.peer(),
            row.peerTime().asTime(),
            row.timesAsFast().toString(),
            showExtra ? row.extraTime().asTime() : "",
            row.goal().toString(),
            verdict)
        // For terminals in the C locale.
        .map(cell -> cell.replace("±", "+-").replace('µ', 'u'))
        .toList();
  }
}
