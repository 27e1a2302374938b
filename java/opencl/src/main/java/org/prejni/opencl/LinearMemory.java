package org.prejni.opencl;

import org.prejni.opencl.internal.driver.Handle;

/**
 * Bytes that a kernel reaches through a pointer: a {@link DeviceBuffer} or an {@link SvmBuffer}.
 */
public abstract sealed class LinearMemory extends Resource permits DeviceBuffer, SvmBuffer {
  private final long size;

  LinearMemory(Context context, Handle handle, long size) {
    super(context, handle);
    this.size = size;
  }

  /** Returns the size in bytes. */
  public long size() {
    return size;
  }

  void checkRange(long offset, long length) {
    if (offset < 0 || length < 0 || length > size - offset) {
      throw new IndexOutOfBoundsException(
          length + " bytes at offset " + offset + " do not fit a buffer of " + size + " bytes");
    }
  }

  @Override
  public String toString() {
    return getClass().getSimpleName() + " of " + size + " bytes";
  }
}
