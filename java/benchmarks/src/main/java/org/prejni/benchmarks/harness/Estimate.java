package org.prejni.benchmarks.harness;

import java.util.Locale;
import org.openjdk.jmh.results.RunResult;

/** A figure and half the width of its 99.9% confidence interval. Errors add in quadrature. */
record Estimate(double value, double error) {
  static Estimate of(RunResult run) {
    return new Estimate(run.getPrimaryResult().getScore(), run.getPrimaryResult().getScoreError());
  }

  Estimate over(Estimate other) {
    double ratio = value / other.value;
    return new Estimate(ratio, ratio * Math.hypot(error / value, other.error / other.value));
  }

  Estimate minus(Estimate other) {
    return new Estimate(value - other.value, Math.hypot(error, other.error));
  }

  boolean spans(double limit) {
    return Math.abs(value - limit) <= error;
  }

  @Override
  public String toString() {
    double size = Math.abs(value);
    String number = size < 10 ? "%.2f" : size < 1000 ? "%.1f" : "%.0f";
    return String.format(Locale.ROOT, number + " +- " + number, value, error);
  }
}
