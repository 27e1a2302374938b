package org.prejni.opencl.internal.memory;

import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;
import org.prejni.opencl.internal.driver.Handle;
import org.prejni.opencl.internal.driver.Native;

/**
 * Shows a program memory that a driver has lent. A {@code ByteBuffer}'s views cannot be taken back,
 * so it shows only memory that stays valid until they are all collected: the {@link Backing}, or
 * else a copy.
 */
public final class HostView {
  private final long address;
  private final long size;
  private final @Nullable Backing backing;
  private @Nullable Handle copy;
  private @Nullable WeakReference<ByteBuffer> shown;

  /** The caller holds the buffer open. An arena's own view may be confined to one thread. */
  public HostView(long address, long size, @Nullable Backing backing, boolean onAnyThread) {
    this.address = address;
    this.size = size;
    boolean fits =
        backing != null
            && backing.contains(address, size)
            && !(onAnyThread && backing.inArena() != null);
    this.backing = fits ? backing : null;
  }

  public boolean isCopy() {
    return backing == null;
  }

  /** Returns the bytes, in native order. The action runs once they and their views are gone. */
  public ByteBuffer open(boolean withContents, boolean readOnly, Runnable whenCollected) {
    ByteBuffer bytes;
    Handle owner;
    if (backing == null) {
      owner = Budget.allocate(size);
      copy = owner;
      bytes = Native.view(owner.raw, size);
      if (withContents) {
        bytes.duplicate().put(Native.view(address, size));
      }
    } else {
      HostData data = backing.inArena();
      owner = backing.owner();
      bytes =
          data == null ? Native.view(address, size) : data.arenaView(address - data.address, size);
    }
    // Every view refers to the first.
    Budget.CLEANER.register(
        bytes,
        () -> {
          try {
            whenCollected.run();
          } finally {
            owner.release();
          }
        });
    try {
      owner.acquireAgain();
    } finally {
      Reference.reachabilityFence(bytes);
    }
    ByteBuffer given = readOnly ? bytes.asReadOnlyBuffer().order(ByteOrder.nativeOrder()) : bytes;
    shown = new WeakReference<>(given);
    return given;
  }

  /** Makes a late use of the buffer itself throw. */
  public void invalidate() {
    ByteBuffer bytes = shown == null ? null : shown.get();
    if (bytes != null) {
      bytes.limit(0);
    }
  }

  /** Gives the driver what the program wrote. */
  public void writeBack() {
    if (copy != null) {
      Native.view(address, size).put(Native.view(copy.raw, size));
    }
  }

  public void close() {
    if (copy != null) {
      copy.close();
    }
  }
}
