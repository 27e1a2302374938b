package org.prejni.benchmarks.opencl;

import static org.lwjgl.opencl.CL10.CL_COMPLETE;
import static org.lwjgl.opencl.CL10.CL_MAP_READ;
import static org.lwjgl.opencl.CL10.CL_MAP_WRITE;
import static org.lwjgl.opencl.CL10.CL_MEM_ALLOC_HOST_PTR;
import static org.lwjgl.opencl.CL10.CL_MEM_READ_WRITE;
import static org.lwjgl.opencl.CL10.clCreateBuffer;
import static org.lwjgl.opencl.CL10.clEnqueueMapBuffer;
import static org.lwjgl.opencl.CL10.clEnqueueNDRangeKernel;
import static org.lwjgl.opencl.CL10.clEnqueueReadBuffer;
import static org.lwjgl.opencl.CL10.clEnqueueUnmapMemObject;
import static org.lwjgl.opencl.CL10.clEnqueueWriteBuffer;
import static org.lwjgl.opencl.CL10.clFinish;
import static org.lwjgl.opencl.CL10.clFlush;
import static org.lwjgl.opencl.CL10.clReleaseEvent;
import static org.lwjgl.opencl.CL10.clSetKernelArg1i;
import static org.lwjgl.opencl.CL10.clSetKernelArg1p;
import static org.lwjgl.opencl.CL11.clSetEventCallback;
import static org.prejni.benchmarks.opencl.Peer.check;

import java.nio.ByteBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.lwjgl.BufferUtils;
import org.lwjgl.PointerBuffer;
import org.lwjgl.opencl.CLEventCallback;
import org.prejni.opencl.CommandQueue;
import org.prejni.opencl.Context;
import org.prejni.opencl.DeviceBuffer;
import org.prejni.opencl.Kernel;
import org.prejni.opencl.Program;

/**
 * The jobs through LWJGL 3, with nothing repeated that can be kept. prejni's objects only own the
 * handles of the queue, the kernels and the counter.
 */
public final class Lwjgl3Jobs extends Jobs {
  private final CLEventCallback givesPermit =
      CLEventCallback.create((event, status, data) -> ended(status == CL_COMPLETE));
  private final CLEventCallback completesFuture =
      CLEventCallback.create((event, status, data) -> this.future.complete(status));
  private final PointerBuffer one = BufferUtils.createPointerBuffer(1).put(0, 1);
  private final PointerBuffer event = BufferUtils.createPointerBuffer(1);
  private final IntBuffer error = BufferUtils.createIntBuffer(1);
  private final Map<Integer, KeptBuffer> buffers = new HashMap<>();
  private final Context owner;
  private final Program program;
  private final CommandQueue queueOwner;
  private final Kernel countOwner;
  private final DeviceBuffer counter;
  private final long queue;
  private final long count;
  private final boolean maps;
  private volatile CompletableFuture<Integer> future = new CompletableFuture<>();

  /** An array travels through a mapping of the kernel's buffer, or else through pinned memory. */
  public Lwjgl3Jobs(Context context, boolean maps) {
    this.maps = maps;
    owner = context;
    program = context.build(SOURCE);
    queueOwner = context.newQueue();
    countOwner = program.kernel("count");
    counter = context.newBuffer(new long[1]);
    queue = queueOwner.handle();
    count = countOwner.handle();
    check(clSetKernelArg1p(count, 0, counter.handle()));
    check(clSetKernelArg1i(count, 1, STEP));
  }

  @Override
  public void launchAndJoin(int launches) {
    for (int i = 0; i < launches; i++) {
      future = new CompletableFuture<>();
      launch(completesFuture);
      flush();
      check(future.join());
    }
  }

  @Override
  public void launchAndFinish(int launches) {
    for (int i = 0; i < launches; i++) {
      check(clEnqueueNDRangeKernel(queue, count, 1, null, one, null, null, null));
    }
    check(clFinish(queue));
  }

  @Override
  public void twice(float[] array) {
    buffers.computeIfAbsent(array.length, KeptBuffer::new).twice(array);
  }

  @Override
  public long counter() {
    long[] value = new long[1];
    queueOwner.read(counter, value);
    return value[0];
  }

  @Override
  void launchWithCallback(boolean inline) {
    launch(givesPermit);
  }

  @Override
  void flush() {
    check(clFlush(queue));
  }

  private void launch(CLEventCallback callback) {
    check(clEnqueueNDRangeKernel(queue, count, 1, null, one, null, null, event));
    check(clSetEventCallback(event.get(0), CL_COMPLETE, callback, 0));
    check(clReleaseEvent(event.get(0)));
  }

  /** A device buffer for arrays of one length, and a kernel that has it as its argument. */
  private final class KeptBuffer {
    private final PointerBuffer range = BufferUtils.createPointerBuffer(1);
    private final Kernel kernelOwner = program.kernel("twice");
    private final long kernel = kernelOwner.handle();
    private final long bytes;
    private final long device;
    private ByteBuffer host;

    KeptBuffer(int length) {
      range.put(0, length);
      bytes = (long) length * Float.BYTES;
      long pinned = create(CL_MEM_ALLOC_HOST_PTR);
      device = maps ? pinned : create(CL_MEM_READ_WRITE);
      host = map(pinned);
      check(clSetKernelArg1p(kernel, 0, device));
    }

    void twice(float[] array) {
      FloatBuffer floats = host.asFloatBuffer().put(0, array);
      check(
          maps
              ? clEnqueueUnmapMemObject(queue, device, host, null, null)
              : clEnqueueWriteBuffer(queue, device, false, 0, floats, null, null));
      check(clEnqueueNDRangeKernel(queue, kernel, 1, null, range, null, null, null));
      if (maps) {
        host = map(device);
      } else {
        check(clEnqueueReadBuffer(queue, device, true, 0, floats, null, null));
      }
      host.asFloatBuffer().get(0, array);
    }

    private long create(long flags) {
      long buffer = clCreateBuffer(owner.handle(), flags, bytes, error);
      check(error.get(0));
      return buffer;
    }

    private ByteBuffer map(long buffer) {
      long flags = CL_MAP_READ | CL_MAP_WRITE;
      ByteBuffer mapped =
          clEnqueueMapBuffer(queue, buffer, true, flags, 0, bytes, null, null, error, host);
      check(error.get(0));
      return mapped;
    }
  }
}
