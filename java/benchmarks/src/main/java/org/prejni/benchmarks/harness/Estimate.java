package org.prejni.benchmarks.harness;

import java.util.List;
import java.util.Locale;
import java.util.function.DoubleBinaryOperator;
import java.util.stream.IntStream;
import org.openjdk.jmh.util.ListStatistics;

/**
 * A figure and half the width of its 95% confidence interval. Times come as a list of turns for
 * each round. The turns of one JVM share its compiled code and its threads' places, so the error is
 * taken from the rounds' means, and from the turns only if there is one round.
 */
record Estimate(double value, double error) {
  /** The geometric mean, so that the ratio of two is the mean of their ratios. */
  static Estimate of(List<List<Double>> times) {
    return mean(times, times, (time, same) -> Math.log(time)).exp();
  }

  /** From the pairs of times that were taken in one turn. */
  static Estimate ratio(List<List<Double>> first, List<List<Double>> second) {
    return mean(first, second, (a, b) -> Math.log(a / b)).exp();
  }

  /** From the pairs of times that were taken in one turn. */
  static Estimate difference(List<List<Double>> first, List<List<Double>> second) {
    return mean(first, second, (a, b) -> a - b);
  }

  double high() {
    return value + error;
  }

  /** A ratio's interval is the same factor each way, and its error is the upper part. */
  double lowOfRatio() {
    return value * value / high();
  }

  /** As a time, if it is in nanoseconds. */
  String asTime() {
    return scaled().toString() + unit();
  }

  String asTimeWithoutError() {
    return scaled().withoutError() + unit();
  }

  String withoutError() {
    return digits(value);
  }

  @Override
  public String toString() {
    return digits(value) + " ± " + digits(error);
  }

  private String digits(double number) {
    double size = Math.max(Math.abs(value), error);
    return String.format(Locale.ROOT, size < 3 ? "%.2f" : size < 30 ? "%.1f" : "%.0f", number);
  }

  private int thousands() {
    double size = Math.max(Math.abs(value), error);
    return size < 1e3 ? 0 : size < 1e6 ? 1 : 2;
  }

  private String unit() {
    return List.of(" ns", " µs", " ms").get(thousands());
  }

  private Estimate scaled() {
    double divisor = Math.pow(1000, thousands());
    return new Estimate(value / divisor, error / divisor);
  }

  private Estimate exp() {
    return new Estimate(Math.exp(value), Math.exp(value) * Math.expm1(error));
  }

  private static Estimate mean(
      List<List<Double>> first, List<List<Double>> second, DoubleBinaryOperator pair) {
    List<ListStatistics> rounds =
        IntStream.range(0, first.size())
            .mapToObj(round -> pairs(first.get(round), second.get(round), pair))
            .toList();
    ListStatistics samples =
        rounds.size() == 1
            ? rounds.get(0)
            : new ListStatistics(rounds.stream().mapToDouble(ListStatistics::getMean).toArray());
    return new Estimate(samples.getMean(), samples.getMeanErrorAt(0.95));
  }

  private static ListStatistics pairs(
      List<Double> first, List<Double> second, DoubleBinaryOperator pair) {
    return new ListStatistics(
        IntStream.range(0, first.size())
            .mapToDouble(i -> pair.applyAsDouble(first.get(i), second.get(i)))
            .toArray());
  }
}
