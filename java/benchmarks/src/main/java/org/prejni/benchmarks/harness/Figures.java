package org.prejni.benchmarks.harness;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonPrimitive;
import com.google.gson.JsonSerializer;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The latest measurement of each {@link Published} row. Its file has one JSON object a line. */
final class Figures {
  private record Figure(int jdk, Row row, String conditions) {}

  private static final JsonSerializer<Double> FOUR_DIGITS =
      (number, type, context) ->
          new JsonPrimitive(BigDecimal.valueOf(number).round(new MathContext(4)));
  private static final Gson JSON =
      new GsonBuilder()
          .disableHtmlEscaping()
          .registerTypeAdapter(Double.class, FOUR_DIGITS)
          .registerTypeAdapter(double.class, FOUR_DIGITS)
          .create();

  private final List<Figure> all;

  private Figures(List<Figure> all) {
    this.all = all;
  }

  static Figures read(Path file) throws IOException {
    return new Figures(
        Files.readAllLines(file).stream().map(line -> JSON.fromJson(line, Figure.class)).toList());
  }

  void write(Path file) throws IOException {
    Files.write(file, all.stream().map(JSON::toJson).toList());
  }

  /** With the report's rows in place of their earlier measurements on that JDK. */
  Figures with(Report report) {
    List<Figure> next = new ArrayList<>();
    for (Published published : Published.ALL) {
      List<Row> measured = report.rows().stream().filter(published::shows).toList();
      all.stream()
          .filter(figure -> published.shows(figure.row))
          .filter(figure -> figure.jdk != report.jdk() || measured.isEmpty())
          .forEach(next::add);
      measured.forEach(row -> next.add(new Figure(report.jdk(), row, report.conditions())));
    }
    next.sort(Comparator.comparing(Figure::jdk));
    return new Figures(next);
  }

  List<Integer> jdks() {
    return all.stream().map(Figure::jdk).distinct().toList();
  }

  List<String> conditions() {
    return all.stream().map(Figure::conditions).distinct().toList();
  }

  /** Against each of its peers. */
  List<Row> rows(Published published, int jdk) {
    return all.stream()
        .filter(figure -> figure.jdk == jdk && published.shows(figure.row))
        .map(Figure::row)
        .toList();
  }

  Optional<Row> againstFastest(Published published, int jdk) {
    return rows(published, jdk).stream().min(Row.BY_RATIO);
  }

  /** On each JDK that it was measured on. */
  List<Row> againstFastest(Published published) {
    return jdks().stream().flatMap(jdk -> againstFastest(published, jdk).stream()).toList();
  }

  List<Published> measured(Published.Place... places) {
    return Published.in(places).stream().filter(each -> !againstFastest(each).isEmpty()).toList();
  }
}
