package org.prejni.benchmarks.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import javax.xml.stream.XMLStreamException;

/**
 * Puts the last run's figures into the performance page, and leaves its other tables as they are.
 * The chart is drawn from the page, so it shows them all.
 */
public final class Publish {
  private static final String END = "<!-- end -->";

  private Publish() {}

  /** The arguments: the docs' folder, then the JDKs' feature versions. */
  public static void main(String[] arguments)
      throws IOException, XMLStreamException, ClassNotFoundException {
    List<Report> reports = new ArrayList<>();
    for (String jdk : List.of(arguments).subList(1, arguments.length)) {
      reports.add(Report.read(Integer.parseInt(jdk)));
    }
    Map<String, ClassTable> tables = new LinkedHashMap<>();
    for (Report report : reports) {
      for (Row row : report.rows()) {
        if (reports.stream().allMatch(each -> each.ranAllOf(row.benchmarkClass()))) {
          tables
              .computeIfAbsent(row.benchmarkClass(), name -> new ClassTable())
              .add(report.jdk(), row);
        }
      }
    }
    if (tables.isEmpty()) {
      System.err.println("error: the last runs on these JDKs have no whole class in common");
      System.exit(1);
    }
    Path page = Path.of(arguments[0], "performance.md");
    StringBuilder text = new StringBuilder(Files.readString(page));
    tables.forEach((name, table) -> replace(text, "<!-- " + name + " -->", table.markdown()));
    Files.writeString(page, text);
    new Chart(Bar.allIn(text.toString())).write(page.resolveSibling("performance.svg"));
    System.err.println("==> Refreshed " + String.join(", ", tables.keySet()));
  }

  private static void replace(StringBuilder text, String marker, String table) {
    int start = text.indexOf(marker);
    int end = text.indexOf(END, start);
    if (start < 0 || end < 0) {
      throw new IllegalStateException("performance.md needs the lines " + marker + " and " + END);
    }
    text.replace(start + marker.length(), end, "\n" + table);
  }
}
