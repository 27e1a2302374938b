package org.prejni.opencl;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntConsumer;
import org.prejni.opencl.internal.driver.Cl;
import org.prejni.opencl.internal.driver.Handle;
import org.prejni.opencl.internal.driver.Holds;
import org.prejni.opencl.internal.driver.Native;

/**
 * Non-blocking transfers between checked ranges. A driver only ever sees memory that cannot move,
 * and that memory lives until the command ends. The caller is a user of the queue.
 */
final class Transfers {
  /** Enqueues the transfer between a handle and native memory. */
  private interface Call {
    Command enqueue(long memory, long host, IntConsumer cleanup);
  }

  private Transfers() {}

  /** If {@code awaited}, the caller waits for the command. */
  static Command linear(
      QueueHandle queue,
      Command[] waits,
      LinearMemory memory,
      long offset,
      Host host,
      boolean reading,
      boolean awaited) {
    boolean isSvm = memory instanceof SvmBuffer;
    Cl function =
        isSvm ? Cl.clEnqueueSVMMemcpy : reading ? Cl.clEnqueueReadBuffer : Cl.clEnqueueWriteBuffer;
    return enqueue(
        memory,
        host,
        reading,
        (raw, data, cleanup) -> {
          QueueHandle.Enqueue call =
              isSvm
                  ? queue.withWords(
                      function,
                      4,
                      0,
                      reading ? data : raw + offset,
                      reading ? raw + offset : data,
                      host.size,
                      0)
                  : queue.withWords(function, 5, raw, 0, offset, host.size, data);
          return awaited
              ? queue.enqueueUnwatched(function.name(), waits, cleanup, call)
              : queue.enqueue(function.name(), waits, cleanup, call);
        });
  }

  static Command box(
      QueueHandle queue, Command[] waits, BufferRegion box, Host host, boolean reading) {
    Region region = box.region();
    return enqueue(
        box.buffer(),
        host,
        reading,
        (buffer, data, cleanup) ->
            queue.enqueue(
                reading ? Cl.clEnqueueReadBufferRect : Cl.clEnqueueWriteBufferRect,
                waits,
                cleanup,
                buffer,
                0,
                region.origin(),
                new long[3],
                region.sides(),
                box.rowPitch(),
                box.slicePitch(),
                0,
                0,
                data));
  }

  static Command pixels(
      QueueHandle queue, Command[] waits, Image image, Region region, Host host, boolean reading) {
    return enqueue(
        image,
        host,
        reading,
        (pixels, data, cleanup) ->
            queue.enqueue(
                reading ? Cl.clEnqueueReadImage : Cl.clEnqueueWriteImage,
                waits,
                cleanup,
                pixels,
                0,
                region.origin(),
                region.sides(),
                0,
                0,
                data));
  }

  /**
   * Reads whole buffers into arrays after a command. Every array is filled when the last read,
   * which is returned, is settled; separate copies could still be under way on other threads.
   */
  static Command readAll(QueueHandle queue, Command first, Map<Host, DeviceBuffer> buffers) {
    Map<Host, Handle> staging = new LinkedHashMap<>();
    IntConsumer finish =
        status -> {
          try {
            if (status == Command.COMPLETE) {
              staging.forEach((host, memory) -> host.copy(memory.raw, true));
            }
          } finally {
            staging.values().forEach(Handle::close);
          }
        };
    Command last = first;
    try {
      buffers
          .keySet()
          .forEach(
              host ->
                  staging.put(host, Handle.of("memory", Native.allocate(host.size), Native::free)));
      int left = buffers.size();
      for (Map.Entry<Host, DeviceBuffer> entry : buffers.entrySet()) {
        Handle memory = Objects.requireNonNull(staging.get(entry.getKey()));
        long data = memory.acquire();
        IntConsumer release = status -> memory.release();
        IntConsumer cleanup = --left == 0 ? release.andThen(finish) : release;
        last =
            queue.enqueue(
                Cl.clEnqueueReadBuffer,
                new Command[] {last},
                cleanup,
                entry.getValue(),
                0,
                0,
                entry.getKey().size,
                data);
      }
    } catch (RuntimeException | Error e) {
      staging.values().forEach(Handle::close);
      throw e;
    }
    return last;
  }

  private static Command enqueue(Resource memory, Host host, boolean reading, Call call) {
    Holds holds = new Holds();
    long raw;
    long data;
    try {
      raw = memory.holdIn(holds);
      data = host.stage(holds, !reading);
    } catch (RuntimeException | Error e) {
      holds.close();
      throw e;
    }
    IntConsumer cleanup =
        status -> {
          try (holds) {
            // Naming the host here also keeps a direct buffer alive.
            if (reading && status == Command.COMPLETE && !host.isDirect()) {
              host.copy(data, true);
            }
          }
        };
    return call.enqueue(raw, data, cleanup);
  }
}
