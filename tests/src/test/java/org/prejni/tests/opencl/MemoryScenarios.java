package org.prejni.tests.opencl;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.prejni.opencl.BufferRegion;
import org.prejni.opencl.DeviceBuffer;
import org.prejni.opencl.ElementType;
import org.prejni.opencl.Event;
import org.prejni.opencl.Image;
import org.prejni.opencl.ImageFormat;
import org.prejni.opencl.ImageShape;
import org.prejni.opencl.Kernel;
import org.prejni.opencl.Mapping;
import org.prejni.opencl.MemoryFlag;
import org.prejni.opencl.OpenClException;
import org.prejni.opencl.Range;
import org.prejni.opencl.Region;
import org.prejni.opencl.Sampler;
import org.prejni.opencl.SvmBuffer;
import org.prejni.opencl.UserEvent;
import org.prejni.opencl.Value;

/** Buffers, images and SVM. */
final class MemoryScenarios extends Scenarios {
  public void everyArrayTypeMakesTheRoundTrip() {
    List<Object> arrays =
        List.of(
            new boolean[] {true, false},
            new byte[] {1, -2},
            new char[] {'a', 60_000},
            new short[] {3, -4},
            new int[] {5, -6},
            new long[] {1L << 40, -8},
            new float[] {0.5f, -1},
            new double[] {1e100, -2});
    for (Object array : arrays) {
      Object back = Array.newInstance(array.getClass().getComponentType(), 2);
      queue.read(context.newBuffer(array), back);
      assertTrue(Objects.deepEquals(array, back), array.getClass().getTypeName());
    }
  }

  public void everyNioBufferMakesTheRoundTrip() {
    List<Supplier<IntBuffer>> kinds =
        List.of(
            () -> IntBuffer.allocate(4),
            () -> IntBuffer.allocate(9).position(5).slice(),
            () -> ByteBuffer.allocate(16).asIntBuffer(),
            () -> ByteBuffer.allocateDirect(16).order(ByteOrder.BIG_ENDIAN).asIntBuffer(),
            () -> ByteBuffer.allocateDirect(16).order(ByteOrder.LITTLE_ENDIAN).asIntBuffer());
    for (Supplier<IntBuffer> kind : kinds) {
      DeviceBuffer buffer = context.newBuffer(new int[3]);
      IntBuffer from = kind.get().put(new int[] {1, 2, 3, 4}).position(2);
      queue.write(buffer, 4, from);
      queue.write(buffer, 0, from.asReadOnlyBuffer().position(3));
      assertArrayEquals(new int[] {4, 3, 4}, ints(buffer));
      IntBuffer to = kind.get().position(1).limit(3);
      queue.read(buffer, 4, to);
      assertEquals(1, to.position());
      assertEquals(IntBuffer.wrap(new int[] {0, 3, 4, 0}), to.clear());
    }
    ByteBuffer heap = ByteBuffer.allocate(4).order(ByteOrder.nativeOrder()).putInt(0, 77);
    assertArrayEquals(new int[] {77}, ints(context.newBuffer(heap)));
  }

  public void largeArraysMakeTheRoundTrip() {
    int[] values = new Random(1).ints(1 << 19).toArray();
    DeviceBuffer buffer = context.newBuffer(values.length * 4L + 8);
    queue.write(buffer, 8, values);
    int[] back = new int[values.length - 1];
    queue.read(buffer, 12, back);
    assertArrayEquals(Arrays.copyOfRange(values, 1, values.length), back);
  }

  public void offsetsReachPastTwoGibibytes() {
    long far = (1L << 31) + 4096;
    assumeTrue(
        !isOclgrind && context.device().maxAllocation() >= far + 8,
        "the device has too little memory");
    DeviceBuffer buffer = context.newBuffer(far + 8);
    queue.write(buffer, far, new int[] {6, 7});
    queue.copy(buffer, far + 4, buffer, 0, 4);
    int[] back = new int[1];
    queue.read(buffer, back);
    assertEquals(7, back[0]);
    refused(
        IllegalArgumentException.class,
        () -> queue.map(buffer, Mapping.Access.READ),
        "a part of the buffer");
  }

  public void badTransfersAreRefusedInJava() {
    DeviceBuffer buffer = context.newBuffer(8);
    Class<IllegalArgumentException> bad = IllegalArgumentException.class;
    refused(
        IndexOutOfBoundsException.class,
        () -> queue.read(buffer, new int[3]),
        "12 bytes",
        "8 bytes");
    refused(IndexOutOfBoundsException.class, () -> queue.write(buffer, -4, new int[1]), "-4");
    refused(IndexOutOfBoundsException.class, () -> queue.write(buffer, Long.MAX_VALUE, new int[1]));
    refused(IndexOutOfBoundsException.class, () -> buffer.subBuffer(4, 8));
    refused(bad, () -> queue.read(buffer, ByteBuffer.allocate(4).asReadOnlyBuffer()), "read-only");
    refused(bad, () -> queue.write(buffer, new Integer[1]), "java.lang.Integer[]");
    refused(bad, () -> queue.fill(buffer, 2, 4, 1f), "divides");
    refused(bad, () -> context.newBuffer(0), "not 0");
    refused(
        bad,
        () -> context.newBuffer(new float[4], Set.of(MemoryFlag.USE_HOST_PTR)),
        "float[]",
        "direct");
    DeviceBuffer hidden = context.newBuffer(8, Set.of(MemoryFlag.HOST_NO_ACCESS));
    refused(
        OpenClException.class, () -> ints(hidden), "clEnqueueReadBuffer", "CL_INVALID_OPERATION");
    queue.read(buffer, new int[0]);
  }

  public void subBuffersCopiesAndFills() {
    int step = context.device().baseAlignment();
    DeviceBuffer whole = context.newBuffer(2L * step);
    queue.fill(whole, Value.ints(1, 2));
    DeviceBuffer part = whole.subBuffer(step, 8);
    queue.fill(part, 9);
    DeviceBuffer copy = context.newBuffer(16);
    queue.copy(whole, step - 4, copy, 0, 16);
    assertArrayEquals(new int[] {2, 9, 9, 1}, ints(copy));
    whole.close();
    assertArrayEquals(new int[] {9, 9}, ints(part));
  }

  public void rectangles() {
    DeviceBuffer grid = context.newBuffer(new int[9]);
    BufferRegion corner = new BufferRegion(grid, Region.of(4, 1, 8, 2), 12);
    queue.write(corner, new int[] {1, 2, 3, 4});
    assertArrayEquals(new int[] {0, 0, 0, 0, 1, 2, 0, 3, 4}, ints(grid));
    DeviceBuffer column = context.newBuffer(8);
    queue.copy(
        new BufferRegion(grid, Region.of(8, 1, 4, 2), 12),
        new BufferRegion(column, Region.of(0, 0, 4, 2), 4));
    assertArrayEquals(new int[] {2, 4}, ints(column));
    int[] back = new int[4];
    queue.read(corner, back);
    assertArrayEquals(new int[] {1, 2, 3, 4}, back);
    refused(IllegalArgumentException.class, () -> queue.read(corner, new int[3]), "16 bytes");
    refused(
        IndexOutOfBoundsException.class, () -> new BufferRegion(grid, Region.of(4, 2, 8, 2), 12));
  }

  public void aMappingEndsWithItsBytes() {
    DeviceBuffer buffer = context.newBuffer(new int[] {1, 2, 3});
    ByteBuffer bytes;
    try (Mapping mapping = queue.map(buffer, 4, 8, Mapping.Access.READ_WRITE)) {
      bytes = mapping.bytes();
      bytes.putInt(4, bytes.getInt(0) + 10);
    }
    assertArrayEquals(new int[] {1, 2, 12}, ints(buffer));
    assertThrows(IndexOutOfBoundsException.class, () -> bytes.get(0));

    ByteBuffer open = queue.map(buffer, Mapping.Access.READ).bytes();
    buffer.close();
    System.gc();
    assertEquals(12, open.getInt(8));
    context.close();
    assertThrows(IndexOutOfBoundsException.class, () -> open.get(0));
  }

  public void aMapNeedNotBlock() {
    DeviceBuffer buffer = context.newBuffer(new int[] {1, 2, 3});
    UserEvent gate = context.newUserEvent();
    queue.after(gate).fill(buffer, 4, 4, 7);
    try (Mapping mapping = queue.mapAsync(buffer, 4, 8, Mapping.Access.READ_WRITE)) {
      assertFalse(mapping.event().future().isDone());
      gate.complete();
      mapping.bytes().putInt(4, mapping.bytes().getInt(0) + 1);
      assertEquals(Event.Status.COMPLETE, mapping.event().status());
    }
    assertArrayEquals(new int[] {1, 7, 8}, ints(buffer));
  }

  public void aMappingMayBeClosedBeforeItsTurnOrFail() {
    DeviceBuffer buffer = context.newBuffer(new int[] {1});
    UserEvent gate = context.newUserEvent();
    queue.after(gate).mapAsync(buffer, Mapping.Access.READ_WRITE).close();
    queue.fill(buffer, 2);
    gate.complete();
    assertArrayEquals(new int[] {2}, ints(buffer));

    UserEvent failing = context.newUserEvent();
    try (Mapping mapping = queue.after(failing).mapAsync(buffer, Mapping.Access.READ)) {
      failing.fail(-5);
      assertThrows(OpenClException.class, mapping::bytes);
    }
    assertArrayEquals(new int[] {2}, ints(buffer));
  }

  public void memoryIsMadeByTypeAndCount() {
    DeviceBuffer doubles = context.newBuffer(ElementType.DOUBLE, 3, MemoryFlag.READ_ONLY);
    assertEquals(List.of(24L, 3L), List.of(doubles.size(), doubles.count()));
    assertEquals(ElementType.DOUBLE, doubles.elementType());
    assertEquals(12, doubles.as(ElementType.HALF).count());
    assertEquals(ElementType.FLOAT, context.newBuffer(new float[2]).elementType());
    assertEquals(40, context.newBuffer(Integer.valueOf(40)).size());
    assertEquals(40, context.newBuffer(Long.valueOf(40)).size());
    Class<IllegalArgumentException> bad = IllegalArgumentException.class;
    assertThrows(bad, () -> context.newBuffer(ElementType.INT, -1));
    // In bytes, this wraps round to 4.
    assertThrows(RuntimeException.class, () -> context.newBuffer(ElementType.INT, (1L << 62) + 1));
    if (context.device().supportsSvm()) {
      SvmBuffer svm = context.newSvmBuffer(ElementType.INT, 2);
      queue.fill(svm, 4);
      assertArrayEquals(new int[] {4, 4}, ints(svm));
    }
  }

  public void imagesAndSamplers() {
    ImageFormat format = new ImageFormat(ImageFormat.Order.RGBA, ImageFormat.Type.FLOAT);
    Image image = context.newImage(format, ImageShape.of(2, 2));
    queue.fill(image, image.shape().all(), Value.floats(1, 2, 3, 4));
    queue.write(image, Region.of(1, 1, 1, 1), new float[] {5, 6, 7, 8});
    Image copy = context.newImage(format, ImageShape.of(2, 1));
    queue.copy(image, Region.of(0, 1, 2, 1), copy, copy.shape().all());
    float[] row = new float[8];
    queue.read(copy, copy.shape().all(), row);
    assertArrayEquals(new float[] {1, 2, 3, 4, 5, 6, 7, 8}, row);

    Kernel sample =
        context
            .build(
                """
                kernel void sample(read_only image2d_t in, sampler_t how, global float4 *out) {
                  *out = read_imagef(in, how, (int2)(9, 9));
                }
                """)
            .kernel("sample");
    float[] pixel = new float[4];
    try (Sampler sampler =
        context.newSampler(false, Sampler.Addressing.CLAMP_TO_EDGE, Sampler.Filter.NEAREST)) {
      refused(
          IllegalArgumentException.class,
          () -> queue.launch(sample, Range.of(1), context.newBuffer(4), sampler, pixel),
          "image2d_t");
      queue.launch(sample, Range.of(1), context.wrapImage(image.handle()), sampler, pixel);
    }
    queue.finish();
    assertArrayEquals(new float[] {5, 6, 7, 8}, pixel);
    refused(IndexOutOfBoundsException.class, () -> queue.read(image, Region.of(1, 1, 2, 1), row));
  }

  public void imagesOfEveryShape() {
    ImageFormat format = new ImageFormat(ImageFormat.Order.RGBA, ImageFormat.Type.UNSIGNED_INT8);
    int[] pixels = IntStream.range(0, 24).toArray();
    for (ImageShape shape :
        List.of(
            ImageShape.of(24),
            ImageShape.of(2, 3, 4),
            ImageShape.array(6, 4),
            ImageShape.array(2, 3, 4))) {
      Image image = context.newImage(format, shape);
      queue.write(image, shape.all(), pixels);
      int[] back = new int[24];
      queue.read(image, shape.all(), back);
      assertArrayEquals(pixels, back, shape.toString());
    }
  }

  public void sharedVirtualMemory() throws InterruptedException {
    if (!context.device().supportsSvm()) {
      String why = context.device().platform().supports(2, 0) ? "unsupported" : "needs OpenCL 2.0";
      refused(OpenClException.class, () -> context.newSvmBuffer(8), why);
      return;
    }
    SvmBuffer svm = context.newSvmBuffer(12);
    queue.fill(svm, 4);
    queue.write(svm, 4, new int[] {5});
    queue.launch(kernel("put"), Range.of(1), svm, 2, 6);
    try (Mapping mapping = queue.map(svm, Mapping.Access.READ)) {
      assertEquals(6, mapping.bytes().getInt(8));
    }
    assertArrayEquals(new int[] {4, 5, 6}, ints(svm));

    AtomicInteger freed = new AtomicInteger();
    queue.free(svm, freed::incrementAndGet).await();
    refused(IllegalStateException.class, () -> ints(svm), "closed");
    UserEvent gate = context.newUserEvent();
    queue.after(gate).free(context.newSvmBuffer(4), freed::incrementAndGet);
    gate.fail(-5);
    eventually(() -> freed.get() >= 2);
    context.close();
    assertEquals(2, freed.get());
  }
}
