package org.prejni.benchmarks.harness;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** For each work that must reach a ratio, the speed-up over the closest baseline, as an SVG. */
final class Chart {
  private static final int LEFT = 400;
  private static final int WIDTH = 1000;
  private static final int TOP = 56;
  private static final int HEADING = 18;
  private static final int BAR = 12;
  private static final int PER_DOUBLING = 38;
  private static final double LEAST = 0.125;
  private static final double MOST = 512;
  private static final List<String> COLOURS = List.of("#e69f00", "#0072b2", "#009e73");

  private final List<Integer> jdks;

  /** By topic, by work, and by the JDK's index. */
  private final Map<String, Map<String, Map<Integer, Bar>>> bars = new LinkedHashMap<>();

  private XMLStreamWriter svg;

  Chart(List<Bar> candidates) {
    jdks = candidates.stream().map(Bar::jdk).distinct().sorted().toList();
    for (Bar bar : candidates) {
      bars.computeIfAbsent(bar.topic(), topic -> new LinkedHashMap<>())
          .computeIfAbsent(bar.work(), work -> new TreeMap<>())
          .merge(
              jdks.indexOf(bar.jdk()), bar, (one, other) -> room(one) <= room(other) ? one : other);
    }
  }

  void write(Path file) throws IOException, XMLStreamException {
    int pitch = BAR * jdks.size() + 6;
    int height =
        TOP + pitch * bars.values().stream().mapToInt(Map::size).sum() + HEADING * bars.size() + 8;
    try (Writer out = Files.newBufferedWriter(file)) {
      svg = XMLOutputFactory.newFactory().createXMLStreamWriter(out);
      svg.writeStartElement("svg");
      svg.writeDefaultNamespace("http://www.w3.org/2000/svg");
      attributes("width", WIDTH, "height", height, "font-family", "sans-serif", "font-size", 11);
      box(0, 0, WIDTH, height, "white");
      drawScale(height);
      int y = TOP;
      for (Map.Entry<String, Map<String, Map<Integer, Bar>>> topic : bars.entrySet()) {
        box(0, y, LEFT - 4, HEADING - 3, "#eee");
        text(8, y + BAR, "start", topic.getKey());
        y += HEADING;
        for (Map.Entry<String, Map<Integer, Bar>> work : topic.getValue().entrySet()) {
          text(LEFT - 8, y + pitch / 2, "end", work.getKey());
          for (Map.Entry<Integer, Bar> bar : work.getValue().entrySet()) {
            drawBar(bar.getValue(), y + BAR * bar.getKey(), colour(bar.getKey()));
          }
          y += pitch;
        }
      }
      svg.writeEndElement();
      svg.close();
      out.write('\n');
    }
  }

  private void drawScale(int height) throws XMLStreamException {
    text(8, 20, "start", "Times as fast as the baseline named; red marks the target");
    for (int i = 0; i < jdks.size(); i++) {
      box(LEFT + 90 * i, 10, BAR, BAR, colour(i));
      text(LEFT + 90 * i + BAR + 4, 20, "start", "JDK " + jdks.get(i));
    }
    for (double ratio = LEAST; ratio <= MOST; ratio *= 2) {
      box(x(ratio), TOP - 6, 1, height - TOP, ratio == 1 ? "#555" : "#e4e4e4");
      text(x(ratio), TOP - 10, "middle", ratio < 1 ? "1/" + (int) (1 / ratio) : "" + (int) ratio);
    }
  }

  private void drawBar(Bar bar, int y, String colour) throws XMLStreamException {
    Estimate ratio = bar.timesAsFast();
    int end = x(ratio.value());
    box(Math.min(end, x(1)), y, Math.abs(end - x(1)), BAR - 2, colour);
    int low = x(ratio.value() - ratio.error());
    int high = x(ratio.value() + ratio.error());
    box(low, y + BAR / 2 - 1, high - low, 1, "black");
    int must = x(bar.must());
    box(must - 1, y - 1, 2, BAR, "#d00");
    String words = ratio.withoutError() + " × " + bar.baseline() + (bar.missed() ? ", missed" : "");
    text(Math.max(Math.max(high, must), x(1)) + 6, y + BAR - 3, "start", words);
  }

  private static double room(Bar bar) {
    return bar.timesAsFast().value() / bar.must();
  }

  private static String colour(int jdkIndex) {
    return COLOURS.get(jdkIndex % COLOURS.size());
  }

  private static int x(double ratio) {
    double shown = Math.min(Math.max(ratio, LEAST), MOST);
    return LEFT + (int) Math.round(PER_DOUBLING * Math.log(shown / LEAST) / Math.log(2));
  }

  private void box(int x, int y, int width, int height, String fill) throws XMLStreamException {
    svg.writeCharacters("\n");
    svg.writeEmptyElement("rect");
    attributes("x", x, "y", y, "width", width, "height", height, "fill", fill);
  }

  private void text(int x, int y, String anchor, String words) throws XMLStreamException {
    svg.writeCharacters("\n");
    svg.writeStartElement("text");
    attributes("x", x, "y", y, "text-anchor", anchor);
    svg.writeCharacters(words);
    svg.writeEndElement();
  }

  private void attributes(Object... namesAndValues) throws XMLStreamException {
    for (int i = 0; i < namesAndValues.length; i += 2) {
      svg.writeAttribute(namesAndValues[i].toString(), namesAndValues[i + 1].toString());
    }
  }
}
