package org.prejni.benchmarks.harness;

/** How a figure stands to its target, from the worst to the best. */
enum Verdict {
  MISSED,
  TIE,
  MET,
  NO_TARGET;

  static Verdict ofRatio(Estimate ratio, double least) {
    return ratio.high() < least ? MISSED : ratio.lowOfRatio() > least ? MET : TIE;
  }

  static Verdict ofExtraTime(Estimate extra, double most) {
    return extra.value() - extra.error() > most ? MISSED : extra.high() < most ? MET : TIE;
  }
}
