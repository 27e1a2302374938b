package org.prejni.opencl;

import java.util.function.Function;
import org.prejni.opencl.internal.driver.Cl;
import org.prejni.opencl.internal.driver.Driver;

/** The kind of an image, and its size in pixels. */
public final class ImageShape {
  private static final int IMAGE_WIDTH = 0x1114;
  private static final int IMAGE_HEIGHT = 0x1115;
  private static final int IMAGE_DEPTH = 0x1116;
  private static final int IMAGE_ARRAY_SIZE = 0x1117;
  private static final int TYPE_2D = 0x10F1;
  private static final int TYPE_3D = 0x10F2;
  private static final int TYPE_2D_ARRAY = 0x10F3;
  private static final int TYPE_1D = 0x10F4;
  private static final int TYPE_1D_ARRAY = 0x10F5;

  /** The type in OpenCL C. */
  final String typeName;

  /** The {@code cl_mem_object_type}. */
  final int type;

  private final Region all;

  private ImageShape(int type, String typeName, long x, long y, long z) {
    this.type = type;
    this.typeName = typeName;
    this.all = new Region(0, 0, 0, x, y, z);
  }

  public static ImageShape of(long width) {
    return new ImageShape(TYPE_1D, "image1d_t", width, 1, 1);
  }

  public static ImageShape of(long width, long height) {
    return new ImageShape(TYPE_2D, "image2d_t", width, height, 1);
  }

  public static ImageShape of(long width, long height, long depth) {
    return new ImageShape(TYPE_3D, "image3d_t", width, height, depth);
  }

  public static ImageShape array(long width, long layers) {
    return new ImageShape(TYPE_1D_ARRAY, "image1d_array_t", width, layers, 1);
  }

  public static ImageShape array(long width, long height, long layers) {
    return new ImageShape(TYPE_2D_ARRAY, "image2d_array_t", width, height, layers);
  }

  /** Returns the whole image. An array's layers are its last axis. */
  public Region all() {
    return all;
  }

  @Override
  public String toString() {
    return typeName + " of " + all.width() + " x " + all.height() + " x " + all.depth();
  }

  boolean is1dArray() {
    return type == TYPE_1D_ARRAY;
  }

  /** Returns a {@code cl_image_desc}. */
  long[] words() {
    long height = type == TYPE_1D || type == TYPE_1D_ARRAY ? 0 : all.height();
    long depth = type == TYPE_3D ? all.depth() : 0;
    long layers = type == TYPE_1D_ARRAY ? all.height() : type == TYPE_2D_ARRAY ? all.depth() : 0;
    return new long[] {type, all.width(), height, depth, layers, 0, 0, 0, 0};
  }

  static ImageShape query(Driver driver, long image, long type) {
    Function<Integer, Long> get = name -> driver.number(Cl.clGetImageInfo, image, name);
    return switch ((int) type) {
      case TYPE_1D -> of(get.apply(IMAGE_WIDTH));
      case TYPE_2D -> of(get.apply(IMAGE_WIDTH), get.apply(IMAGE_HEIGHT));
      case TYPE_3D -> of(get.apply(IMAGE_WIDTH), get.apply(IMAGE_HEIGHT), get.apply(IMAGE_DEPTH));
      case TYPE_1D_ARRAY -> array(get.apply(IMAGE_WIDTH), get.apply(IMAGE_ARRAY_SIZE));
      case TYPE_2D_ARRAY ->
          array(get.apply(IMAGE_WIDTH), get.apply(IMAGE_HEIGHT), get.apply(IMAGE_ARRAY_SIZE));
      default ->
          throw new IllegalArgumentException("the cl_mem is not an image with memory of its own");
    };
  }
}
