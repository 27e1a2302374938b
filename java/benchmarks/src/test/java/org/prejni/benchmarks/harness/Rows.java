package org.prejni.benchmarks.harness;

/** Made-up comparisons. */
final class Rows {
  static final Goal NONE = new Goal(null, null, null);

  private Rows() {}

  static Goal must(double ratio) {
    return new Goal(ratio, null, null);
  }

  static Row of(Published what, String peer, double ratio, double error, Goal goal) {
    Estimate time = new Estimate(100, 1);
    return new Row(
        what.benchmark(),
        what.variant(),
        peer,
        time,
        new Estimate(100 * ratio, 1),
        new Estimate(ratio, error),
        new Estimate(100 - 100 * ratio, 100 * error),
        goal);
  }

  static Published published(String variant) {
    return Published.ALL.stream()
        .filter(each -> each.variant().equals(variant))
        .findFirst()
        .orElseThrow();
  }
}
