package org.prejni.opencl.internal.command;

import java.nio.ByteBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.prejni.opencl.internal.driver.Cl;
import org.prejni.opencl.internal.driver.Driver;
import org.prejni.opencl.internal.driver.Handle;
import org.prejni.opencl.internal.driver.Holds;
import org.prejni.opencl.internal.driver.Status;
import org.prejni.opencl.internal.memory.Backing;
import org.prejni.opencl.internal.memory.HostData;
import org.prejni.opencl.internal.memory.HostView;

/**
 * A range of a buffer, of SVM or of an image, from its map until its unmap. It holds its queue and
 * its memory open, and closing it enqueues the unmap.
 */
public final class MappedRange extends Handle {
  public static final long READ = 1;
  public static final long WRITE = 2;
  public static final long OVERWRITE = 4;

  /** What is mapped. {@code backing} is host memory that outlives the mapping, if there is any. */
  public record Source(Handle memory, @Nullable Backing backing, Extent extent) {}

  /** A part of a memory object. */
  public sealed interface Extent {}

  /** Of a buffer, or of SVM. */
  public record Bytes(boolean isSvm, long offset, long size) implements Extent {}

  /** Of an image. In an array of 1D images, the second axis steps by the slice pitch. */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  public record Pixels(long[] origin, long[] sides, int pixelSize, boolean rowsAreSlices)
      implements Extent {}

  private final Engine engine;
  private final QueueState queue;
  private final Source source;
  private final long access;

  // Set by the map, for whoever has seen it end.
  private volatile boolean isMapped;
  private long address;
  private long skippedBytes;
  private long size;
  private long rowPitch;
  private long slicePitch;

  // Guarded by this.
  private @Nullable EventState map;
  private @Nullable EventState unmap;
  private @Nullable HostView view;

  /** The caller calls {@link #map} or {@link #transfer} next. */
  public MappedRange(Engine engine, QueueState queue, Source source, long access) {
    super("mapping", 0);
    this.engine = engine;
    this.queue = queue;
    this.source = source;
    this.access = access == OVERWRITE && queue.driver.version < 12 ? WRITE : access;
  }

  public EventState map(EventState[] waits, boolean awaits) {
    try (Holds holds = new Holds()) {
      holds.add(queue);
      holds.add(source.memory);
      EventState state = engine.submit(queue, waits, new Map(), awaits);
      synchronized (this) {
        map = state;
      }
      queue.acquireAgain();
      source.memory.acquireAgain();
      engine.mappings.add(this);
      return state;
    }
  }

  /**
   * Copies between an array and all of a buffer, once instead of twice, and returns as {@link
   * Engine#run} does. Nothing may use a buffer while it is mapped. Commands that are ordered after
   * this one are held meanwhile, and any other would race with a plain transfer too.
   */
  public @Nullable EventState transfer(EventState[] waits, HostData host)
      throws InterruptedException {
    // From the map on there is no way back, so the long wait comes first.
    for (EventState wait : waits) {
      engine.waiter.await(wait, EventWaiter.FOREVER);
    }
    EventState before;
    synchronized (engine.graph) {
      before = queue.inOrder ? queue.newest : queue.barrier;
    }
    if (before != null) {
      engine.waiter.await(before, EventWaiter.FOREVER);
    }
    EventState copied = new EventState(queue.driver, "a copy", EventState.Kind.INTERNAL);
    EventState mapped;
    EventState unmapped;
    try (Holds holds = new Holds()) {
      holds.add(queue);
      holds.add(source.memory);
      Command first = new Map();
      Command second = new Unmap(null);
      engine.prepare(queue, waits, first);
      engine.graph.add(copied);
      try {
        engine.prepare(queue, EventState.NONE, second);
        engine.submitter.lock(queue);
        try {
          mapped = engine.submitter.submit(queue, waits, first, true);
          unmapped = engine.submitter.submit(queue, new EventState[] {copied}, second, true);
        } catch (RuntimeException | Error e) {
          second.release();
          throw e;
        } finally {
          engine.submitter.unlock(queue);
        }
        engine.waiter.awaitUninterruptibly(mapped);
        if (mapped.failure == 0) {
          host.copy(address, access == READ);
        }
      } finally {
        engine.events.set(copied, Status.COMPLETE);
      }
    }
    engine.waiter.awaitUninterruptibly(unmapped);
    return engine.await(mapped.failure == 0 ? unmapped : mapped, queue);
  }

  /**
   * Returns the memory, once the map is complete. {@code whenCollected} runs when it and all its
   * views are gone. To be called once.
   */
  public synchronized ByteBuffer open(Runnable whenCollected) {
    checked();
    HostView opened = new HostView(address + skippedBytes, size, source.backing, false);
    view = opened;
    return opened.open(access != OVERWRITE, access == READ, whenCollected);
  }

  public synchronized boolean isOpened() {
    return view != null;
  }

  public long rowPitch() {
    return rowPitch;
  }

  public long slicePitch() {
    return slicePitch;
  }

  /** Returns the unmap, once closing has enqueued it. */
  public synchronized @Nullable EventState unmap() {
    return unmap;
  }

  @Override
  protected void free() {
    EventState[] waits;
    HostView opened;
    synchronized (this) {
      waits = new EventState[] {Objects.requireNonNull(map)};
      opened = view;
    }
    try {
      if (opened != null) {
        opened.invalidate();
      }
      EventState state = engine.submit(queue, waits, new Unmap(opened), false);
      synchronized (this) {
        unmap = state;
      }
    } finally {
      engine.mappings.remove(this);
      source.memory.release();
      queue.release();
    }
  }

  private boolean isSvm() {
    return source.extent instanceof Bytes bytes && bytes.isSvm;
  }

  private final class Map extends Command {
    Map() {
      super(
          (isSvm()
                  ? Cl.clEnqueueSVMMap
                  : source.extent instanceof Bytes ? Cl.clEnqueueMapBuffer : Cl.clEnqueueMapImage)
              .name(),
          NO_HOST_DATA);
    }

    @Override
    void prepare() {
      untilEnqueued.addAgain(source.memory);
    }

    @Override
    void enqueue(Driver driver, long raw, long[] waits) {
      long memory = source.memory.raw;
      long[] made = {0};
      if (source.extent instanceof Pixels pixels) {
        long[] row = {0};
        long[] slice = {0};
        long skipped = pixels.rowsAreSlices && driver.mapsFromFirstLayer() ? pixels.origin[1] : 0;
        address =
            driver.create(
                Cl.clEnqueueMapImage,
                raw,
                memory,
                0,
                skipped > 0 && access == OVERWRITE ? WRITE : access,
                new long[] {pixels.origin[0], pixels.origin[1] - skipped, pixels.origin[2]},
                new long[] {pixels.sides[0], pixels.sides[1] + skipped, pixels.sides[2]},
                row,
                slice,
                waits.length,
                waits,
                made);
        rowPitch = row[0];
        slicePitch = slice[0];
        skippedBytes = skipped * slicePitch;
        size =
            pixels.sides[0] * pixels.pixelSize
                + (pixels.sides[1] - 1) * (pixels.rowsAreSlices ? slicePitch : rowPitch)
                + (pixels.sides[2] - 1) * slicePitch;
      } else if (source.extent instanceof Bytes bytes) {
        size = bytes.size;
        if (bytes.isSvm) {
          address = memory + bytes.offset;
          made[0] = driver.enqueue(Cl.clEnqueueSVMMap, raw, waits, 0, access, address, size);
        } else {
          address =
              driver.create(
                  Cl.clEnqueueMapBuffer,
                  raw,
                  memory,
                  0,
                  access,
                  bytes.offset,
                  size,
                  waits.length,
                  waits,
                  made);
        }
      }
      event = made[0];
    }

    @Override
    @Nullable Throwable completed() {
      isMapped = true;
      return null;
    }
  }

  private final class Unmap extends Command {
    private final @Nullable HostView opened;

    Unmap(@Nullable HostView opened) {
      super((isSvm() ? Cl.clEnqueueSVMUnmap : Cl.clEnqueueUnmapMemObject).name(), NO_HOST_DATA);
      this.opened = opened;
    }

    @Override
    void prepare() {
      (isSvm() ? untilStopped() : untilEnqueued).addAgain(source.memory);
    }

    @Override
    void enqueue(Driver driver, long raw, long[] waits) {
      if (!isMapped) {
        return;
      }
      if (opened != null && access != READ) {
        opened.writeBack();
      }
      event =
          isSvm()
              ? driver.enqueue(Cl.clEnqueueSVMUnmap, raw, waits, address)
              : driver.enqueue(Cl.clEnqueueUnmapMemObject, raw, waits, source.memory.raw, address);
    }

    @Override
    void release() {
      super.release();
      if (opened != null) {
        opened.close();
      }
    }

    @Override
    boolean isCleanUp() {
      return true;
    }

    /** It needs the map's result, and earlier commands may still be filling a copy. */
    @Override
    boolean startsAfterEnds() {
      return opened == null ? map != null : opened.isCopy();
    }

    @Override
    boolean holdsUntilEnd() {
      return true;
    }

    @Override
    boolean copiesMuch() {
      return opened != null && opened.isCopy();
    }
  }
}
