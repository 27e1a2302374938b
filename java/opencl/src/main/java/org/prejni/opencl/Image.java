package org.prejni.opencl;

import org.prejni.opencl.internal.driver.Handle;

/** A {@code cl_mem} image. */
public final class Image extends Resource {
  private final ImageFormat format;
  private final ImageShape shape;

  Image(Context context, Handle handle, ImageFormat format, ImageShape shape) {
    super(context, handle);
    this.format = format;
    this.shape = shape;
  }

  public ImageFormat format() {
    return format;
  }

  public ImageShape shape() {
    return shape;
  }

  /** Adds a queued callback for when the driver frees the memory. The last added runs first. */
  public void onDestroy(Runnable callback) {
    onDestroy(Dispatch.QUEUED, callback);
  }

  public void onDestroy(Dispatch dispatch, Runnable callback) {
    onMemoryDestroyed(dispatch, callback);
  }

  @Override
  public String toString() {
    return shape.toString();
  }

  /** Returns the bytes of a region, which must fit. */
  long check(Region region) {
    Region all = shape.all();
    if (region.width() > all.width() - region.x()
        || region.height() > all.height() - region.y()
        || region.depth() > all.depth() - region.z()) {
      throw new IndexOutOfBoundsException(region + " does not fit an " + shape);
    }
    return region.volume() * format.pixelSize();
  }
}
