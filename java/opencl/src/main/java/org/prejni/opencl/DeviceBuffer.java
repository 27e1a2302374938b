package org.prejni.opencl;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.prejni.opencl.internal.driver.Cl;
import org.prejni.opencl.internal.driver.Handle;
import org.prejni.opencl.internal.driver.Holds;
import org.prejni.opencl.internal.memory.Backing;

/** A {@code cl_mem} buffer. */
public final class DeviceBuffer extends LinearMemory {
  private static final int CREATE_TYPE_REGION = 0x1220;

  /** Whether it may be a sub-buffer. */
  final boolean isPart;

  DeviceBuffer(
      Context context,
      Handle handle,
      long size,
      ElementType type,
      @Nullable Backing backing,
      boolean isPart) {
    super(context, handle, size, type, backing);
    this.isPart = isPart;
  }

  @Override
  public DeviceBuffer as(ElementType type) {
    Objects.requireNonNull(type, "type");
    return new DeviceBuffer(context, share(), size(), type, backing, isPart);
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
        () -> {
          try (Holds holds = new Holds()) {
            long raw =
                context.driver.create(
                    Cl.clCreateSubBuffer, holdIn(holds), bits, CREATE_TYPE_REGION, region);
            Handle part = context.scope.adoptPart(raw, handle);
            return new DeviceBuffer(context, part, size, elementType(), backing, true);
          }
        });
  }

  /** Adds a queued callback for when the driver frees the memory. The last added runs first. */
  public void onDestroy(Runnable callback) {
    onDestroy(Dispatch.QUEUED, callback);
  }

  public void onDestroy(Dispatch dispatch, Runnable callback) {
    onMemoryDestroyed(dispatch, callback);
  }

  @Override
  public void close() {
    super.close();
    if (backing != null && backing.inArena() != null) {
      context.memory.awaitUnpinned(backing);
    }
  }
}
