package com.example;

/** Adds numbers up in C, which calls back when the total passes a limit. */
public final class Tally {
  static {
    System.loadLibrary("tally");
  }

  /** Any annotation serves. prejni's own, UsedByNative, needs its jar to compile. */
  @interface UsedFromC {}

  @UsedFromC private static final long LIMIT = 100;

  @UsedFromC private long total;

  private native void add(int amount);

  @UsedFromC
  private void onOverflow(long reached) {
    System.out.println("passed " + LIMIT + " at " + reached);
  }

  public static void main(String[] arguments) {
    Tally tally = new Tally();
    tally.add(60);
    tally.add(70);
    System.out.println("total " + tally.total);
  }
}
