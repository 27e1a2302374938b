package org.prejni.benchmarks.opencl;

import static org.lwjgl.opencl.CL10.clEnqueueNDRangeKernel;
import static org.lwjgl.opencl.CL10.clEnqueueReadBuffer;
import static org.lwjgl.opencl.CL10.clEnqueueWriteBuffer;
import static org.lwjgl.opencl.CL10.clFinish;
import static org.lwjgl.opencl.CL10.clFlush;
import static org.lwjgl.opencl.CL10.clReleaseEvent;
import static org.lwjgl.opencl.CL10.clSetKernelArg1f;
import static org.lwjgl.opencl.CL10.clSetKernelArg1i;
import static org.lwjgl.opencl.CL10.clSetKernelArg1l;
import static org.lwjgl.opencl.CL10.clSetKernelArg1p;
import static org.lwjgl.opencl.CL11.clSetEventCallback;
import static org.lwjgl.opencl.CL12.clEnqueueMarkerWithWaitList;

import java.nio.IntBuffer;
import org.lwjgl.PointerBuffer;
import org.lwjgl.opencl.CLEventCallback;
import org.lwjgl.system.MemoryStack;

/** LWJGL 3, with its MemoryStack and one callback object for all events. */
public final class Lwjgl3Peer extends RawPeer {
  private final CLEventCallback callback =
      CLEventCallback.create((event, status, data) -> arrive());

  @Override
  protected void launch(int n) {
    check(clSetKernelArg1p(kernel, 0, outs[n & 1]));
    check(clSetKernelArg1p(kernel, 1, ins[n & 1]));
    check(clSetKernelArg1p(kernel, 2, ins[~n & 1]));
    check(clSetKernelArg1i(kernel, 3, n));
    check(clSetKernelArg1i(kernel, 4, n + 1));
    check(clSetKernelArg1f(kernel, 5, n + 2f));
    check(clSetKernelArg1f(kernel, 6, n + 3f));
    check(clSetKernelArg1l(kernel, 7, n + 4L));
    try (MemoryStack stack = MemoryStack.stackPush()) {
      PointerBuffer event = stack.mallocPointer(1);
      check(clEnqueueNDRangeKernel(queue, kernel, 1, null, stack.pointers(1), null, null, event));
      check(clReleaseEvent(event.get(0)));
    }
  }

  @Override
  protected void marker() {
    try (MemoryStack stack = MemoryStack.stackPush()) {
      PointerBuffer event = stack.mallocPointer(1);
      check(clEnqueueMarkerWithWaitList(queue, null, event));
      check(clSetEventCallback(event.get(0), COMPLETE, callback, 0));
      check(clReleaseEvent(event.get(0)));
    }
  }

  @Override
  protected void flush() {
    check(clFlush(queue));
  }

  @Override
  public void finish() {
    check(clFinish(queue));
  }

  @Override
  public void transfer(IntBuffer direct, boolean reading) {
    check(
        reading
            ? clEnqueueReadBuffer(queue, device, true, 0, direct, null, null)
            : clEnqueueWriteBuffer(queue, device, true, 0, direct, null, null));
  }
}
