package org.prejni.benchmarks.harness;

/** How a figure stands to its target, from the worst to the best. */
enum Verdict {
  MISSED,
  TIE,
  MET,
  NO_TARGET;

  /** The margin is negative where the figure is on the wrong side of the target. */
  static Verdict of(double margin, double error) {
    return margin < -error ? MISSED : margin > error ? MET : TIE;
  }
}
