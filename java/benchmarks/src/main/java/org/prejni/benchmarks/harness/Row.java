package org.prejni.benchmarks.harness;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;

/**
 * One comparison, as the JSON holds it. Times are nanoseconds an operation.
 *
 * @param benchmark as Class.method
 * @param variant its parameters, and the name of its {@link Timed} row
 * @param peer the baseline's {@link Label}
 */
record Row(
    String benchmark,
    String variant,
    String peer,
    Estimate time,
    Estimate peerTime,
    Estimate timesAsFast,
    Estimate extraTime,
    Goal goal) {
  /** The row of the fastest peer comes first. */
  static final Comparator<Row> BY_RATIO = Comparator.comparing(row -> row.timesAsFast.value());

  /**
   * One row for each target. Of the peers that a work has the same target against, the fastest
   * counts, unless a steadier one shows a loss that the fastest one's error leaves open.
   */
  static List<Row> judged(List<Row> rows) {
    BinaryOperator<Row> hardest =
        BinaryOperator.minBy(Comparator.comparing(Row::verdict).thenComparing(BY_RATIO));
    Map<List<Object>, Row> byTarget = new LinkedHashMap<>();
    for (Row row : rows) {
      if (row.verdict() != Verdict.NO_TARGET) {
        byTarget.merge(List.of(row.benchmark, row.variant, row.goal), row, hardest);
      }
    }
    return List.copyOf(byTarget.values());
  }

  static List<Row> missed(List<Row> rows) {
    return judged(rows).stream().filter(row -> row.verdict() == Verdict.MISSED).toList();
  }

  Verdict verdict() {
    Verdict ofRatio =
        goal.must() == null ? Verdict.NO_TARGET : Verdict.ofRatio(timesAsFast, goal.must());
    Verdict ofExtra =
        goal.maxExtraNanos() == null
            ? Verdict.NO_TARGET
            : Verdict.ofExtraTime(extraTime, goal.maxExtraNanos());
    return ofRatio.compareTo(ofExtra) < 0 ? ofRatio : ofExtra;
  }

  /** Whether prejni and the peer are as fast as each other, within the error. */
  boolean isTie() {
    return Verdict.ofRatio(timesAsFast, 1) == Verdict.TIE;
  }

  String roundedRatio() {
    return isTie() ? "a tie" : timesAsFast.withoutError();
  }
}
