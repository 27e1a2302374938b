package org.prejni.opencl;

import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.prejni.opencl.internal.command.Callbacks;
import org.prejni.opencl.internal.command.Command;
import org.prejni.opencl.internal.command.DriverCall;
import org.prejni.opencl.internal.command.EventState;
import org.prejni.opencl.internal.command.MappedRange;
import org.prejni.opencl.internal.command.Marker;
import org.prejni.opencl.internal.command.NativeKernelCall;
import org.prejni.opencl.internal.command.QueueState;
import org.prejni.opencl.internal.command.SvmFree;
import org.prejni.opencl.internal.driver.Cl;
import org.prejni.opencl.internal.memory.HostData;
import org.prejni.opencl.internal.memory.HostUse;

/**
 * The commands of a queue, each with the wait list that {@link #after} gave.
 *
 * <p>A method that returns an {@link Event} does not wait for the device. A {@code host} is a
 * primitive array, the remaining elements of an NIO buffer, or a {@code MemorySegment}, and its
 * size is the size of the transfer; for part of an array, wrap it in a buffer. Commands that use
 * one array take effect in the order of their calls. An array is copied at the call, unless an
 * earlier command is still to fill it; native memory is used until the command ends.
 *
 * <p>Offsets and sizes are in bytes. A command behind a failed event fails without running. A
 * blocking call also throws, once, an earlier failure on its queue that nobody has seen. If it is
 * interrupted it throws {@link java.util.concurrent.CancellationException}; its command runs on,
 * but fills no array.
 */
public sealed class Commands permits CommandQueue {
  /** From this size, mapping the buffer beats a second copy through staging memory. */
  private static final long MAP_FROM = 1 << 20;

  private static final int LARGEST_PATTERN = 128;

  final Context context;
  final QueueState queue;
  final Device device;
  private final EventState[] waits;

  /** Keeps the queue from its cleaner; null in the queue itself. */
  private final @Nullable Commands parent;

  Commands(
      Context context,
      QueueState queue,
      Device device,
      EventState[] waits,
      @Nullable Commands parent) {
    this.context = context;
    this.queue = queue;
    this.device = device;
    this.waits = waits;
    this.parent = parent;
  }

  /** Returns these commands with more events in their wait list. */
  public Commands after(Event... events) {
    EventState[] more = Arrays.copyOf(waits, waits.length + events.length);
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
    return launch(new Arguments(kernel, values), false, range);
  }

  /** Runs a kernel with arguments that are set once and changed without boxing. */
  public Event launch(Arguments arguments, Range range) {
    return launch(arguments, true, range);
  }

  private Event launch(Arguments arguments, boolean kept, Range range) {
    Objects.requireNonNull(range, "range");
    context.own(arguments.kernel);
    return submit(LaunchEncoder.encode(arguments, kept, queue, range), arguments);
  }

  /** Runs Java code as a command, on buffers under 2 GiB. */
  public Event launchNative(NativeKernel kernel, DeviceBuffer... buffers) {
    Objects.requireNonNull(kernel, "kernel");
    List<NativeKernelCall.Argument> arguments = new ArrayList<>();
    for (DeviceBuffer buffer : buffers) {
      checkViewable(context.own(buffer).size());
      arguments.add(new NativeKernelCall.Argument(buffer.handle, buffer.size(), buffer.backing));
    }
    if (!context.nativeKernelDevices.contains(device)) {
      throw OpenClException.unsupported("a native kernel", device);
    }
    return submit(new NativeKernelCall(context.callbacks, kernel::run, arguments), buffers);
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
    transferNow(memory, offset, host, true);
  }

  public Event readAsync(LinearMemory memory, Object host) {
    return readAsync(memory, 0, host);
  }

  public Event readAsync(LinearMemory memory, long offset, Object host) {
    return submit(transfer(memory, offset, use(host, true)), memory);
  }

  public void write(LinearMemory memory, Object host) {
    write(memory, 0, host);
  }

  public void write(LinearMemory memory, long offset, Object host) {
    transferNow(memory, offset, host, false);
  }

  public Event writeAsync(LinearMemory memory, Object host) {
    return writeAsync(memory, 0, host);
  }

  public Event writeAsync(LinearMemory memory, long offset, Object host) {
    return submit(transfer(memory, offset, use(host, false)), memory);
  }

  /** Reads a box into a host of exactly its size, with no gaps between rows. */
  public void read(BufferRegion box, Object host) {
    run("read", transfer(box, use(host, true)), box);
  }

  public Event readAsync(BufferRegion box, Object host) {
    return submit(transfer(box, use(host, true)), box);
  }

  public void write(BufferRegion box, Object host) {
    run("write", transfer(box, use(host, false)), box);
  }

  public Event writeAsync(BufferRegion box, Object host) {
    return submit(transfer(box, use(host, false)), box);
  }

  /** Reads pixels into a host of exactly their size. {@code image.shape().all()} is every pixel. */
  public void read(Image image, Region region, Object host) {
    run("read", transfer(image, region, use(host, true)), image);
  }

  public Event readAsync(Image image, Region region, Object host) {
    return submit(transfer(image, region, use(host, true)), image);
  }

  public void write(Image image, Region region, Object host) {
    run("write", transfer(image, region, use(host, false)), image);
  }

  public Event writeAsync(Image image, Region region, Object host) {
    return submit(transfer(image, region, use(host, false)), image);
  }

  /** Copies all of one buffer to the start of another. */
  public Event copy(DeviceBuffer from, DeviceBuffer to) {
    return copy(from, 0, to, 0, from.size());
  }

  public Event copy(DeviceBuffer from, long fromOffset, DeviceBuffer to, long toOffset, long size) {
    context.own(from).checkRange(fromOffset, size);
    context.own(to).checkRange(toOffset, size);
    return size == 0
        ? submit(Marker.nothing(queue), from)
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

  /** Copies pixels into a buffer, with no gaps between rows. */
  public Event copy(Image from, Region region, DeviceBuffer to, long toOffset) {
    context.own(to).checkRange(toOffset, context.own(from).check(region));
    return enqueue(
        Cl.clEnqueueCopyImageToBuffer, from, to, region.origin(), region.sides(), toOffset);
  }

  /** Copies pixels that have no gaps between rows into an image. */
  public Event copy(DeviceBuffer from, long fromOffset, Image to, Region region) {
    context.own(from).checkRange(fromOffset, context.own(to).check(region));
    return enqueue(
        Cl.clEnqueueCopyBufferToImage, from, to, fromOffset, region.origin(), region.sides());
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
      return submit(Marker.nothing(queue), memory);
    }
    if (memory instanceof DeviceBuffer) {
      return enqueue(Cl.clEnqueueFillBuffer, memory, bytes, bytes.length, offset, size);
    }
    DriverCall.SvmPointer start = new DriverCall.SvmPointer(memory.handle, offset);
    return submit(new DriverCall(Cl.clEnqueueSVMMemFill, start, bytes, bytes.length, size), memory);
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
    return mapNow(range(memory, offset, size, access), memory);
  }

  /** Maps pixels into the host, and waits for them. The mapping has the pitches. */
  public Mapping map(Image image, Region region, Mapping.Access access) {
    Callbacks.checkMayBlock("map");
    return mapNow(range(image, region, access), image);
  }

  public Mapping mapAsync(LinearMemory memory, Mapping.Access access) {
    return mapAsync(memory, 0, memory.size(), access);
  }

  /** Starts a map, which ends with {@link Mapping#event}. */
  public Mapping mapAsync(LinearMemory memory, long offset, long size, Mapping.Access access) {
    return mapLater(range(memory, offset, size, access), memory);
  }

  public Mapping mapAsync(Image image, Region region, Mapping.Access access) {
    return mapLater(range(image, region, access), image);
  }

  /**
   * Closes SVM now, frees it when its turn in the queue comes, and then runs a queued callback.
   * Both happen once, even if the command fails.
   */
  public Event free(SvmBuffer memory, Runnable onFreed) {
    Objects.requireNonNull(onFreed, "onFreed");
    SvmFree command = new SvmFree(context.callbacks, context.own(memory).handle, onFreed);
    Event event = submit(command, memory);
    memory.close();
    command.accepted();
    return event;
  }

  private static HostUse use(Object host, boolean reading) {
    return new HostUse(HostData.of(host, reading), !reading, reading);
  }

  private void transferNow(LinearMemory memory, long offset, Object host, boolean reading) {
    String call = reading ? "read" : "write";
    HostUse use = use(host, reading);
    if (use.size() >= MAP_FROM
        && use.size() == memory.size()
        && offset == 0
        && !(memory instanceof DeviceBuffer buffer && buffer.isPart)
        && context.engine.mayCopyByMapping(use.host())) {
      Mapping.Access access = reading ? Mapping.Access.READ : Mapping.Access.OVERWRITE;
      MappedRange range = anyRange(memory, 0, use.size(), access);
      block(call, () -> range.transfer(waits, use.host()), memory);
    } else {
      run(call, transfer(memory, offset, use), memory);
    }
  }

  private Command transfer(LinearMemory memory, long offset, HostUse host) {
    context.own(memory).checkRange(offset, host.size());
    boolean reading = host.isWritten();
    if (host.size() == 0) {
      return Marker.nothing(queue);
    } else if (memory instanceof SvmBuffer) {
      Object svm = new DriverCall.SvmPointer(memory.handle, offset);
      return new DriverCall(
          Cl.clEnqueueSVMMemcpy, 0, reading ? host : svm, reading ? svm : host, host.size());
    }
    Cl function = reading ? Cl.clEnqueueReadBuffer : Cl.clEnqueueWriteBuffer;
    return new DriverCall(function, memory.handle, 0, offset, host.size(), host);
  }

  private Command transfer(BufferRegion box, HostUse host) {
    Region region = box.region();
    region.checkHolds(region.volume(), host.host());
    return new DriverCall(
        host.isWritten() ? Cl.clEnqueueReadBufferRect : Cl.clEnqueueWriteBufferRect,
        context.own(box.buffer()).handle,
        0,
        region.origin(),
        new long[3],
        region.sides(),
        box.rowPitch(),
        box.slicePitch(),
        0,
        0,
        host);
  }

  private Command transfer(Image image, Region region, HostUse host) {
    region.checkHolds(context.own(image).check(region), host.host());
    Cl function = host.isWritten() ? Cl.clEnqueueReadImage : Cl.clEnqueueWriteImage;
    return new DriverCall(function, image.handle, 0, region.origin(), region.sides(), 0, 0, host);
  }

  private MappedRange range(LinearMemory memory, long offset, long size, Mapping.Access access) {
    context.own(memory).checkRange(offset, size);
    checkViewable(size);
    return anyRange(memory, offset, size, access);
  }

  private MappedRange anyRange(LinearMemory memory, long offset, long size, Mapping.Access access) {
    MappedRange.Extent bytes = new MappedRange.Bytes(memory instanceof SvmBuffer, offset, size);
    return new MappedRange(
        context.engine,
        queue,
        new MappedRange.Source(context.own(memory).handle, memory.backing, bytes),
        access.bits());
  }

  private MappedRange range(Image image, Region region, Mapping.Access access) {
    checkViewable(context.own(image).check(region));
    MappedRange.Extent pixels =
        new MappedRange.Pixels(
            region.origin(), region.sides(), image.format().pixelSize(), image.shape().is1dArray());
    return new MappedRange(
        context.engine, queue, new MappedRange.Source(image.handle, null, pixels), access.bits());
  }

  private Mapping mapLater(MappedRange range, Resource used) {
    try {
      return new Mapping(context, range, range.map(waits, false));
    } finally {
      Reference.reachabilityFence(used);
      Reference.reachabilityFence(this);
    }
  }

  private Mapping mapNow(MappedRange range, Resource used) {
    EventState map = range.map(waits, true);
    try {
      block("map", () -> context.engine.await(map, queue), used);
      return new Mapping(context, range, map);
    } catch (RuntimeException | Error e) {
      range.close();
      throw e;
    }
  }

  private Event mark(Cl function) {
    return submit(new Marker(queue, function, waits.length == 0), this);
  }

  /** A {@link Resource} among the arguments stands for its handle. */
  private Event enqueue(Cl function, Object... arguments) {
    Object[] withHandles = arguments.clone();
    Arrays.setAll(
        withHandles, i -> arguments[i] instanceof Resource used ? used.handle : arguments[i]);
    return submit(new DriverCall(function, withHandles), arguments);
  }

  /** Until the command holds them, no cleaner may close the queue or what is {@code used}. */
  private Event submit(Command command, Object used) {
    try {
      return new Event(context, context.engine.submit(queue, waits, command, false));
    } finally {
      Reference.reachabilityFence(used);
      Reference.reachabilityFence(this);
    }
  }

  private void run(String call, Command command, Object used) {
    block(call, () -> context.engine.run(queue, waits, command), used);
  }

  private void block(String call, Waits.Wait wait, Object used) {
    try {
      Waits.block(call, wait);
    } finally {
      Reference.reachabilityFence(used);
      Reference.reachabilityFence(this);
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
