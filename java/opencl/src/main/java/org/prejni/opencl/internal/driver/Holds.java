package org.prejni.opencl.internal.driver;

import java.util.ArrayList;
import java.util.List;

/** What one call or command needs to stay valid, given up together. For one thread at a time. */
public final class Holds implements AutoCloseable {
  private final List<Handle> handles = new ArrayList<>();

  public long add(Handle handle) {
    long raw = handle.acquire();
    handles.add(handle);
    return raw;
  }

  /** Returns a native copy of the bytes, which lasts as long as the rest. */
  public long copy(byte[] bytes) {
    long address = allocate(bytes.length);
    Native.copy(bytes, 0, address, bytes.length, false);
    return address;
  }

  public long allocate(long size) {
    Handle memory = Handle.of("memory", Native.allocate(size), Native::free);
    long address = add(memory);
    memory.close();
    return address;
  }

  @Override
  public void close() {
    handles.forEach(Handle::release);
    handles.clear();
  }
}
