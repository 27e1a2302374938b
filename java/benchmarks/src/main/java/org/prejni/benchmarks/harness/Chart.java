package org.prejni.benchmarks.harness;

import java.io.StringWriter;
import java.util.List;
import java.util.Optional;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;
import org.prejni.benchmarks.harness.Published.Place;

/** The page's first table as an SVG: a bar from 1 for each row and JDK, on a logarithmic scale. */
final class Chart {
  private static final int LEFT = 350;
  private static final int WIDTH = 900;
  private static final int TOP = 56;
  private static final int BAR = 14;
  private static final int PER_DOUBLING = 90;
  private static final double LEAST = 0.25;
  private static final double MOST = 8;
  private static final List<String> COLOURS = List.of("#e69f00", "#0072b2", "#009e73");

  private final Figures figures;
  private XMLStreamWriter svg;

  Chart(Figures figures) {
    this.figures = figures;
  }

  String svg() {
    StringWriter out = new StringWriter();
    try {
      svg = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(out);
      draw(figures.measured(Place.HEADLINE, Place.SPEED), figures.jdks());
      svg.close();
    } catch (XMLStreamException e) {
      throw new IllegalStateException(e);
    }
    return out + "\n";
  }

  private void draw(List<Published> rows, List<Integer> jdks) throws XMLStreamException {
    int pitch = BAR * jdks.size() + 10;
    int height = TOP + pitch * rows.size();
    svg.writeStartElement("svg");
    svg.writeDefaultNamespace("http://www.w3.org/2000/svg");
    attributes("width", WIDTH, "height", height, "font-family", "sans-serif", "font-size", 12);
    box(0, 0, WIDTH, height, "white");
    drawScale(height, jdks);
    int y = TOP;
    for (Published published : rows) {
      text(LEFT - 8, y + pitch / 2 - 2, "end", published.work());
      for (int i = 0; i < jdks.size(); i++) {
        Optional<Row> row = figures.againstFastest(published, jdks.get(i));
        if (row.isPresent()) {
          drawBar(row.get(), y + BAR * i, colour(i));
        }
      }
      y += pitch;
    }
    svg.writeEndElement();
  }

  private void drawScale(int height, List<Integer> jdks) throws XMLStreamException {
    text(LEFT - 8, 21, "end", "Times as fast as the fastest peer");
    for (int i = 0; i < jdks.size(); i++) {
      box(x(1) + 90 * i, 10, BAR, BAR, colour(i));
      text(x(1) + 90 * i + BAR + 4, 21, "start", "JDK " + jdks.get(i));
    }
    for (double ratio = LEAST; ratio <= MOST; ratio *= 2) {
      box(x(ratio), TOP - 6, 1, height - TOP, ratio == 1 ? "#555" : "#e4e4e4");
      text(x(ratio), TOP - 10, "middle", ratio < 1 ? "1/" + (int) (1 / ratio) : "" + (int) ratio);
    }
  }

  private void drawBar(Row row, int y, String colour) throws XMLStreamException {
    Estimate ratio = row.timesAsFast();
    int end = x(ratio.value());
    box(Math.min(end, x(1)), y, Math.abs(end - x(1)), BAR - 2, colour);
    int low = x(ratio.lowOfRatio());
    int high = x(ratio.high());
    box(low, y + BAR / 2 - 1, high - low, 1, "black");
    text(Math.max(high, x(1)) + 6, y + BAR - 4, "start", row.roundedRatio());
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
