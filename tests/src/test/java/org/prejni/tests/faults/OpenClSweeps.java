package org.prejni.tests.faults;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.prejni.opencl.BufferRegion;
import org.prejni.opencl.CommandQueue;
import org.prejni.opencl.Context;
import org.prejni.opencl.Device;
import org.prejni.opencl.DeviceBuffer;
import org.prejni.opencl.Event;
import org.prejni.opencl.Image;
import org.prejni.opencl.ImageFormat;
import org.prejni.opencl.ImageShape;
import org.prejni.opencl.Kernel;
import org.prejni.opencl.Mapping;
import org.prejni.opencl.Program;
import org.prejni.opencl.QueueOption;
import org.prejni.opencl.Range;
import org.prejni.opencl.Region;
import org.prejni.opencl.Sampler;
import org.prejni.opencl.SubDevice;
import org.prejni.opencl.SvmBuffer;
import org.prejni.opencl.UserEvent;
import org.prejni.opencl.Value;
import org.prejni.tests.faults.Faults.Keeps;
import org.prejni.tests.support.SpirV;

/** The OpenCL binding, on a real driver behind {@code tests/faults/opencl.c}. */
final class OpenClSweeps {
  private static final String SOURCE =
      "kernel void add(global int *to, int n) { to[get_global_id(0)] += n; }";

  private OpenClSweeps() {}

  private interface Work {
    void run(Context context, CommandQueue queue) throws Exception;
  }

  public static void main(String[] arguments) {
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, thrown) -> {
          if (!(thrown instanceof OutOfMemoryError)) {
            Faults.complain("uncaught " + thrown);
          }
        });
    Device device = Device.preferred();
    try (Context outer = Context.create(device);
        Program program = outer.build(SOURCE);
        Program part = outer.source(SOURCE).compile();
        Kernel add = program.kernel("add")) {
      long raw = outer.handle();
      Faults.sweep("context", Keeps.NOTHING_SOON, OpenClSweeps::createContext);
      sweep(raw, "transfers", OpenClSweeps::transfer);
      sweep(raw, "large transfers", OpenClSweeps::transferMuch);
      sweep(raw, "mappings", OpenClSweeps::map);
      sweep(raw, "images", OpenClSweeps::useImages);
      sweep(raw, "pixels and buffers", OpenClSweeps::movePixels);
      sweep(raw, "held commands", OpenClSweeps::holdCommands);
      sweep(raw, "SVM", OpenClSweeps::useSvm);
      sweep(raw, "mapped SVM", OpenClSweeps::mapSvm);
      sweep(raw, "events", OpenClSweeps::chainEvents);
      sweep(raw, "native kernel", OpenClSweeps::launchNative);
      sweep(raw, "launch", (context, queue) -> launch(context.wrapKernel(add.handle()), queue));
      sweep(
          raw,
          "plain launch",
          (context, queue) -> launchPlain(context.wrapKernel(add.handle()), queue));
      if (device.computeUnits() > 1) {
        Faults.sweep("sub-devices", Keeps.NOTHING_SOON, () -> split(device));
      }
      Map<Device, byte[]> binaries = program.binaries();
      sweep(
          raw,
          "link",
          (context, queue) -> context.link(context.wrapProgram(part.handle())).build());
      sweep(raw, "source", (context, queue) -> context.build(SOURCE + " ".repeat(2000)));
      sweep(raw, "programs", (context, queue) -> build(context, binaries));
    }
  }

  /** Each attempt has a context of its own to close, which must release all that it made. */
  private static void sweep(long raw, String name, Work work) {
    Faults.sweep(
        name,
        Keeps.NOTHING_SOON,
        () -> {
          Faults.pause(true);
          try (Context context = Context.fromHandle(raw)) {
            CommandQueue queue = context.newQueue(QueueOption.PROFILING);
            Faults.pause(false);
            work.run(context, queue);
          }
        });
  }

  /** Loads the binding, with one fault for the whole process. */
  static final class Start {
    private Start() {}

    public static void main(String[] arguments) {
      System.out.println(Device.all().size() + " device, done");
    }
  }

  /** For a driver that takes SPIR-V. */
  static final class Intermediate {
    private Intermediate() {}

    public static void main(String[] arguments) {
      try (Context outer = Context.create()) {
        sweep(
            outer.handle(),
            "SPIR-V",
            (context, queue) -> {
              Program program = context.il(SpirV.module()).build();
              assertEquals(1, program.kernel("call").parameterCount());
            });
      }
    }
  }

  private static void split(Device device) {
    List<SubDevice> parts = device.partitionByCounts(1, 1);
    try (Context context = Context.create(parts.get(0))) {
      assertEquals(1, context.device().computeUnits());
    } finally {
      parts.forEach(SubDevice::close);
    }
  }

  private static void createContext() {
    try (Context context = Context.builder().onError(error -> {}).create()) {
      context.onDestroy(() -> {});
      assertFalse(context.newQueue().device().name().isEmpty());
      Context.fromHandle(context.handle()).close();
      context.wrapQueue(context.newQueue().handle()).finish();
    }
  }

  private static void transfer(Context context, CommandQueue queue) {
    DeviceBuffer from = context.newBuffer(new int[] {1, 2, 3, 4});
    DeviceBuffer to = context.wrapBuffer(context.newBuffer(16).handle());
    to.onDestroy(() -> {});
    queue.fill(to, 9);
    queue.copy(from.subBuffer(0, 8), 0, to, 0, 8);
    queue.writeAsync(new BufferRegion(to, Region.of(0, 1, 4, 1), 8), new int[] {7});
    int[] back = new int[4];
    queue.readAsync(to, back).await();
    assertArrayEquals(new int[] {1, 2, 7, 9}, back);
    ByteBuffer direct = ByteBuffer.allocateDirect(16);
    queue.read(from, direct);
    queue.write(to, direct);
    queue.read(to, back);
    assertArrayEquals(new int[] {1, 2, 3, 4}, back);
  }

  private static void transferMuch(Context context, CommandQueue queue) {
    int[] values = new int[1 << 18];
    Arrays.fill(values, 5);
    DeviceBuffer buffer = context.newBuffer(4L * values.length);
    queue.write(buffer, values);
    int[] back = new int[values.length];
    queue.read(buffer, back);
    assertArrayEquals(values, back);
  }

  private static void map(Context context, CommandQueue queue) {
    DeviceBuffer buffer = context.newBuffer(new int[] {1, 2});
    try (Mapping mapping = queue.map(buffer, Mapping.Access.READ_WRITE)) {
      mapping.bytes().putInt(0, mapping.bytes().getInt(4) + 1);
    }
    assertEquals(3, queue.map(buffer, Mapping.Access.READ).bytes().getInt(0));
  }

  private static void useImages(Context context, CommandQueue queue) {
    ImageFormat format = new ImageFormat(ImageFormat.Order.RGBA, ImageFormat.Type.FLOAT);
    Image image = context.newImage(format, ImageShape.of(2, 1));
    queue.fill(image, image.shape().all(), Value.floats(1, 2, 3, 4));
    queue.write(image, Region.of(1, 0, 1, 1), new float[] {5, 6, 7, 8});
    Image copy = context.wrapImage(context.newImage(format, image.shape()).handle());
    queue.copy(image, image.shape().all(), copy, copy.shape().all());
    float[] row = new float[8];
    queue.read(copy, copy.shape().all(), row);
    assertArrayEquals(new float[] {1, 2, 3, 4, 5, 6, 7, 8}, row);
    context.wrapSampler(
        context.newSampler(false, Sampler.Addressing.CLAMP, Sampler.Filter.NEAREST).handle());
  }

  private static void movePixels(Context context, CommandQueue queue) {
    ImageShape shape = ImageShape.of(2, 1);
    ImageFormat format = new ImageFormat(ImageFormat.Order.RGBA, ImageFormat.Type.UNSIGNED_INT8);
    assertTrue(context.imageFormats(shape).contains(format));
    Image image = context.newImage(new int[] {1, 2}, format, shape);
    DeviceBuffer buffer = context.newBuffer(8);
    queue.copy(image, shape.all(), buffer, 0);
    queue.copy(buffer, 4, image, Region.of(0, 0, 1, 1));
    try (Mapping pixels = queue.mapAsync(image, shape.all(), Mapping.Access.READ)) {
      assertEquals(2, pixels.bytes().getInt(0));
    }
  }

  /** These reach the driver after their calls have returned, and hold a place for others. */
  private static void holdCommands(Context context, CommandQueue queue) {
    DeviceBuffer from = context.newBuffer(new int[] {1});
    DeviceBuffer to = context.newBuffer(4);
    assertNotEquals(0, queue.handle());
    UserEvent gate = context.newUserEvent();
    int[] between = new int[1];
    int[] back = new int[1];
    Event read = queue.after(gate).readAsync(from, between);
    Event write = context.newQueue().after(read).writeAsync(to, between);
    Event last = queue.after(write).readAsync(to, back);
    gate.complete();
    last.await();
    assertEquals(1, back[0]);
  }

  private static void useSvm(Context context, CommandQueue queue) {
    SvmBuffer svm = context.newSvmBuffer(8);
    queue.fill(svm, 4);
    queue.write(svm, 4, new int[] {5});
    int[] back = new int[2];
    queue.read(svm, back);
    assertArrayEquals(new int[] {4, 5}, back);
    queue.free(svm, () -> {}).await();
  }

  /** A view keeps its SVM until it has been collected. */
  private static void mapSvm(Context context, CommandQueue queue) {
    try {
      assertEquals(4, firstInt(queue, context.newSvmBuffer(4)));
    } finally {
      context.close();
      System.gc();
    }
  }

  private static int firstInt(CommandQueue queue, SvmBuffer svm) {
    queue.fill(svm, 4);
    try (Mapping mapping = queue.map(svm, Mapping.Access.READ)) {
      return mapping.bytes().getInt(0);
    }
  }

  private static void chainEvents(Context context, CommandQueue queue) throws Exception {
    UserEvent gate = context.newUserEvent();
    Event last = queue.barrier(queue.marker(gate));
    AtomicInteger calls = new AtomicInteger();
    CompletableFuture<Event> called = new CompletableFuture<>();
    last.onSubmitted(event -> {});
    last.onComplete(
        event -> {
          if (calls.incrementAndGet() > 1) {
            Faults.complain("a callback ran twice");
          }
          called.complete(event);
        });
    gate.complete();
    called.get(1, TimeUnit.MINUTES);
    last.future().get(1, TimeUnit.MINUTES);
    assertFalse(last.profile().running().isNegative());
  }

  private static void launchNative(Context context, CommandQueue queue) {
    DeviceBuffer buffer = context.newBuffer(new int[] {1});
    queue.launchNative(views -> views.get(0).putInt(0, 2), buffer).await();
    int[] back = new int[1];
    queue.read(buffer, back);
    assertEquals(2, back[0]);
  }

  private static void launch(Kernel add, CommandQueue queue) {
    int[] values = {1, 2};
    UserEvent gate = queue.context().newUserEvent();
    // More events than the native half has room for on its stack.
    Event[] waits = new Event[200];
    Arrays.fill(waits, gate);
    Event done = queue.after(waits).launch(add, Range.of(2), values, 10);
    gate.complete();
    done.await();
    assertArrayEquals(new int[] {11, 12}, values);
  }

  private static void launchPlain(Kernel add, CommandQueue queue) {
    int[] values = {1, 2};
    DeviceBuffer buffer = queue.context().newBuffer(values);
    queue.launch(add, Range.of(2), buffer, 10);
    queue.launch(add.arguments().set(0, buffer).set(1, 100), Range.of(2));
    queue.read(buffer, values);
    assertArrayEquals(new int[] {111, 112}, values);
  }

  private static void build(Context context, Map<Device, byte[]> binaries) throws Exception {
    Program program = context.binaries(binaries).buildAsync().get(1, TimeUnit.MINUTES);
    assertEquals(2, context.wrapProgram(program.handle()).kernel("add").parameterCount());
    assertTrue(context.binaries(binaries).build().kernelNames().contains("add"));
  }
}
