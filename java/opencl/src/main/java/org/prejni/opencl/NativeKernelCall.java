package org.prejni.opencl;

import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;
import org.prejni.opencl.internal.driver.Cl;
import org.prejni.opencl.internal.driver.Holds;
import org.prejni.opencl.internal.driver.Native;
import org.prejni.opencl.internal.driver.Trampoline;

/** One run of a {@link NativeKernel}. */
final class NativeKernelCall {
  private final NativeKernel kernel;
  private final long[] sizes;
  private volatile @Nullable Throwable thrown;
  private volatile boolean ran;

  private NativeKernelCall(NativeKernel kernel, long[] sizes) {
    this.kernel = kernel;
    this.sizes = sizes;
  }

  /** The caller is a user of the queue. */
  static Command enqueue(
      QueueHandle queue, Command[] waits, NativeKernel kernel, List<DeviceBuffer> buffers) {
    int count = buffers.size();
    NativeKernelCall call =
        new NativeKernelCall(kernel, buffers.stream().mapToLong(DeviceBuffer::size).toArray());
    try (Holds holds = new Holds()) {
      long[] memory = buffers.stream().mapToLong(resource -> resource.holdIn(holds)).toArray();
      // The driver copies this block: the token, then each cl_mem, which it turns into a pointer.
      long size = (count + 1L) * Long.BYTES;
      long block = holds.allocate(size);
      long[] places = new long[count];
      Arrays.setAll(places, i -> block + (i + 1L) * Long.BYTES);
      long token = Native.DISPATCHER.inlineOnce((pointers, b, c) -> call.run(pointers));
      Native.view(block, size).asLongBuffer().put(token).put(memory);
      return queue.enqueue(
          Cl.clEnqueueNativeKernel,
          waits,
          status -> call.finish(token, status),
          Trampoline.NATIVE_KERNEL.address,
          block,
          size,
          count,
          memory,
          places);
    }
  }

  private long run(long pointers) {
    Callbacks.withoutBlocking(
        () -> {
          List<ByteBuffer> views = new ArrayList<>();
          try {
            LongBuffer addresses =
                Native.view(pointers, (long) sizes.length * Long.BYTES).asLongBuffer();
            for (long size : sizes) {
              views.add(Native.view(addresses.get(), size));
            }
            kernel.run(Collections.unmodifiableList(views));
          } catch (Throwable e) {
            thrown = e;
          } finally {
            views.forEach(view -> view.limit(0));
            ran = true;
          }
        });
    return 0;
  }

  private void finish(long token, int status) {
    Native.DISPATCHER.cancel(token);
    if (status == Command.COMPLETE && thrown != null) {
      throw new CompletionException(thrown);
    }
    if (status == Command.COMPLETE && !ran) {
      throw new IllegalStateException(
          "the driver reported success but never reached the Java code");
    }
  }
}
