package org.prejni.opencl;

import java.lang.ref.Reference;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.prejni.opencl.internal.driver.Cl;
import org.prejni.opencl.internal.driver.Handle;
import org.prejni.opencl.internal.driver.Holds;
import org.prejni.opencl.internal.driver.Native;
import org.prejni.opencl.internal.driver.Trampoline;

/**
 * The commands of a queue, each with the wait list that {@link #after} gave.
 *
 * <p>A method that returns an {@link Event} does not block. A {@code host} is a primitive array, or
 * the remaining elements of an NIO buffer, and its size is the size of the transfer; for part of an
 * array, wrap it in a buffer. A non-blocking write copies an array at once, but reads a direct
 * buffer until it ends. A non-blocking read fills its host by the time its event has ended.
 *
 * <p>Offsets and sizes are in bytes. A command behind a failed event fails without running.
 */
public sealed class Commands permits CommandQueue {
  /** From this size, mapping the buffer beats a second copy through staging memory. */
  private static final long MAP_FROM = 1 << 20;

  private static final int LARGEST_PATTERN = 128;

  final Context context;
  final QueueHandle queue;
  final Device device;
  private final Command[] waits;

  /** Keeps the queue from its cleaner; null in the queue itself. */
  private final @Nullable Commands parent;

  Commands(
      Context context,
      QueueHandle queue,
      Device device,
      Command[] waits,
      @Nullable Commands parent) {
    this.context = context;
    this.queue = queue;
    this.device = device;
    this.waits = waits;
    this.parent = parent;
  }

  /** Returns these commands with more events in their wait list. */
  public Commands after(Event... events) {
    Command[] more = Arrays.copyOf(waits, waits.length + events.length);
    for (int i = 0; i < events.length; i++) {
      if (events[i].context != context) {
        throw new IllegalArgumentException(
            "event " + i + " of the wait list belongs to another context");
      }
      more[waits.length + i] = events[i].open();
    }
    return new Commands(context, queue, device, more, parent == null ? this : parent);
  }

  /** Runs a kernel. {@link Arguments#set(int, Object)} lists what an argument can be. */
  public Event launch(Kernel kernel, Range range, @Nullable Object @Nullable ... arguments) {
    // Java passes a lone null as the array.
    @Nullable Object[] values = arguments == null ? new Object[1] : arguments;
    return launchAny(kernel.bind(values), range);
  }

  /** Runs a kernel with arguments that are set once and changed without boxing. */
  public Event launch(Arguments arguments, Range range) {
    return launchAny(arguments, range);
  }

  /** Runs Java code as a command, on buffers under 2 GiB. */
  public Event launchNative(NativeKernel kernel, DeviceBuffer... buffers) {
    Objects.requireNonNull(kernel, "kernel");
    List<DeviceBuffer> list = List.of(buffers);
    list.forEach(buffer -> checkViewable(context.own(buffer).size()));
    if (!context.nativeKernelDevices.contains(device)) {
      throw OpenClException.unsupported("a native kernel", device);
    }
    return enqueue(() -> NativeKernelCall.enqueue(queue, waits, kernel, list));
  }

  /** Returns an event that ends after these events or, with none, after all earlier commands. */
  public Event marker(Event... events) {
    return (events.length == 0 ? this : after(events)).mark(Cl.clEnqueueMarkerWithWaitList);
  }

  /** Like {@link #marker}, and later commands wait for it. */
  public Event barrier(Event... events) {
    return (events.length == 0 ? this : after(events)).mark(Cl.clEnqueueBarrierWithWaitList);
  }

  public void read(LinearMemory memory, Object host) {
    read(memory, 0, host);
  }

  public void read(LinearMemory memory, long offset, Object host) {
    transferNow(memory, offset, Host.of(host, true), true);
  }

  public Event readAsync(LinearMemory memory, Object host) {
    return readAsync(memory, 0, host);
  }

  public Event readAsync(LinearMemory memory, long offset, Object host) {
    return transfer(memory, offset, Host.of(host, true), true, false);
  }

  public void write(LinearMemory memory, Object host) {
    write(memory, 0, host);
  }

  public void write(LinearMemory memory, long offset, Object host) {
    transferNow(memory, offset, Host.of(host, false), false);
  }

  public Event writeAsync(LinearMemory memory, Object host) {
    return writeAsync(memory, 0, host);
  }

  public Event writeAsync(LinearMemory memory, long offset, Object host) {
    return transfer(memory, offset, Host.of(host, false), false, false);
  }

  /** Reads a box into a host of exactly its size, with no gaps between rows. */
  public void read(BufferRegion box, Object host) {
    Callbacks.checkMayBlock("read");
    readAsync(box, host).await();
  }

  public Event readAsync(BufferRegion box, Object host) {
    return transfer(box, Host.of(host, true), true);
  }

  public void write(BufferRegion box, Object host) {
    Callbacks.checkMayBlock("write");
    writeAsync(box, host).await();
  }

  public Event writeAsync(BufferRegion box, Object host) {
    return transfer(box, Host.of(host, false), false);
  }

  /** Reads pixels into a host of exactly their size. {@code image.shape().all()} is every pixel. */
  public void read(Image image, Region region, Object host) {
    Callbacks.checkMayBlock("read");
    readAsync(image, region, host).await();
  }

  public Event readAsync(Image image, Region region, Object host) {
    return transfer(image, region, Host.of(host, true), true);
  }

  public void write(Image image, Region region, Object host) {
    Callbacks.checkMayBlock("write");
    writeAsync(image, region, host).await();
  }

  public Event writeAsync(Image image, Region region, Object host) {
    return transfer(image, region, Host.of(host, false), false);
  }

  /** Copies all of one buffer to the start of another. */
  public Event copy(DeviceBuffer from, DeviceBuffer to) {
    return copy(from, 0, to, 0, from.size());
  }

  public Event copy(DeviceBuffer from, long fromOffset, DeviceBuffer to, long toOffset, long size) {
    context.own(from).checkRange(fromOffset, size);
    context.own(to).checkRange(toOffset, size);
    return size == 0
        ? nothing(from)
        : enqueue(Cl.clEnqueueCopyBuffer, from, to, fromOffset, toOffset, size);
  }

  public Event copy(BufferRegion from, BufferRegion to) {
    from.region().checkSameSides(to.region());
    return enqueue(
        Cl.clEnqueueCopyBufferRect,
        context.own(from.buffer()),
        context.own(to.buffer()),
        from.region().origin(),
        to.region().origin(),
        from.region().sides(),
        from.rowPitch(),
        from.slicePitch(),
        to.rowPitch(),
        to.slicePitch());
  }

  public Event copy(Image from, Region fromRegion, Image to, Region toRegion) {
    fromRegion.checkSameSides(toRegion);
    context.own(from).check(fromRegion);
    context.own(to).check(toRegion);
    return enqueue(
        Cl.clEnqueueCopyImage,
        from,
        to,
        fromRegion.origin(),
        toRegion.origin(),
        fromRegion.sides());
  }

  /** Fills memory with a pattern: a boxed primitive, or a {@link Value} of up to 128 bytes. */
  public Event fill(LinearMemory memory, Object pattern) {
    return fill(memory, 0, memory.size(), pattern);
  }

  public Event fill(LinearMemory memory, long offset, long size, Object pattern) {
    context.own(memory).checkRange(offset, size);
    Value.checkPattern(pattern, memory);
    byte[] bytes = Value.bytesOf(pattern);
    if (Integer.bitCount(bytes.length) != 1
        || bytes.length > LARGEST_PATTERN
        || offset % bytes.length != 0
        || size % bytes.length != 0) {
      throw new IllegalArgumentException(
          "a pattern's size must be a power of two up to "
              + LARGEST_PATTERN
              + " that divides the offset "
              + offset
              + " and the size "
              + size
              + ", not "
              + bytes.length);
    }
    if (size == 0) {
      return nothing(memory);
    }
    if (memory instanceof DeviceBuffer) {
      return enqueue(Cl.clEnqueueFillBuffer, memory, bytes, bytes.length, offset, size);
    }
    return enqueue(
        () -> {
          Holds holds = new Holds();
          long address = memory.holdIn(holds) + offset;
          return queue.enqueue(
              Cl.clEnqueueSVMMemFill,
              waits,
              status -> holds.close(),
              address,
              bytes,
              bytes.length,
              size);
        });
  }

  /** Fills pixels with a colour: four ints if the image holds integers, else four floats. */
  public Event fill(Image image, Region region, Value color) {
    context.own(image).check(region);
    String wanted = image.format().type().isInteger() ? "int4" : "float4";
    if (!color.toString().equals(wanted)) {
      throw new IllegalArgumentException(
          "a colour for " + image.format() + " is a " + wanted + ", not a " + color);
    }
    return enqueue(
        Cl.clEnqueueFillImage, image, Value.bytesOf(color), region.origin(), region.sides());
  }

  public Mapping map(LinearMemory memory, Mapping.Access access) {
    return map(memory, 0, memory.size(), access);
  }

  /** Maps under 2 GiB of memory into the host, and waits for it. */
  public Mapping map(LinearMemory memory, long offset, long size, Mapping.Access access) {
    Callbacks.checkMayBlock("map");
    context.own(memory).checkRange(offset, size);
    checkViewable(size);
    try {
      return new Mapping(
          context, MappedRange.of(queue, waits, memory, offset, size, access), size, access);
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  /**
   * Closes SVM now, frees it when its turn in the queue comes, and then runs a queued callback.
   * Both happen once, even if the command fails.
   */
  public Event free(SvmBuffer memory, Runnable onFreed) {
    Objects.requireNonNull(onFreed, "onFreed");
    Handle handle = context.own(memory).handle;
    Callbacks callbacks = context.callbacks;
    return enqueue(
        () -> {
          long[] pointers = {handle.acquire()};
          AtomicInteger missing = new AtomicInteger(2);
          // It takes the driver's word and an enqueue that succeeded, in either order.
          Runnable step =
              () -> {
                if (missing.decrementAndGet() == 0) {
                  handle.release();
                  callbacks.queue(onFreed);
                }
              };
          long token =
              Native.DISPATCHER.inlineOnce(
                  (a, b, c) -> {
                    step.run();
                    return 0;
                  });
          IntConsumer cleanup =
              status -> {
                if (Native.DISPATCHER.cancel(token)) {
                  step.run();
                }
              };
          Command command;
          try {
            command =
                queue.enqueue(
                    Cl.clEnqueueSVMFree,
                    waits,
                    cleanup,
                    1,
                    pointers,
                    Trampoline.SVM_FREE.address,
                    token);
          } catch (RuntimeException e) {
            handle.release();
            throw e;
          }
          memory.close();
          step.run();
          return command;
        });
  }

  private Event launchAny(Arguments arguments, Range range) {
    Objects.requireNonNull(range, "range");
    context.own(arguments.kernel);
    queue.acquire();
    try {
      return Launch.enqueue(queue, waits, arguments, range);
    } finally {
      queue.release();
      Reference.reachabilityFence(this);
    }
  }

  private void transferNow(LinearMemory memory, long offset, Host host, boolean reading) {
    Callbacks.checkMayBlock(reading ? "read" : "write");
    if (host.isDirect() || host.size < MAP_FROM || context.driver.synchronous) {
      transfer(memory, offset, host, reading, true).await();
      return;
    }
    context.own(memory).checkRange(offset, host.size);
    try {
      MappedTransfer.run(queue, waits, memory, offset, host, reading);
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  private Event transfer(
      LinearMemory memory, long offset, Host host, boolean reading, boolean awaited) {
    context.own(memory).checkRange(offset, host.size);
    return host.size == 0
        ? nothing(memory)
        : enqueue(() -> Transfers.linear(queue, waits, memory, offset, host, reading, awaited));
  }

  private Event transfer(BufferRegion box, Host host, boolean reading) {
    context.own(box.buffer());
    checkSize(host, box.region(), box.region().volume());
    return enqueue(() -> Transfers.box(queue, waits, box, host, reading));
  }

  private Event transfer(Image image, Region region, Host host, boolean reading) {
    context.own(image).check(region);
    checkSize(host, region, region.volume() * image.format().pixelSize());
    return enqueue(() -> Transfers.pixels(queue, waits, image, region, host, reading));
  }

  private Event mark(Cl function) {
    return enqueue(
        () ->
            waits.length == 0
                ? queue.enqueue(function.name(), waits, null, queue.withNoWords(function))
                : queue.enqueueMark(function, waits));
  }

  /** Stands for a command of no bytes, which drivers refuse. OpenCL 1.1 has no such marker. */
  private Event nothing(LinearMemory memory) {
    return context.driver.version >= 12
        ? enqueue(() -> queue.enqueueMark(Cl.clEnqueueMarkerWithWaitList, waits))
        : readAsync(memory, new byte[1]);
  }

  private Event enqueue(Cl function, @Nullable Object... arguments) {
    return enqueue(() -> queue.enqueue(function, waits, null, arguments));
  }

  private Event enqueue(Supplier<Command> command) {
    queue.acquire();
    try {
      return new Event(context, command.get());
    } finally {
      queue.release();
      Reference.reachabilityFence(this);
    }
  }

  private static void checkSize(Host host, Region region, long size) {
    if (host.size != size) {
      throw new IllegalArgumentException(
          region + " has " + size + " bytes, but the host data has " + host.size);
    }
  }

  private static void checkViewable(long size) {
    if (size < 1 || size > Integer.MAX_VALUE) {
      throw new IllegalArgumentException(
          "a ByteBuffer shows 1 to "
              + Integer.MAX_VALUE
              + " bytes, not "
              + size
              + "; use a part of the buffer");
    }
  }
}
