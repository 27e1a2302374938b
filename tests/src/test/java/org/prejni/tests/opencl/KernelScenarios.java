package org.prejni.tests.opencl;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.abort;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.stream.IntStream;
import org.prejni.opencl.Arguments;
import org.prejni.opencl.CommandQueue;
import org.prejni.opencl.Context;
import org.prejni.opencl.DeviceBuffer;
import org.prejni.opencl.Event;
import org.prejni.opencl.Kernel;
import org.prejni.opencl.OpenClException;
import org.prejni.opencl.Range;
import org.prejni.opencl.UserEvent;
import org.prejni.opencl.Value;

/** Launches and their arguments. */
final class KernelScenarios extends Scenarios {
  private static final Range ONE = Range.of(1);
  private static final String KINDS =
      """
      typedef struct { int count; float weight; long id; } item;
      kernel void kinds(global float *out, char c, uchar flag, short s, ushort u, int i, long l,
                        float f, float3 v, item it, local int *scratch, global int *nothing) {
        scratch[3] = i;
        out[0] = c; out[1] = flag; out[2] = s; out[3] = u; out[4] = scratch[3]; out[5] = l;
        out[6] = f; out[7] = v.x + 10 * v.y + 100 * v.z; out[8] = it.count * it.weight + it.id;
        out[9] = nothing == 0;
      }
      """;

  public void everyKindOfArgumentArrives() {
    ByteBuffer item =
        ByteBuffer.allocate(16)
            .order(ByteOrder.nativeOrder())
            .putInt(3)
            .putFloat(0.5f)
            .putLong(40)
            .flip();
    float[] out = new float[10];
    queue
        .launch(
            context.build(KINDS).kernel("kinds"),
            ONE,
            out,
            (byte) -2,
            true,
            (short) -300,
            (char) 60_000,
            70_000,
            1L << 40,
            0.25f,
            Value.floats(1, 2, 3),
            Value.struct(item),
            Value.local(16),
            null)
        .await();
    assertArrayEquals(
        new float[] {-2, 1, -300, 60_000, 70_000, 1L << 40, 0.25f, 321, 41.5f, 1}, out);
  }

  public void buffersAndNumbersAloneArrive() {
    assumeTrue(context.device().extensions().contains("cl_khr_fp64"));
    String source =
        """
        #pragma OPENCL EXTENSION cl_khr_fp64 : enable
        kernel void plain(global double *out, int i, long l, float f, double d, global int *in) {
          out[0] = i; out[1] = l; out[2] = f; out[3] = d; out[4] = in == 0 ? -1 : *in;
        }
        """;
    Kernel plain = context.build(source).kernel("plain");
    DeviceBuffer out = context.newBuffer(new double[5]);
    DeviceBuffer in = context.newBuffer(new int[] {9});
    double[] seen = new double[5];
    queue.launch(plain, ONE, out, -3, -1L << 40, -0.25f, 0.1, in);
    queue.read(out, seen);
    assertArrayEquals(new double[] {-3, -1L << 40, -0.25, 0.1, 9}, seen);
    Kernel fixed = plain.withTrailing(0.3, in);
    queue.launch(fixed, ONE, out, 1, 2L, 3f);
    queue.read(out, seen);
    assertArrayEquals(new double[] {1, 2, 3, 0.3, 9}, seen);
    Arguments kept = plain.arguments().set(0, out).set(1, 4).set(2, 5L).set(3, 6f).set(4, 0.7);
    queue.launch(kept.set(5, null), ONE);
    queue.read(out, seen);
    assertArrayEquals(new double[] {4, 5, 6, 0.7, -1}, seen);

    kept.set(5, in);
    in.close();
    refused(IllegalStateException.class, () -> queue.launch(kept, ONE), "argument 5", "closed");
    refused(
        IllegalStateException.class,
        () -> queue.launch(fixed, ONE, out, 1, 2L, 3f),
        "argument 5",
        "closed");
    plain.close();
    refused(IllegalStateException.class, () -> queue.launch(kept, ONE), "kernel is closed");
  }

  public void aRefusedLaunchLetsGoOfItsBuffers() throws InterruptedException {
    Kernel put = kernel("put");
    DeviceBuffer out = context.newBuffer(4);
    AtomicBoolean destroyed = new AtomicBoolean();
    out.onDestroy(() -> destroyed.set(true));
    refused(IllegalArgumentException.class, () -> queue.launch(put, ONE, out, 0, 1L), "argument 2");
    refused(OpenClException.class, () -> queue.launch(put, Range.of(10).local(3), out, 0, 1));
    out.close();
    if (isRusticl) {
      // Its kernels retain their last arguments.
      put.close();
    }
    eventually(destroyed::get);
  }

  /** Without source, the binding cannot know a typedef's size. */
  public void theDriversRefusalNamesTheArgument() {
    String source = "typedef int id; kernel void f(global int *out, id a, id b) { *out = a + b; }";
    Kernel f = context.binaries(context.build(source).binaries()).build().kernel("f");
    DeviceBuffer out = context.newBuffer(4);
    try {
      queue.launch(f, ONE, out, 1, 2L);
      abort("this driver does not check a typedef's size either");
    } catch (OpenClException e) {
      assertEquals(-51, e.code());
      assertTrue(e.getMessage().startsWith("clSetKernelArg for argument 2"), e::getMessage);
    }
  }

  public void arraysAreCopiedInAndBack() {
    Kernel swap = kernel("swap");
    int[] a = {1};
    int[] b = {5};
    queue.launch(swap, ONE, a, b).future().join();
    assertEquals(List.of(5, 2), List.of(a[0], b[0]));
    queue.launch(swap, ONE, a, a);
    queue.finish();
    assertEquals(6, a[0]);
  }

  public void aConstArrayIsNotCopiedBack() {
    float[] x = {3};
    float[] y = {1};
    UserEvent gate = context.newUserEvent();
    Event done = queue.after(gate).launch(kernel("saxpy"), ONE, 2f, x, y);
    x[0] = 100;
    gate.complete();
    done.await();
    assertEquals(List.of(100f, 7f), List.of(x[0], y[0]));
  }

  /** PoCL would abort the process, or overrun its block. */
  public void aKernelsOwnLocalMemoryCounts() {
    int most = (int) context.device().localMemory();
    String source =
        """
        kernel void both(global int *out, local int *given) {
          local int own[WORDS];
          own[out[0]] = 1; given[out[0]] = 2;
          barrier(CLK_LOCAL_MEM_FENCE);
          out[0] = own[out[1]] + given[out[1]];
        }
        """;
    Kernel both = context.build(source, "-D WORDS=" + most / 8).kernel("both");
    int[] out = new int[2];
    refused(
        IllegalArgumentException.class,
        () -> queue.launch(both, ONE, out, Value.local(most / 4 * 3)),
        "local memory");
    queue.launch(both, ONE, out, Value.local(most / 4)).await();
    assertArrayEquals(new int[] {3, 0}, out);
  }

  public void rangesCarryLocalSizeAndOffset() {
    int[] out = new int[4];
    queue.launch(kernel("ids"), Range.of(8, 2).local(4, 1).offset(10, 20), out).await();
    assertArrayEquals(new int[] {8, 2, 4, 3}, out);
    refused(IllegalArgumentException.class, () -> Range.of(4).local(2, 2), "local size");
    refused(IllegalArgumentException.class, () -> Range.of(-1), "global size");
  }

  public void mistakesAreNamed() {
    Kernel saxpy = kernel("saxpy");
    DeviceBuffer x = context.newBuffer(64);
    Class<IllegalArgumentException> bad = IllegalArgumentException.class;
    refused(
        bad,
        () -> queue.launch(saxpy, ONE, 2.0, x, x),
        "argument 0 (float a) of saxpy",
        "Double 2.0",
        "Float");
    refused(bad, () -> queue.launch(saxpy, ONE, 2, x, x), "argument 0", "Integer");
    refused(bad, () -> queue.launch(saxpy, ONE, 2f, 4096L, x), "argument 1 (float* x)", "Long");
    refused(bad, () -> queue.launch(saxpy, ONE, 2f, x, "y"), "argument 2", "java.lang.String");
    refused(bad, () -> queue.launch(saxpy, ONE, 2f, x, new int[1]), "argument 2", "int[]");
    refused(bad, () -> queue.launch(saxpy, ONE, null, x, x), "argument 0", "null");
    refused(bad, () -> queue.launch(saxpy, ONE, 2f, x), "takes 3 arguments, not 2");
    refused(
        OpenClException.class,
        () -> queue.launch(saxpy, Range.of(10).local(3), 2f, x, x),
        "CL_INVALID_WORK_GROUP_SIZE",
        "divide");
    try (Context other = Context.create()) {
      refused(bad, () -> queue.launch(saxpy, ONE, 2f, x, other.newBuffer(4)), "another context");
    }
    Kernel kinds = context.build(KINDS).kernel("kinds");
    refused(bad, () -> kinds.arguments().set(8, Value.floats(1, 2, 3, 4)), "float3 v", "float4");
    Kernel greedy =
        kinds.withTrailing(Value.struct(ByteBuffer.allocate(16)), Value.local(1 << 30), null);
    refused(
        bad,
        () ->
            queue.launch(greedy, ONE, x, false, false, 'a', 'a', 0, 0L, 0f, Value.floats(0, 0, 0)),
        "local memory");
    x.close();
    refused(
        IllegalStateException.class,
        () -> queue.launch(saxpy, ONE, 2f, x, x),
        "argument 1",
        "closed");
  }

  public void trailingArgumentsAreFixed() {
    Kernel put = kernel("put");
    Kernel fixed = put.withTrailing(1, 42);
    put.close();
    int[] out = new int[2];
    queue.launch(fixed, ONE, out).await();
    assertArrayEquals(new int[] {0, 42}, out);
    refused(IllegalArgumentException.class, () -> fixed.withTrailing(1.5), "argument 0");
  }

  public void keptArgumentsChangeBetweenLaunches() {
    DeviceBuffer out = context.newBuffer(new int[3]);
    Arguments arguments = kernel("put").arguments().set(0, out);
    refused(
        IllegalStateException.class, () -> queue.launch(arguments, ONE), "argument 1", "not set");
    refused(IllegalArgumentException.class, () -> arguments.set(1, 1L), "int index");
    for (int i = 0; i < 3; i++) {
      queue.launch(arguments.set(1, i).set(2, 10 * i), ONE);
    }
    assertArrayEquals(new int[] {0, 10, 20}, ints(out));
  }

  public void manyThreadsLaunchOneKernel() {
    Kernel put = kernel("put");
    int each = isPocl ? 5_000 : 100;
    DeviceBuffer out = context.newBuffer(new int[4 * each]);
    together(
        4,
        thread -> {
          try (CommandQueue own = context.newQueue()) {
            for (int i = thread * each; i < (thread + 1) * each; i++) {
              own.launch(put, ONE, out, i, i + 1);
              if (i % 100 == 99) {
                own.finish();
              }
            }
          }
        });
    assertArrayEquals(IntStream.rangeClosed(1, 4 * each).toArray(), ints(out));
  }

  public void argumentsCanBeTraced() {
    List<String> lines = new ArrayList<>();
    Logger logger = Logger.getLogger("org.prejni.opencl");
    Handler handler =
        new Handler() {
          @Override
          public void publish(LogRecord record) {
            lines.add(record.getMessage());
          }

          @Override
          public void flush() {}

          @Override
          public void close() {}
        };
    logger.addHandler(handler);
    logger.setLevel(Level.FINER);
    try {
      queue.launch(kernel("saxpy"), ONE, 2.5f, context.newBuffer(4), new float[1]);
    } finally {
      logger.setLevel(null);
      logger.removeHandler(handler);
    }
    assertEquals(
        List.of("saxpy(a = 2.5, x = DeviceBuffer of 4 bytes, y = float[]) over global [1]"), lines);
  }

  public void kernelsDescribeThemselves() {
    Kernel saxpy = kernel("saxpy");
    assertEquals(
        List.of("saxpy", 3, "x", "float*"),
        List.of(
            saxpy.name(), saxpy.parameterCount(), saxpy.parameterName(1), saxpy.parameterType(1)));
    assertTrue(
        saxpy.maxWorkGroupSize(context.device())
            >= saxpy.preferredWorkGroupMultiple(context.device()));
    int numArgs = 0x1191;
    assertEquals(3, saxpy.info(numArgs).getInt());
  }
}
