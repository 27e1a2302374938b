package org.prejni.opencl;

import java.util.Arrays;
import org.prejni.opencl.internal.driver.Cl;

/** A {@code cl_mem} buffer. */
public final class DeviceBuffer extends LinearMemory {
  private static final int CREATE_TYPE_REGION = 0x1220;

  DeviceBuffer(Context context, long raw, long size, ElementType type) {
    super(context, context.scope.adopt("buffer", raw, Cl.clReleaseMemObject), size, type);
  }

  private DeviceBuffer(DeviceBuffer same, ElementType type) {
    super(same.context, same.share(), same.size(), type);
  }

  @Override
  public DeviceBuffer as(ElementType type) {
    return new DeviceBuffer(this, type);
  }

  /**
   * Creates a buffer that shares a part of this one's memory, and outlives it if need be.
   *
   * @param offset a multiple of {@link Device#baseAlignment}
   */
  public DeviceBuffer subBuffer(long offset, long size, MemoryFlag... flags) {
    checkRange(offset, size);
    long bits = MemoryFlag.bits(Arrays.asList(flags));
    long[] region = {offset, size};
    return context.create(
        () ->
            new DeviceBuffer(
                context,
                context.driver.create(Cl.clCreateSubBuffer, this, bits, CREATE_TYPE_REGION, region),
                size,
                elementType()));
  }

  /** Adds a queued callback for when the driver frees the memory. The last added runs first. */
  public void onDestroy(Runnable callback) {
    onDestroy(Dispatch.QUEUED, callback);
  }

  public void onDestroy(Dispatch dispatch, Runnable callback) {
    onMemoryDestroyed(dispatch, callback);
  }
}
