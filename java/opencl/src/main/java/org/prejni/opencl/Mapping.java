package org.prejni.opencl;

import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;
import org.prejni.opencl.internal.command.Callbacks;
import org.prejni.opencl.internal.command.EventState;
import org.prejni.opencl.internal.command.MappedRange;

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

    long bits() {
      return switch (this) {
        case READ -> MappedRange.READ;
        case WRITE -> MappedRange.WRITE;
        case READ_WRITE -> MappedRange.READ | MappedRange.WRITE;
        case OVERWRITE -> MappedRange.OVERWRITE;
      };
    }
  }

  private final Context context;
  private final MappedRange range;
  private final EventState map;
  private final Event event;

  /** Guarded by this. */
  private @Nullable ByteBuffer bytes;

  Mapping(Context context, MappedRange range, EventState map) {
    this.context = context;
    this.range = range;
    this.map = map;
    this.event = new Event(context, map);
    Resource.CLEANER.register(
        this,
        () -> {
          if (!range.isOpened()) {
            range.close();
          }
        });
  }

  /** Returns the event of the map itself, which has ended unless it was {@code mapAsync}. */
  public Event event() {
    return event;
  }

  /**
   * Waits for the map if need be, and returns the memory, in native byte order. Closing sets this
   * buffer's limit to 0, so that a late access throws. Views made from it, such as {@code
   * asFloatBuffer()}, stay safe to use, but what they hold is then undefined.
   */
  public ByteBuffer bytes() {
    awaitMap();
    synchronized (this) {
      if (bytes == null) {
        // The views keep the context, too, from being cleaned.
        bytes = range.open(Resource.keeping(context, range::close));
      }
      return bytes;
    }
  }

  /** Returns the bytes from one row of an image's pixels to the next; 0 for a buffer. */
  public long rowPitch() {
    awaitMap();
    return range.rowPitch();
  }

  /** Returns the bytes from one slice or layer of an image to the next; 0 if it has none. */
  public long slicePitch() {
    awaitMap();
    return range.slicePitch();
  }

  /**
   * Hands the memory back to the device, and waits until it has it. If the map has not had its turn
   * yet, the unmap is only enqueued.
   */
  @Override
  public void close() {
    Callbacks.checkMayBlock("Mapping.close");
    boolean isMapped = map.hasEnded();
    try {
      range.close();
      EventState unmap = range.unmap();
      if (unmap != null && isMapped) {
        context.await("Mapping.close", unmap);
      }
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  private void awaitMap() {
    range.checked();
    if (!map.hasEnded() || map.status() < 0) {
      context.await("a mapping's memory", map);
    }
  }
}
