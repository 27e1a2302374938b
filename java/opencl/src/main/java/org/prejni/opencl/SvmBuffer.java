package org.prejni.opencl;

import java.util.Objects;
import org.prejni.opencl.internal.driver.Handle;
import org.prejni.opencl.internal.memory.Backing;

/**
 * Coarse-grained shared virtual memory. {@link #handle} is its address, the same for the host and
 * for kernels. It is freed once it is closed and the commands that were given it have ended, and
 * the bytes of its mappings have been collected; a kernel that reaches it only through a stored
 * pointer does not count.
 */
public final class SvmBuffer extends LinearMemory {
  SvmBuffer(Context context, Handle handle, long size, ElementType type) {
    super(context, handle, size, type, Backing.of(handle, size));
  }

  @Override
  public SvmBuffer as(ElementType type) {
    Objects.requireNonNull(type, "type");
    return new SvmBuffer(context, share(), size(), type);
  }
}
