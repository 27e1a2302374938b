package org.prejni.benchmarks;

import java.util.Arrays;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.prejni.benchmarks.harness.Compare;
import org.prejni.opencl.Arguments;
import org.prejni.opencl.CommandQueue;
import org.prejni.opencl.Context;
import org.prejni.opencl.DeviceBuffer;
import org.prejni.opencl.Kernel;
import org.prejni.opencl.Range;

/** The binding beside the same calls from C, on the preferred device. */
public class OpenClBenchmark {
  private static final int BATCH = 1000;
  private static final int TRANSFER_BYTES = 64 << 20;
  private static final Range ONE = Range.of(1);

  /** At most 1.15 times as long. */
  private static final double LAUNCH_TARGET = 0.87;

  static {
    System.loadLibrary("bench_opencl");
  }

  /** A kernel of eight arguments that counts its runs. */
  @State(Scope.Thread)
  public static class Launches {
    private static final String SOURCE =
        """
        kernel void tally(global long *out, global const int *x, global const int *y,
                          int i, int j, float a, float b, long one) {
          *out += one + x[j] * i + y[j] * (long)(a - b);
        }
        """;

    private Context context;
    private CommandQueue queue;
    private Kernel kernel;
    private DeviceBuffer out;
    private DeviceBuffer in;
    private Arguments arguments;
    private long launched;

    @Setup
    public void open() {
      context = Context.create();
      queue = context.newQueue();
      kernel = context.build(SOURCE).kernel("tally");
      out = context.newBuffer(new long[1]);
      in = context.newBuffer(new int[1]);
      arguments = kernel.withTrailing(0, 2f, 2f, 1L).arguments().set(0, out).set(1, in).set(2, in);
      // Drivers finish compiling at the first launch.
      queue.launch(arguments.set(3, 0), ONE).await();
      launched = 1;
    }

    @TearDown
    public void check() {
      long[] runs = new long[1];
      queue.read(out, runs);
      context.close();
      Work.check(launched, runs[0]);
    }
  }

  /** 64 MiB on each side. */
  @State(Scope.Thread)
  public static class Transfers {
    private final float[] host = new float[TRANSFER_BYTES / Float.BYTES];
    private Context context;
    private CommandQueue queue;
    private DeviceBuffer buffer;
    private int written;

    @Setup
    public void open() {
      Arrays.fill(host, 1);
      context = Context.create();
      queue = context.newQueue();
      buffer = context.newBuffer(host);
    }

    @TearDown
    public void close() {
      queue.read(buffer, host);
      context.close();
      if (written != 0) {
        Work.check(written, (long) host[0]);
      }
    }
  }

  @Benchmark
  @OperationsPerInvocation(BATCH)
  @Compare(with = "launchInC", must = LAUNCH_TARGET)
  public void launch(Launches s) {
    for (int i = 0; i < BATCH; i++) {
      s.queue.launch(s.kernel, ONE, s.out, s.in, s.in, i, 0, 2f, 2f, 1L);
    }
    s.queue.finish();
    s.launched += BATCH;
  }

  @Benchmark
  @OperationsPerInvocation(BATCH)
  @Compare(with = "launchInC", must = LAUNCH_TARGET)
  public void launchWithoutBoxing(Launches s) {
    for (int i = 0; i < BATCH; i++) {
      s.queue.launch(s.arguments.set(3, i), ONE);
    }
    s.queue.finish();
    s.launched += BATCH;
  }

  @Benchmark
  @OperationsPerInvocation(BATCH)
  public void launchInC(Launches s) {
    Work.check(
        0, launchFromC(s.queue.handle(), s.kernel.handle(), s.out.handle(), s.in.handle(), BATCH));
    s.launched += BATCH;
  }

  @Benchmark
  @Compare(with = "writeInC", must = 0.9)
  public void write(Transfers s) {
    s.written = s.written % 1000 + 1;
    s.host[0] = s.written;
    s.queue.write(s.buffer, s.host);
  }

  @Benchmark
  public void writeInC(Transfers s) {
    Work.check(0, transferFromC(s.queue.handle(), s.buffer.handle(), TRANSFER_BYTES, false));
  }

  @Benchmark
  @Compare(with = "readInC", must = 0.9)
  public void read(Transfers s) {
    s.host[s.host.length - 1] = 0;
    s.queue.read(s.buffer, s.host);
    Work.check(1, (long) s.host[s.host.length - 1]);
  }

  @Benchmark
  public void readInC(Transfers s) {
    Work.check(0, transferFromC(s.queue.handle(), s.buffer.handle(), TRANSFER_BYTES, true));
  }

  private static native int launchFromC(long queue, long kernel, long out, long in, int launches);

  private static native int transferFromC(long queue, long buffer, int size, boolean reading);
}
