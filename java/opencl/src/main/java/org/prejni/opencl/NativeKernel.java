package org.prejni.opencl;

import java.nio.ByteBuffer;
import java.util.List;

/** Java code that runs as a command of a queue, on the driver's thread. It must not block. */
@FunctionalInterface
public interface NativeKernel {
  /**
   * Runs the command. What it throws fails the command's event.
   *
   * @param buffers the memory of the command's buffers, in native byte order. On return their
   *     limits become 0; views of them stay safe to use, but what they hold is then undefined.
   */
  void run(List<ByteBuffer> buffers) throws Exception;
}
