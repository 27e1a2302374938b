package org.prejni.benchmarks.harness;

/** How long each benchmark runs. A round is one fork of every benchmark. */
enum Effort {
  SMOKE(1, 0, 1, 10),
  QUICK(1, 4, 7, 100),
  FULL(5, 5, 5, 200);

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
