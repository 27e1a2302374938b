package org.prejni.opencl;

import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import org.prejni.opencl.internal.driver.Cl;
import org.prejni.opencl.internal.driver.Driver;

/** The channels of a pixel, and how each is stored. */
public record ImageFormat(Order order, Type type) {
  private static final int IMAGE_FORMAT = 0x1110;

  /** A {@code cl_channel_order}. */
  public enum Order {
    R(0x10B0, 1),
    A(0x10B1, 1),
    RG(0x10B2, 2),
    RA(0x10B3, 2),
    RGBA(0x10B5, 4),
    BGRA(0x10B6, 4),
    ARGB(0x10B7, 4),
    INTENSITY(0x10B8, 1),
    LUMINANCE(0x10B9, 1),
    DEPTH(0x10BD, 1),
    SRGBA(0x10C1, 4),
    SBGRA(0x10C2, 4),
    ABGR(0x10C3, 4);

    private final int value;
    private final int channels;

    Order(int value, int channels) {
      this.value = value;
      this.channels = channels;
    }
  }

  /** A {@code cl_channel_type}. */
  public enum Type {
    SNORM_INT8(0x10D0, 1),
    SNORM_INT16(0x10D1, 2),
    UNORM_INT8(0x10D2, 1),
    UNORM_INT16(0x10D3, 2),
    SIGNED_INT8(0x10D7, 1),
    SIGNED_INT16(0x10D8, 2),
    SIGNED_INT32(0x10D9, 4),
    UNSIGNED_INT8(0x10DA, 1),
    UNSIGNED_INT16(0x10DB, 2),
    UNSIGNED_INT32(0x10DC, 4),
    HALF_FLOAT(0x10DD, 2),
    FLOAT(0x10DE, 4);

    private final int value;
    private final int size;

    Type(int value, int size) {
      this.value = value;
      this.size = size;
    }

    boolean isInteger() {
      return value >= SIGNED_INT8.value && value <= UNSIGNED_INT32.value;
    }
  }

  public ImageFormat {
    Objects.requireNonNull(order, "order");
    Objects.requireNonNull(type, "type");
  }

  /** Returns the bytes in a pixel. */
  public int pixelSize() {
    return order.channels * type.size;
  }

  /** Returns a {@code cl_image_format}. */
  long[] words() {
    return new long[] {(long) type.value << Integer.SIZE | order.value};
  }

  /** Reads a {@code cl_image_format}. Packed formats and those of extensions give none. */
  static Optional<ImageFormat> of(long word) {
    return Arrays.stream(Order.values())
        .flatMap(order -> Arrays.stream(Type.values()).map(type -> new ImageFormat(order, type)))
        .filter(format -> format.words()[0] == word)
        .findFirst();
  }

  static ImageFormat query(Driver driver, long image) {
    long word = driver.number(Cl.clGetImageInfo, image, IMAGE_FORMAT);
    return of(word)
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "ImageFormat cannot express the format 0x" + Long.toHexString(word)));
  }
}
