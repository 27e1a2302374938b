package org.prejni.opencl;

/** Some of a device's compute units. A context that uses it goes on working after it is closed. */
public final class SubDevice extends Device implements AutoCloseable {
  SubDevice(Platform platform, long raw) {
    super(platform, owned(platform, raw));
    Resource.CLEANER.register(this, handle::close);
  }

  @Override
  public void close() {
    handle.close();
  }
}
