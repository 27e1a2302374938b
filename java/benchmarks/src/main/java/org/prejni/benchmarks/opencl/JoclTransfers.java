package org.prejni.benchmarks.opencl;

import java.lang.reflect.Field;
import java.nio.IntBuffer;
import org.jocl.CL;
import org.jocl.NativePointerObject;
import org.jocl.Pointer;
import org.jocl.Sizeof;
import org.jocl.cl_command_queue;
import org.jocl.cl_mem;

/** JOCL. It holds an array with GetPrimitiveArrayCritical across the driver's call. */
public final class JoclTransfers implements Transfers {
  private final cl_command_queue queue;
  private final cl_mem device;
  private final Pointer host;

  public JoclTransfers(Fixture fixture) {
    queue = wrap(new cl_command_queue(), fixture.queue.handle());
    device = wrap(new cl_mem(), fixture.device.handle());
    host = Pointer.to(fixture.direct);
  }

  @Override
  public void transfer(IntBuffer direct, boolean reading) {
    move(host, direct.remaining(), reading);
  }

  @Override
  public void transfer(int[] array, boolean reading) {
    move(Pointer.to(array), array.length, reading);
  }

  private void move(Pointer data, long ints, boolean reading) {
    long size = ints * Sizeof.cl_int;
    Peer.check(
        reading
            ? CL.clEnqueueReadBuffer(queue, device, true, 0, size, data, 0, null, null)
            : CL.clEnqueueWriteBuffer(queue, device, true, 0, size, data, 0, null, null));
  }

  /** JOCL has no public way to adopt a handle. */
  public static <T extends NativePointerObject> T wrap(T object, long handle) {
    try {
      Field pointer = NativePointerObject.class.getDeclaredField("nativePointer");
      pointer.setAccessible(true);
      pointer.setLong(object, handle);
      return object;
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("this version of JOCL keeps its handles elsewhere", e);
    }
  }
}
