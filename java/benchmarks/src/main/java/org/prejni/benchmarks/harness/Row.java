package org.prejni.benchmarks.harness;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;

/** A comparison and its times, in nanoseconds an operation. */
record Row(String name, Estimate time, Compare compare, Estimate baseline) {
  static final List<String> HEADINGS =
      List.of("Benchmark", "ns", "Against", "ns", "Times as fast", "Extra ns", "Target", "Verdict");

  boolean missed() {
    return ratio().value() < compare.must() || extra().value() > compare.maxExtraNanos();
  }

  List<String> cells() {
    return List.of(
        name,
        time.toString(),
        compare.with(),
        baseline.toString(),
        ratio().toString(),
        extra().value() > 0 || limitsExtra() ? extra().toString() : "",
        target(),
        verdict());
  }

  private Estimate ratio() {
    return baseline.over(time);
  }

  private Estimate extra() {
    return time.minus(baseline);
  }

  private boolean limitsExtra() {
    return Double.isFinite(compare.maxExtraNanos());
  }

  private String target() {
    List<String> parts = new ArrayList<>();
    if (compare.must() > 0) {
      parts.add("must " + plain(compare.must()));
    }
    if (compare.aim() > 0) {
      parts.add("aim " + plain(compare.aim()));
    }
    if (limitsExtra()) {
      parts.add("at most +" + plain(compare.maxExtraNanos()) + " ns");
    }
    return String.join(", ", parts);
  }

  private String verdict() {
    if (target().isEmpty()) {
      return "";
    }
    String word = missed() ? "MISSED" : ratio().value() < compare.aim() ? "below aim" : "met";
    boolean close =
        (compare.must() > 0 && ratio().spans(compare.must()))
            || extra().spans(compare.maxExtraNanos());
    return close ? word + ", limit within error" : word;
  }

  private static String plain(double number) {
    return BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
  }
}
