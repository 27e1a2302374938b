package org.prejni.opencl;

import java.util.Arrays;

/** The work-items of a launch, in one to three dimensions. Immutable. */
public final class Range {
  // The native half reads these. A local size of 0 leaves the choice to the driver.
  private final int dimensions;
  private final long globalX;
  private final long globalY;
  private final long globalZ;
  private final long localX;
  private final long localY;
  private final long localZ;
  private final long offsetX;
  private final long offsetY;
  private final long offsetZ;

  private Range(int dimensions, long[] global, long[] local, long[] offset) {
    this.dimensions = dimensions;
    globalX = global[0];
    globalY = global[1];
    globalZ = global[2];
    localX = local[0];
    localY = local[1];
    localZ = local[2];
    offsetX = offset[0];
    offsetY = offset[1];
    offsetZ = offset[2];
  }

  /** Returns a range with this global size. The driver chooses the local size. */
  public static Range of(long... global) {
    if (global.length < 1 || global.length > 3) {
      throw new IllegalArgumentException("a range has 1 to 3 dimensions, not " + global.length);
    }
    return new Range(
        global.length, axes("global size", global, global.length, 1), new long[3], new long[3]);
  }

  /** Returns this range with a work-group size. */
  public Range local(long... size) {
    return new Range(dimensions, global(), axes("local size", size, dimensions, 1), firstId());
  }

  /** Returns this range with the global ID of its first work-item. */
  public Range offset(long... first) {
    return new Range(dimensions, global(), localSize(), axes("offset", first, dimensions, 0));
  }

  @Override
  public String toString() {
    return "global "
        + spell(global())
        + (localX == 0 ? "" : ", local " + spell(localSize()))
        + ((offsetX | offsetY | offsetZ) == 0 ? "" : ", offset " + spell(firstId()));
  }

  private long[] global() {
    return new long[] {globalX, globalY, globalZ};
  }

  private long[] localSize() {
    return new long[] {localX, localY, localZ};
  }

  private long[] firstId() {
    return new long[] {offsetX, offsetY, offsetZ};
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
