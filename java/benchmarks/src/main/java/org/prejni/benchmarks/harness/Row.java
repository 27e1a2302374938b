package org.prejni.benchmarks.harness;

/**
 * One comparison, as the JSON holds it. Times are nanoseconds an operation. In a class of {@link
 * Settings}, the subject is a setting and the variant is the work.
 */
record Row(
    String benchmarkClass,
    Side subject,
    String variant,
    Side baseline,
    Estimate timesAsFast,
    Estimate extraTime,
    Goal goal,
    boolean isCost,
    boolean isSetting) {
  /** A benchmark method, its label and its time. */
  record Side(String method, String label, Estimate time) {}

  /** What names its line in the docs' table. */
  String work() {
    return isSetting ? variant : subject.label + (variant.isEmpty() ? "" : ": " + variant);
  }

  /** What names its column. */
  String column() {
    return isSetting ? subject.label : baseline.label;
  }

  boolean missed() {
    return (goal.must() != null && timesAsFast.value() < goal.must())
        || (goal.maxExtraNanos() != null && extraTime.value() > goal.maxExtraNanos());
  }

  String verdict() {
    if (goal.toString().isEmpty()) {
      return "";
    }
    boolean belowAim = goal.aim() != null && timesAsFast.value() < goal.aim();
    String word = missed() ? "MISSED" : belowAim ? "below aim" : "met";
    boolean close =
        (goal.must() != null && timesAsFast.spans(goal.must()))
            || (goal.maxExtraNanos() != null && extraTime.spans(goal.maxExtraNanos()));
    return close ? word + ", limit within error" : word;
  }
}
