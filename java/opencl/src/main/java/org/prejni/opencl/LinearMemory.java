package org.prejni.opencl;

import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;
import org.prejni.opencl.internal.driver.Handle;
import org.prejni.opencl.internal.memory.Backing;

/**
 * Bytes that a kernel reaches through a pointer: a {@link DeviceBuffer} or an {@link SvmBuffer}.
 */
public abstract sealed class LinearMemory extends Resource permits DeviceBuffer, SvmBuffer {
  /** The host memory that it lies in, if the binding can keep that valid. */
  final @Nullable Backing backing;

  private final long size;
  private final ElementType elementType;

  LinearMemory(
      Context context,
      Handle handle,
      long size,
      ElementType elementType,
      @Nullable Backing backing) {
    super(context, handle);
    this.backing = backing;
    this.size = size;
    this.elementType = elementType;
  }

  /** Returns the size in bytes. */
  public long size() {
    return size;
  }

  /** Returns the number of whole elements. */
  public long count() {
    return size / elementType.size;
  }

  /** Returns the type that it was made with. {@link ElementType#BYTE} fits every pointer. */
  public ElementType elementType() {
    return elementType;
  }

  /**
   * Returns the same memory with elements of another type. Each of the two is closed on its own.
   */
  public abstract LinearMemory as(ElementType type);

  /** Returns a second handle, which holds this one open. */
  final Handle share() {
    return context.create(() -> context.scope.adopt("buffer", handle.acquire(), releasing(handle)));
  }

  /** Static, so that it cannot refer to the memory. */
  private static LongConsumer releasing(Handle handle) {
    return raw -> handle.release();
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
