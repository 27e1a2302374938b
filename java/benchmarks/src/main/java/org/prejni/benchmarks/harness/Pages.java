package org.prejni.benchmarks.harness;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.prejni.benchmarks.harness.Published.Place;

/** Writes {@link Figures} into the README and the performance page, between their markers. */
final class Pages {
  static final String FIGURES = "java/benchmarks/published.jsonl";

  private static final String END = "<!-- end -->";

  /** A row gains little if it is under this on some JDK. */
  private static final double LITTLE = 1.25;

  private final Figures figures;

  private Pages(Figures figures) {
    this.figures = figures;
  }

  static void publish(Path project, Report report) throws IOException {
    Path file = project.resolve(FIGURES);
    Figures.read(file).with(report).write(file);
    for (Map.Entry<Path, String> page : render(project).entrySet()) {
      Files.writeString(page.getKey(), page.getValue());
    }
  }

  /** What each file has to hold, for the figures that are stored in the project. */
  static Map<Path, String> render(Path project) throws IOException {
    Figures figures = Figures.read(project.resolve(FIGURES));
    Pages pages = new Pages(figures);
    Path readme = project.resolve("README.md");
    Path page = project.resolve("docs/performance.md");
    return Map.of(
        readme,
        fill(readme, pages.partsOfReadme()),
        page,
        fill(page, pages.partsOfPage()),
        page.resolveSibling("performance.svg"),
        new Chart(figures).svg());
  }

  private Map<String, String> partsOfReadme() {
    List<Row> yields = figures.againstFastest(Published.YIELD);
    return Map.of(
        "headlines",
        table(
            figures.measured(Place.HEADLINE, Place.OTHER_HEADLINE),
            "Against",
            this::peers,
            Row::roundedRatio),
        "yield",
        yields.isEmpty() ? "" : last(yields).extraTime().asTime());
  }

  private Map<String, String> partsOfPage() {
    List<Published> little =
        figures.measured(Place.OTHER, Place.OTHER_HEADLINE).stream()
            .filter(this::gainsLittle)
            .toList();
    return Map.of(
        "speed",
        table(figures.measured(Place.HEADLINE, Place.SPEED), "Against", this::peers, Pages::ratio),
        "little",
        table(little, "Against", this::peers, Pages::ratio),
        "costs",
        table(figures.measured(Place.COST), "Whole time", this::time, Pages::extra),
        "missed",
        missed(),
        "conditions",
        figures.conditions().stream()
            .map(each -> "- " + each + "\n")
            .collect(joining("", "\n", "")));
  }

  private boolean gainsLittle(Published published) {
    return figures.againstFastest(published).stream()
        .anyMatch(row -> row.timesAsFast().value() < LITTLE);
  }

  /** A line for each row: its work, one cell about it, and its figure on each JDK. */
  private String table(
      List<Published> rows,
      String heading,
      Function<Published, String> about,
      Function<Row, String> figure) {
    List<String> headings = new ArrayList<>(List.of("Work", heading));
    figures.jdks().forEach(jdk -> headings.add("JDK " + jdk));
    StringBuilder table = new StringBuilder(head(headings));
    for (Published row : rows) {
      List<String> cells = new ArrayList<>(List.of(row.work(), about.apply(row)));
      for (int jdk : figures.jdks()) {
        cells.add(figures.againstFastest(row, jdk).map(figure).orElse(""));
      }
      table.append(line(cells));
    }
    return table.toString();
  }

  private String missed() {
    StringBuilder lines = new StringBuilder();
    for (Published published : Published.ALL) {
      for (int jdk : figures.jdks()) {
        for (Row row : Row.missed(figures.rows(published, jdk))) {
          String figure = row.goal().must() == null ? extra(row) : row.timesAsFast().toString();
          lines.append(
              line(List.of(published.work(), row.peer(), "" + jdk, figure, "" + row.goal())));
        }
      }
    }
    return lines.isEmpty()
        ? "\nNo published row misses its target.\n"
        : head(List.of("Work", "Against", "JDK", "Measured", "Target")) + lines;
  }

  private String peers(Published published) {
    return figures.againstFastest(published).stream()
        .map(Row::peer)
        .distinct()
        .collect(joining("; "));
  }

  private String time(Published published) {
    return last(figures.againstFastest(published)).time().asTimeWithoutError();
  }

  private static String ratio(Row row) {
    return row.timesAsFast() + (row.isTie() ? ", a tie" : "");
  }

  private static String extra(Row row) {
    return (row.extraTime().value() < 0 ? "" : "+") + row.extraTime().asTime();
  }

  private static Row last(List<Row> rows) {
    return rows.get(rows.size() - 1);
  }

  private static String head(List<String> headings) {
    return "\n" + line(headings) + line(Collections.nCopies(headings.size(), "---"));
  }

  private static String line(List<String> cells) {
    return "| " + String.join(" | ", cells) + " |\n";
  }

  private static String fill(Path file, Map<String, String> parts) throws IOException {
    StringBuilder text = new StringBuilder(Files.readString(file));
    parts.forEach(
        (name, part) -> {
          String marker = "<!-- figures: " + name + " -->";
          int start = text.indexOf(marker);
          int next = text.indexOf("<!--", start + 1);
          if (start < 0 || next < 0 || next != text.indexOf(END, start)) {
            throw new IllegalStateException(file + " needs " + marker + ", and then " + END);
          }
          text.replace(start + marker.length(), next, part);
        });
    return text.toString();
  }
}
