package org.prejni.opencl;

import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.util.Set;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;
import org.prejni.opencl.internal.driver.Cl;
import org.prejni.opencl.internal.driver.Driver;
import org.prejni.opencl.internal.driver.Handle;
import org.prejni.opencl.internal.driver.Holds;

/** The pointer that a map command gave. It holds its queue and memory open until it is unmapped. */
final class MappedRange extends Handle {
  private final QueueHandle queue;
  private final Handle memory;
  private final boolean isSvm;
  private final Set<Handle> open;
  private volatile @Nullable Command unmap;

  /** The buffer that the program was given, if any. */
  volatile @Nullable WeakReference<ByteBuffer> view;

  private MappedRange(long address, QueueHandle queue, LinearMemory memory) {
    super("mapping", address);
    this.queue = queue;
    this.memory = memory.handle;
    this.isSvm = memory instanceof SvmBuffer;
    this.open = memory.context.mappings;
    queue.acquireAgain();
    this.memory.acquireAgain();
    open.add(this);
  }

  /** Maps a checked range, and waits for it. */
  static MappedRange of(
      QueueHandle queue,
      Command[] waits,
      LinearMemory memory,
      long offset,
      long size,
      Mapping.Access access) {
    Driver driver = queue.tracker.driver;
    long bits = access.bits(driver);
    try (Holds holds = new Holds()) {
      holds.add(queue);
      long raw = memory.holdIn(holds);
      long[] address = {raw + offset};
      Command command =
          memory instanceof SvmBuffer
              ? queue.enqueue(Cl.clEnqueueSVMMap, waits, null, 0, bits, address[0], size)
              : queue.enqueue(
                  Cl.clEnqueueMapBuffer.name(),
                  waits,
                  null,
                  (id, events) -> {
                    long[] event = {0};
                    address[0] =
                        driver.create(
                            Cl.clEnqueueMapBuffer,
                            id,
                            raw,
                            0,
                            bits,
                            offset,
                            size,
                            events.length,
                            events,
                            event);
                    return event[0];
                  });
      command.await();
      return new MappedRange(address[0], queue, memory);
    }
  }

  @Override
  protected void free() {
    WeakReference<ByteBuffer> given = view;
    ByteBuffer bytes = given == null ? null : given.get();
    if (bytes != null) {
      bytes.limit(0);
    }
    IntConsumer cleanup = status -> memory.release();
    try {
      unmap =
          isSvm
              ? queue.enqueue(Cl.clEnqueueSVMUnmap, QueueHandle.NO_WAITS, cleanup, raw)
              : queue.enqueue(
                  Cl.clEnqueueUnmapMemObject, QueueHandle.NO_WAITS, cleanup, memory.raw, raw);
    } finally {
      open.remove(this);
      queue.release();
    }
  }

  void awaitUnmapped() {
    Command command = unmap;
    if (command != null) {
      command.await();
    }
  }
}
