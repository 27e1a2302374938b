package org.prejni.benchmarks.opencl;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.List;
import org.prejni.opencl.CommandQueue;
import org.prejni.opencl.Context;
import org.prejni.opencl.DeviceBuffer;
import org.prejni.opencl.Kernel;
import org.prejni.opencl.Platform;

/**
 * The OpenCL objects that a {@link Peer} works on. prejni's binding starts the driver and makes
 * them for every peer, so all have the same protection from PoCL's signal handlers.
 */
public final class Fixture implements AutoCloseable {
  private static final String SOURCE =
      """
      kernel void tally(global long *out, global const int *x, global const int *y,
                        int i, int j, float a, float b, long l) {
        *out += *x * i + *y * j + (long)(a + b) + l;
      }
      """;

  public final Context context;
  public final CommandQueue queue;

  /** The kernel's first argument is one of these; they start at 0. */
  public final List<DeviceBuffer> outs;

  /** Its next two, in either order; they hold 1 and 2. */
  public final List<DeviceBuffer> ins;

  /** The two ends of a transfer. */
  public final DeviceBuffer device;

  public final IntBuffer direct;

  private Kernel kernel;

  public Fixture(int transferBytes) {
    context = newContext();
    queue = context.newQueue();
    outs = List.of(context.newBuffer(new long[1]), context.newBuffer(new long[1]));
    ins = List.of(context.newBuffer(new int[] {1}), context.newBuffer(new int[] {2}));
    direct = ByteBuffer.allocateDirect(transferBytes).order(ByteOrder.nativeOrder()).asIntBuffer();
    device = context.newBuffer(direct);
  }

  /** On the device that {@code PREJNI_OPENCL_DEVICE} names, or else on PoCL. */
  public static Context newContext() {
    if (System.getenv("PREJNI_OPENCL_DEVICE") != null) {
      return Context.create();
    }
    Platform pocl =
        Platform.all().stream()
            .filter(platform -> platform.name().equals("Portable Computing Language"))
            .findFirst()
            .orElseThrow(() -> new IllegalStateException("this benchmark needs PoCL"));
    return Context.create(pocl.devices().get(0));
  }

  /** Built at first use, since most forks need no compiler. */
  public Kernel kernel() {
    if (kernel == null) {
      kernel = context.build(SOURCE).kernel("tally");
    }
    return kernel;
  }

  /** Keeps what is enqueued from now on from running, until the returned action is run. */
  public Runnable hold() {
    long gate = CPeer.hold(context.handle(), queue.handle());
    return () -> Peer.check(CPeer.open(gate));
  }

  /** Waits until the driver is idle, unseen by any binding. */
  public void drain() {
    Peer.check(CPeer.finish(queue.handle()));
  }

  @Override
  public void close() {
    context.close();
  }
}
