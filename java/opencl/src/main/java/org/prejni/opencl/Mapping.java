package org.prejni.opencl;

import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.prejni.opencl.internal.driver.Driver;
import org.prejni.opencl.internal.driver.Native;

/**
 * Device memory that the host can reach until the mapping, or its context, is closed. A mapping
 * that is never closed ends once its bytes and all their views have been collected.
 */
public final class Mapping implements AutoCloseable {
  /** What the host will do with the bytes. */
  public enum Access {
    READ,
    WRITE,
    READ_WRITE,
    /** Write every byte; the old contents need not be fetched. */
    OVERWRITE;

    long bits(Driver driver) {
      return switch (this) {
        case READ -> 1;
        case WRITE -> 2;
        case READ_WRITE -> 3;
        case OVERWRITE -> driver.version >= 12 ? 4 : 2;
      };
    }
  }

  private final Context context;
  private final MappedRange range;
  private final ByteBuffer bytes;
  private final Cleaner.Cleanable cleanable;

  Mapping(Context context, MappedRange range, long size, Access access) {
    ByteBuffer view = Native.view(range.raw, size);
    this.context = context;
    this.range = range;
    this.bytes =
        access == Access.READ ? view.asReadOnlyBuffer().order(ByteOrder.nativeOrder()) : view;
    range.view = new WeakReference<>(bytes);
    // Every view refers to the first, and that keeps the context, too, from being cleaned.
    this.cleanable = Resource.CLEANER.register(view, Resource.keeping(context, range::close));
  }

  /**
   * Returns the memory, in native byte order. Closing sets this buffer's limit to 0, so that a late
   * access throws. Views made from it, such as {@code asFloatBuffer()}, cannot be reached that way:
   * <strong>using one after the mapping or its context is closed can crash the JVM</strong>.
   */
  public ByteBuffer bytes() {
    range.checked();
    return bytes;
  }

  /** Hands the memory back to the device, and waits until it has it. */
  @Override
  public void close() {
    Callbacks.checkMayBlock("Mapping.close");
    range.close();
    cleanable.clean();
    try {
      range.awaitUnmapped();
    } finally {
      Reference.reachabilityFence(context);
    }
  }
}
