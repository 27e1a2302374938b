package org.prejni.benchmarks.harness;

/** How long each benchmark runs. A round is one fork of it, and a turn one measured iteration. */
enum Effort {
  SMOKE(1, 0, 1, 1, 1),
  QUICK(1, 3, 60, 6, 20),
  FULL(5, 3, 250, 8, 20);

  final int rounds;
  final int warmups;
  final int warmupMillis;
  final int turns;
  final int turnMillis;

  Effort(int rounds, int warmups, int warmupMillis, int turns, int turnMillis) {
    this.rounds = rounds;
    this.warmups = warmups;
    this.warmupMillis = warmupMillis;
    this.turns = turns;
    this.turnMillis = turnMillis;
  }
}
