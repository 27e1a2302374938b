package org.prejni.opencl;

import java.util.Arrays;

/** The work-items of a launch, in one to three dimensions. Immutable. */
public final class Range {
  /**
   * For the native half: the number of dimensions, then three words each of the offset, the global
   * size and the local size. A local size of 0 leaves the choice to the driver.
   */
  final long[] words = new long[10];

  private final int dimensions;

  private Range(int dimensions, long[] global, long[] local, long[] offset) {
    this.dimensions = dimensions;
    words[0] = dimensions;
    System.arraycopy(offset, 0, words, 1, 3);
    System.arraycopy(global, 0, words, 4, 3);
    System.arraycopy(local, 0, words, 7, 3);
  }

  /** Returns a range with this global size, which may be 0. The driver chooses the local size. */
  public static Range of(long... global) {
    if (global.length < 1 || global.length > 3) {
      throw new IllegalArgumentException("a range has 1 to 3 dimensions, not " + global.length);
    }
    return new Range(
        global.length, axes("global size", global, global.length, 0), new long[3], new long[3]);
  }

  /** Returns this range with a work-group size. */
  public Range local(long... size) {
    return new Range(dimensions, global(), axes("local size", size, dimensions, 1), firstId());
  }

  /**
   * Returns this range with each global size raised to a multiple of its local size. The kernel has
   * to skip the work-items that this adds.
   */
  public Range roundUp() {
    long[] global = global();
    long[] local = localSize();
    if (local[0] == 0) {
      throw new IllegalStateException(
          "the range has no local size to round up to; call local first");
    }
    for (int i = 0; i < dimensions; i++) {
      global[i] = Math.addExact(global[i], Math.floorMod(-global[i], local[i]));
    }
    return new Range(dimensions, global, local, firstId());
  }

  /** Returns this range with the global ID of its first work-item. */
  public Range offset(long... first) {
    return new Range(dimensions, global(), localSize(), axes("offset", first, dimensions, 0));
  }

  @Override
  public String toString() {
    return "global "
        + spell(global())
        + (localSize()[0] == 0 ? "" : ", local " + spell(localSize()))
        + (Arrays.equals(firstId(), new long[3]) ? "" : ", offset " + spell(firstId()));
  }

  /** Tells whether it has no work-items. */
  boolean isEmpty() {
    return words[4] == 0 || (dimensions > 1 && words[5] == 0) || (dimensions > 2 && words[6] == 0);
  }

  private long[] global() {
    return Arrays.copyOfRange(words, 4, 7);
  }

  private long[] localSize() {
    return Arrays.copyOfRange(words, 7, 10);
  }

  private long[] firstId() {
    return Arrays.copyOfRange(words, 1, 4);
  }

  private String spell(long[] axes) {
    return Arrays.toString(Arrays.copyOf(axes, dimensions));
  }

  private static long[] axes(String what, long[] values, int dimensions, long least) {
    long[] axes = Arrays.copyOf(values, 3);
    boolean valid = values.length == dimensions;
    for (int i = 0; i < dimensions; i++) {
      valid &= axes[i] >= least;
    }
    if (!valid) {
      throw new IllegalArgumentException(
          "the "
              + what
              + " needs "
              + dimensions
              + " values of "
              + least
              + " or more, not "
              + Arrays.toString(values));
    }
    return axes;
  }
}
