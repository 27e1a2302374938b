package org.prejni.tests.lookup;

/** Members to look up. */
class Sample {
  static int count;
  long watched;

  static void make(int[] values) {}

  static final class Heir extends Sample {}
}
