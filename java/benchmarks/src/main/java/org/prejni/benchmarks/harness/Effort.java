package org.prejni.benchmarks.harness;

/** How long each benchmark runs. A round is one fork of every benchmark. */
enum Effort {
  SMOKE(1, 0, 1, 10),
  QUICK(1, 3, 5, 80),
  FULL(3, 4, 6, 150);

  final int rounds;
  final int warmups;
  final int iterations;
  final int iterationMillis;

  Effort(int rounds, int warmups, int iterations, int iterationMillis) {
    this.rounds = rounds;
    this.warmups = warmups;
    this.iterations = iterations;
    this.iterationMillis = iterationMillis;
  }
}
