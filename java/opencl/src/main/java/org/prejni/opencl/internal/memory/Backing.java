package org.prejni.opencl.internal.memory;

import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.prejni.opencl.internal.driver.Handle;

/**
 * Host memory in which a buffer or SVM lies, and which can be kept valid after an unmap. OpenCL
 * promises that a mapping of such memory is that memory.
 *
 * @param owner keeps it valid while held; it is valid as long as the buffer is
 * @param inArena the program's data, if it lies in an {@code Arena}
 */
public record Backing(long address, long size, Handle owner, @Nullable HostData inArena) {
  public static Backing of(Handle memory, long size) {
    return new Backing(memory.raw, size, memory, null);
  }

  /** For the program's own memory, which stays reachable until the owner is freed. */
  public static Backing of(HostData data) {
    AtomicReference<@Nullable HostData> kept = new AtomicReference<>(data);
    Handle owner = Handle.of("host data", 0, unused -> kept.set(null));
    return new Backing(data.address, data.size, owner, data.hasArena() ? data : null);
  }

  boolean contains(long start, long length) {
    return start >= address && length <= size - (start - address);
  }
}
