package org.prejni.benchmarks.harness;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.prejni.benchmarks.harness.Rows.must;

import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What {@code scripts/bench --check} calls met, tied and missed. */
final class VerdictTest {
  private static final Published WORK = Rows.published("launch and join");

  @ParameterizedTest
  @CsvSource({"1.39, MISSED", "1.41, TIE", "1.5, TIE", "1.59, TIE", "1.61, MET"})
  void aRatioMissesOnlyBeyondItsError(double ratio, Verdict expected) {
    assertEquals(expected, row("peer", ratio, 0.1, must(1.5)).verdict());
  }

  @ParameterizedTest
  @CsvSource({"14, MISSED", "16, TIE", "24, TIE", "26, MET"})
  void extraTimeMissesOnlyBeyondItsError(double mostNanos, Verdict expected) {
    Row twentyNanosMore = row("peer", 0.8, 0.05, new Goal(null, null, mostNanos));
    assertEquals(expected, twentyNanosMore.verdict());
  }

  @Test
  void aWideErrorReachesLessFarDownThanUp() {
    // From 2 to 8.
    assertEquals(Verdict.MET, row("peer", 4, 4, must(1.9)).verdict());
    assertEquals(Verdict.TIE, row("peer", 4, 4, must(2.1)).verdict());
  }

  @Test
  void theFastestPeerCounts() {
    Row fastest = row("fastest", 1.2, 0.1, must(1));
    assertEquals(
        List.of(fastest),
        Row.judged(List.of(row("slow", 9, 1, must(1)), fastest, row("C", 0.1, 0, Rows.NONE))));
  }

  @Test
  void aSlowPeerKeepsATargetOfItsOwn() {
    Row slow = row("slow", 40, 1, must(50));
    assertEquals(List.of(slow), Row.missed(List.of(slow, row("fastest", 2, 0.1, must(1)))));
  }

  @Test
  void eachWorkHasItsOwnVerdict() {
    Row other = Rows.of(Rows.published("launches, then finish"), "peer", 0.7, 0.1, must(1));
    assertEquals(2, Row.missed(List.of(row("peer", 0.5, 0.1, must(1)), other)).size());
  }

  @Test
  void choosingAmongPeersHidesNoLoss() {
    Random random = new Random(1);
    for (int i = 0; i < 1000; i++) {
      List<Row> rows =
          Stream.of("a", "b", "c")
              .map(
                  peer ->
                      row(
                          peer,
                          random.nextDouble(0.5, 3),
                          random.nextDouble(0.5),
                          must(random.nextInt(1, 3))))
              .toList();
      boolean anyLoss =
          rows.stream()
              .anyMatch(r -> r.timesAsFast().value() + r.timesAsFast().error() < r.goal().must());
      assertEquals(anyLoss, !Row.missed(rows).isEmpty(), rows::toString);
    }
  }

  @Test
  void theReportCountsEachTargetOnce() {
    List<Row> rows =
        List.of(
            row("a", 0.95, 0.1, must(1)), row("b", 0.99, 0.1, must(1)), row("c", 3, 0.1, must(5)));
    String text = new Report(17, "", rows).text();
    assertTrue(text.endsWith("Targets: 0 met, 1 tied, 1 missed"), text);
    assertEquals(1, text.lines().filter(line -> line.endsWith(" tie")).count(), text);
  }

  @Test
  void theErrorCoversWhatDiffersBetweenRounds() {
    List<List<Double>> steady = Stream.of(10.0, 10.0, 10.0).map(t -> List.of(t, t, t)).toList();
    List<List<Double>> uneven = Stream.of(11.0, 12.0, 13.0).map(t -> List.of(t, t, t)).toList();
    Estimate extra = Estimate.difference(uneven, steady);
    assertEquals(2, extra.value(), 1e-9);
    // Student's t for three samples, whose standard deviation is 1.
    assertEquals(4.303 / Math.sqrt(3), extra.error(), 1e-3);
  }

  @Test
  void aDriftThatSlowsBothSidesLeavesNoError() {
    Estimate ratio =
        Estimate.ratio(List.of(List.of(2.0, 4.0, 8.0)), List.of(List.of(1.0, 2.0, 4.0)));
    assertEquals(2, ratio.value(), 1e-9);
    assertEquals(0, ratio.error(), 1e-9);
  }

  private static Row row(String peer, double ratio, double error, Goal goal) {
    return Rows.of(WORK, peer, ratio, error, goal);
  }
}
