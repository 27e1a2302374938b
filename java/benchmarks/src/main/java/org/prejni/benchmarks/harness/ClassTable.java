package org.prejni.benchmarks.harness;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * A benchmark class's table in the docs: a line for each work and JDK, and a column for each
 * baseline or setting.
 */
final class ClassTable {
  private final Set<String> columns = new LinkedHashSet<>();
  private final Map<String, Map<Integer, List<Row>>> lines = new LinkedHashMap<>();

  void add(int jdk, Row row) {
    columns.add(row.column());
    lines
        .computeIfAbsent(row.work(), work -> new TreeMap<>())
        .computeIfAbsent(jdk, version -> new ArrayList<>())
        .add(row);
  }

  String markdown() {
    List<String> headings = new ArrayList<>(List.of("Work", "JDK", "prejni"));
    headings.addAll(columns);
    StringBuilder table = new StringBuilder(line(headings));
    table.append(line(headings.stream().map(heading -> "---").toList()));
    lines.forEach(
        (work, byJdk) -> {
          String name = work;
          for (Map.Entry<Integer, List<Row>> entry : byJdk.entrySet()) {
            table.append(line(cells(name, entry.getKey(), entry.getValue())));
            name = "";
          }
        });
    return table.toString();
  }

  private List<String> cells(String work, int jdk, List<Row> rows) {
    String time = rows.get(0).subject().time().asTimeWithoutError();
    List<String> cells = new ArrayList<>(List.of(work, Integer.toString(jdk), time));
    for (String column : columns) {
      cells.add(
          rows.stream()
              .filter(row -> row.column().equals(column))
              .map(ClassTable::cell)
              .findFirst()
              .orElse(""));
    }
    return cells;
  }

  private static String cell(Row row) {
    Estimate extra = row.extraTime();
    String figure =
        row.goal().maxExtraNanos() != null || row.isCost()
            ? (extra.value() < 0 ? "" : "+") + extra.asTime()
            : row.timesAsFast().toString();
    String goal = row.goal().toString().replace("must ", "≥").replace("at most ", "≤");
    String text = goal.isEmpty() ? figure : figure + " (" + goal + ")";
    return row.missed() ? "**" + text + "**" : text;
  }

  private static String line(List<String> cells) {
    return "| " + String.join(" | ", cells) + " |\n";
  }
}
