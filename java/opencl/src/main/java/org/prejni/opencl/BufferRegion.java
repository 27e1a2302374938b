package org.prejni.opencl;

/**
 * A box in a buffer that is laid out in rows and slices.
 *
 * @param region whose x and width are in bytes
 * @param rowPitch the bytes from one row to the next
 * @param slicePitch the bytes from one slice to the next; a multiple of the row pitch
 */
public record BufferRegion(DeviceBuffer buffer, Region region, long rowPitch, long slicePitch) {
  public BufferRegion {
    if (rowPitch < 1
        || slicePitch < 1
        || slicePitch % rowPitch != 0
        || region.width() > rowPitch - region.x()
        || region.height() > slicePitch / rowPitch - region.y()) {
      throw new IllegalArgumentException(
          region + " does not fit rows of " + rowPitch + " and slices of " + slicePitch + " bytes");
    }
    long lastSlice = Math.multiplyExact(Math.addExact(region.z(), region.depth() - 1), slicePitch);
    buffer.checkRange(
        lastSlice, (region.y() + region.height() - 1) * rowPitch + region.x() + region.width());
  }

  /** A box in a buffer that has rows only. */
  public BufferRegion(DeviceBuffer buffer, Region region, long rowPitch) {
    this(
        buffer,
        region,
        rowPitch,
        Math.multiplyExact(rowPitch, Math.addExact(region.y(), region.height())));
  }
}
