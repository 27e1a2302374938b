package org.prejni.benchmarks.harness;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A ratio that has a target, read back from a cell that {@link ClassTable} wrote. */
record Bar(
    String topic,
    String work,
    int jdk,
    String baseline,
    Estimate timesAsFast,
    double must,
    boolean missed) {
  private static final Pattern TABLE =
      Pattern.compile("<!-- (\\w+Benchmark) -->\n(\\|.*?)<!-- end -->", Pattern.DOTALL);
  private static final Pattern CELL =
      Pattern.compile("(\\*\\*)?([\\d.]+) ± ([\\d.]+) \\(≥([\\d.]+)");

  /** Those of the performance page. */
  static List<Bar> allIn(String page) throws ClassNotFoundException {
    List<Bar> bars = new ArrayList<>();
    for (Matcher table = TABLE.matcher(page); table.find(); ) {
      Class<?> owner =
          Class.forName(
              "org.prejni.benchmarks." + table.group(1), false, Bar.class.getClassLoader());
      bars.addAll(allIn(owner, table.group(2).lines().map(Bar::cells).toList()));
    }
    return bars;
  }

  private static List<Bar> allIn(Class<?> owner, List<List<String>> lines) {
    String topic = Case.label(owner, owner.getSimpleName());
    boolean hasSettings = Settings.class.isAssignableFrom(owner);
    List<Bar> bars = new ArrayList<>();
    String work = "";
    for (List<String> line : lines.subList(2, lines.size())) {
      work = line.get(0).isEmpty() ? work : line.get(0);
      int jdk = Integer.parseInt(line.get(1));
      for (int i = 0; i < line.size(); i++) {
        String column = lines.get(0).get(i);
        Matcher cell = CELL.matcher(line.get(i));
        if (cell.lookingAt() && (!hasSettings || column.equals(Settings.G1))) {
          Estimate ratio =
              new Estimate(Double.parseDouble(cell.group(2)), Double.parseDouble(cell.group(3)));
          String baseline = hasSettings ? "no agent, on G1" : column;
          double must = Double.parseDouble(cell.group(4));
          bars.add(new Bar(topic, work, jdk, baseline, ratio, must, cell.group(1) != null));
        }
      }
    }
    return bars;
  }

  private static List<String> cells(String line) {
    return Pattern.compile("\\|").splitAsStream(line).skip(1).map(String::strip).toList();
  }
}
