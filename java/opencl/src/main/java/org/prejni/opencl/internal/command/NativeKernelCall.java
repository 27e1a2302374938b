package org.prejni.opencl.internal.command;

import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.prejni.opencl.internal.driver.Cl;
import org.prejni.opencl.internal.driver.Driver;
import org.prejni.opencl.internal.driver.Handle;
import org.prejni.opencl.internal.driver.Native;
import org.prejni.opencl.internal.driver.Trampoline;
import org.prejni.opencl.internal.memory.Backing;
import org.prejni.opencl.internal.memory.HostView;

/** A command that runs Java code on the driver's thread. */
public final class NativeKernelCall extends Command {
  /** The code. */
  public interface Body {
    void run(List<ByteBuffer> buffers) throws Exception;
  }

  /** A buffer under 2 GiB. */
  public record Argument(Handle buffer, long size, @Nullable Backing backing) {}

  private final Body body;
  private final List<Argument> arguments;
  private final Listener task;
  private long token;
  private long pointers;
  private volatile @Nullable Throwable thrown;
  private volatile boolean ran;

  public NativeKernelCall(Callbacks callbacks, Body body, List<Argument> arguments) {
    super(Cl.clEnqueueNativeKernel.name(), NO_HOST_DATA);
    this.body = body;
    this.arguments = arguments;
    this.task = callbacks.task(true, this::run);
  }

  @Override
  void prepare() {
    arguments.forEach(argument -> untilStopped().add(argument.buffer));
    token =
        Native.DISPATCHER.inlineOnce(
            (block, b, c) -> {
              pointers = block;
              task.eventEnded();
              return 0;
            });
  }

  @Override
  void enqueue(Driver driver, long queue, long[] waits) {
    int count = arguments.size();
    long[] memory = arguments.stream().mapToLong(argument -> argument.buffer.raw).toArray();
    // The driver copies this block: the token, then each cl_mem, which it turns into a pointer.
    long size = (count + 1L) * Long.BYTES;
    long block = untilEnqueued.allocate(size);
    long[] places = new long[count];
    Arrays.setAll(places, i -> block + (i + 1L) * Long.BYTES);
    Native.view(block, size).asLongBuffer().put(token).put(memory);
    event =
        driver.enqueue(
            Cl.clEnqueueNativeKernel,
            queue,
            waits,
            Trampoline.NATIVE_KERNEL.address,
            block,
            size,
            count,
            memory,
            places);
  }

  private void run() {
    try {
      // A buffer that is passed twice has one copy, if it needs one.
      Map<List<Long>, HostView> views = new LinkedHashMap<>();
      IdentityHashMap<HostView, ByteBuffer> opened = new IdentityHashMap<>();
      List<ByteBuffer> buffers = new ArrayList<>();
      try {
        LongBuffer addresses =
            Native.view(pointers, (long) arguments.size() * Long.BYTES).asLongBuffer();
        for (Argument argument : arguments) {
          long address = addresses.get();
          HostView view =
              views.computeIfAbsent(
                  List.of(address, argument.size),
                  key -> new HostView(address, argument.size, argument.backing, true));
          ByteBuffer bytes = opened.computeIfAbsent(view, key -> key.open(true, false, () -> {}));
          buffers.add(bytes.duplicate().order(bytes.order()));
        }
        body.run(Collections.unmodifiableList(buffers));
      } finally {
        buffers.forEach(bytes -> bytes.limit(0));
        opened.keySet().forEach(HostView::writeBack);
        views.values().forEach(HostView::close);
      }
    } catch (Throwable e) {
      thrown = e;
    }
    ran = true;
  }

  @Override
  @Nullable Throwable completed() {
    return ran
        ? thrown
        : new IllegalStateException("the driver reported success but never reached the Java code");
  }

  @Override
  void release() {
    Native.DISPATCHER.cancel(token);
    super.release();
  }

  @Override
  boolean mayFailUnseen() {
    return true;
  }

  /** The code may look at arrays that earlier commands fill. */
  @Override
  boolean startsAfterEnds() {
    return true;
  }

  @Override
  boolean holdsUntilEnd() {
    return true;
  }
}
