package org.prejni.tests.opencl;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.List;
import java.util.stream.IntStream;
import org.prejni.opencl.DeviceBuffer;
import org.prejni.opencl.Image;
import org.prejni.opencl.ImageFormat;
import org.prejni.opencl.ImageShape;
import org.prejni.opencl.Mapping;
import org.prejni.opencl.MemoryFlag;
import org.prejni.opencl.Region;
import org.prejni.opencl.UserEvent;

/** Images: their formats, first content, copies to and from buffers, and mappings. */
final class ImageScenarios extends Scenarios {
  /** A pixel is one int. */
  private static final ImageFormat RGBA =
      new ImageFormat(ImageFormat.Order.RGBA, ImageFormat.Type.UNSIGNED_INT8);

  private Image counting(ImageShape shape) {
    Region all = shape.all();
    int count = (int) (all.width() * all.height() * all.depth());
    return context.newImage(IntStream.range(0, count).toArray(), RGBA, shape);
  }

  private int[] pixels(Image image, Region region) {
    int[] pixels = new int[(int) (region.width() * region.height() * region.depth())];
    queue.read(image, region, pixels);
    return pixels;
  }

  public void everyListedFormatMakesAnImage() {
    ImageShape shape = ImageShape.of(2, 2);
    Collection<ImageFormat> formats = context.imageFormats(shape, MemoryFlag.READ_ONLY);
    assertTrue(formats.contains(RGBA), formats::toString);
    for (ImageFormat format : formats) {
      try (Image image = context.newImage(format, shape, MemoryFlag.READ_ONLY)) {
        assertEquals(format, context.wrapImage(image.handle()).format());
      }
    }
  }

  public void anImageStartsWithItsHostData() {
    for (ImageShape shape :
        List.of(
            ImageShape.of(24),
            ImageShape.of(6, 4),
            ImageShape.of(2, 3, 4),
            ImageShape.array(6, 4),
            ImageShape.array(2, 3, 4))) {
      assertArrayEquals(
          IntStream.range(0, 24).toArray(), pixels(counting(shape), shape.all()), shape.toString());
    }
    refused(
        IllegalArgumentException.class,
        () -> context.newImage(new int[3], RGBA, ImageShape.of(2, 2)),
        "16",
        "12");
  }

  public void pixelsAreCopiedToAndFromBuffers() {
    Image image = counting(ImageShape.of(3, 3));
    DeviceBuffer buffer = context.newBuffer(new int[] {-1, -1, -1, -1, -1});
    Region corner = Region.of(1, 1, 2, 2);
    queue.copy(image, corner, buffer, 4);
    assertArrayEquals(new int[] {-1, 4, 5, 7, 8}, ints(buffer));
    queue.copy(buffer, 8, image, Region.of(0, 0, 1, 3));
    assertArrayEquals(new int[] {5, 1, 2, 7, 4, 5, 8, 7, 8}, pixels(image, image.shape().all()));

    Class<IndexOutOfBoundsException> outside = IndexOutOfBoundsException.class;
    assertThrows(outside, () -> queue.copy(image, corner, buffer, 8));
    assertThrows(outside, () -> queue.copy(buffer, 8, image, corner));
    assertThrows(outside, () -> queue.copy(buffer, 0, image, Region.of(2, 2, 2, 1)));
  }

  public void aMappingOfPixelsHasPitches() {
    Image image = counting(ImageShape.of(4, 3, 3));
    try (Mapping box = queue.map(image, new Region(1, 1, 1, 2, 2, 2), Mapping.Access.READ_WRITE)) {
      ByteBuffer bytes = box.bytes();
      int last = (int) (box.slicePitch() + box.rowPitch() + Integer.BYTES);
      assertEquals(List.of(17, 34), List.of(bytes.getInt(0), bytes.getInt(last)));
      assertEquals(last + Integer.BYTES, bytes.limit());
      bytes.putInt(last, -1);
    }
    assertArrayEquals(new int[] {33, -1, 35}, pixels(image, new Region(1, 2, 2, 3, 1, 1)));
    assertThrows(
        IndexOutOfBoundsException.class,
        () -> queue.map(image, Region.of(3, 0, 2, 1), Mapping.Access.READ));
  }

  /** To OpenCL its layers are slices, though a region counts them as rows. */
  public void aMappingOfAnArrayOfLinesReachesItsLastLayer() {
    Image image = counting(ImageShape.array(5, 3));
    try (Mapping layers = queue.map(image, Region.of(1, 1, 2, 2), Mapping.Access.READ)) {
      assertEquals(12, layers.bytes().getInt((int) layers.slicePitch() + Integer.BYTES));
    }
  }

  public void pixelsAreMappedWithoutBlocking() {
    Image image = counting(ImageShape.of(3, 2));
    UserEvent gate = context.newUserEvent();
    try (Mapping rows =
        queue.after(gate).mapAsync(image, image.shape().all(), Mapping.Access.READ)) {
      gate.complete();
      assertEquals(4, rows.bytes().getInt((int) rows.rowPitch() + Integer.BYTES));
    }
  }
}
