package org.prejni.opencl.internal.driver;

import java.util.Arrays;

/** What one call or command needs to stay valid, given up together. For one thread at a time. */
public final class Holds implements AutoCloseable {
  private Handle[] handles = new Handle[6];
  private int size;

  /** Returns the raw handle, or throws if it is closed. */
  public long add(Handle handle) {
    makeRoom();
    long raw = handle.acquire();
    handles[size++] = handle;
    return raw;
  }

  /** Returns false if it is closed. */
  public boolean tryAdd(Handle handle) {
    makeRoom();
    boolean isOpen = handle.tryAcquire();
    if (isOpen) {
      handles[size++] = handle;
    }
    return isOpen;
  }

  /** Adds one that may be closed, but that the caller holds already. */
  public void addAgain(Handle handle) {
    makeRoom();
    handle.acquireAgain();
    handles[size++] = handle;
  }

  public int size() {
    return size;
  }

  public Handle get(int index) {
    return handles[index];
  }

  /** Returns a native copy of the bytes, which lasts as long as the rest. */
  public long copy(byte[] bytes) {
    long address = allocate(bytes.length);
    Native.view(address, bytes.length).put(bytes);
    return address;
  }

  public long allocate(long bytes) {
    Handle memory = Handle.allocate(bytes, 0, () -> {});
    try {
      return add(memory);
    } finally {
      memory.close();
    }
  }

  @Override
  public void close() {
    while (size > 0) {
      handles[--size].release();
    }
  }

  private void makeRoom() {
    if (size == handles.length) {
      handles = Arrays.copyOf(handles, 2 * size);
    }
  }
}
