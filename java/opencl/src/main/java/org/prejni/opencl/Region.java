package org.prejni.opencl;

import java.util.Arrays;
import java.util.List;
import org.prejni.opencl.internal.memory.HostData;

/** A box: pixels of an image, or bytes, rows and slices of a buffer. */
public record Region(long x, long y, long z, long width, long height, long depth) {
  public Region {
    if (x < 0 || y < 0 || z < 0 || width < 1 || height < 1 || depth < 1) {
      throw new IllegalArgumentException(
          "a region starts at 0 or more and has sides of 1 or more, not "
              + List.of(x, y, z)
              + " and "
              + List.of(width, height, depth));
    }
  }

  /** Returns a flat region. */
  public static Region of(long x, long y, long width, long height) {
    return new Region(x, y, 0, width, height, 1);
  }

  long[] origin() {
    return new long[] {x, y, z};
  }

  long[] sides() {
    return new long[] {width, height, depth};
  }

  long volume() {
    return Math.multiplyExact(Math.multiplyExact(width, height), depth);
  }

  /** {@code size} is the region's, in bytes. */
  void checkHolds(long size, HostData host) {
    if (host.size != size) {
      throw new IllegalArgumentException(
          this + " has " + size + " bytes, but the host data has " + host.size);
    }
  }

  void checkSameSides(Region other) {
    if (!Arrays.equals(sides(), other.sides())) {
      throw new IllegalArgumentException(
          "a copy needs two regions of one size, not " + this + " and " + other);
    }
  }
}
