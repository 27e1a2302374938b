package org.prejni.benchmarks;

/** Fails a benchmark that did not do its work. */
final class Work {
  private Work() {}

  static void check(long expected, long actual) {
    if (actual != expected) {
      throw new IllegalStateException("expected " + expected + " but got " + actual);
    }
  }
}
