package org.prejni.opencl.internal.memory;

import java.lang.ref.Reference;
import java.lang.reflect.Array;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.prejni.opencl.internal.driver.Handle;
import org.prejni.opencl.internal.driver.Holds;
import org.prejni.opencl.internal.driver.Native;

/**
 * The host's side of a command: a primitive array, what remains of an NIO buffer, or a {@code
 * MemorySegment}.
 */
public final class HostData {
  /** Stands for all native memory, in which {@link #start} is an address. */
  private static final Object NATIVE_MEMORY = new Object();

  public final long size;

  /** Not 0 if a driver can use the memory where it is, as long as this object is reachable. */
  public final long address;

  /** The array behind it, {@link #NATIVE_MEMORY}, or null for text, which cannot change. */
  final @Nullable Object base;

  /** The bytes of the base that it may touch. */
  final long start;

  final long end;

  /** What the program passed, or a duplicate, which keeps native memory alive. */
  private final Object original;

  /** What to copy through, if plain bytes will not do. */
  private final @Nullable Buffer converter;

  /** The scope of its {@code Arena}, if it has one. */
  private final @Nullable Object arena;

  private HostData(
      Object original, @Nullable Object base, long start, long size, @Nullable Buffer converter) {
    this.original = original;
    this.base = base;
    this.size = size;
    this.converter = converter;
    boolean isNative = base == NATIVE_MEMORY;
    this.address = isNative && converter == null ? start : 0;
    this.arena = isNative ? Segments.arenaOf(original) : null;
    this.start = start;
    this.end = start + size;
  }

  public static HostData of(Object host, boolean isTarget) {
    Objects.requireNonNull(host, "host");
    if (isArray(host)) {
      return new HostData(host, host, 0, (long) Array.getLength(host) * elementSize(host), null);
    }
    if (!isHostData(host)) {
      throw new IllegalArgumentException(
          "host data is a primitive array or an NIO buffer or a MemorySegment, not a "
              + host.getClass().getTypeName());
    }
    if (isTarget && (host instanceof Buffer b ? b.isReadOnly() : Segments.isReadOnly(host))) {
      throw new IllegalArgumentException(
          "the device cannot write to a read-only "
              + (host instanceof Buffer ? host.getClass().getSimpleName() : "MemorySegment"));
    }
    if (host instanceof Buffer buffer) {
      // Its position and limit are now this object's alone.
      return of(buffer.duplicate());
    }
    Object array = Segments.arrayOf(host);
    return new HostData(
        host,
        array == null ? NATIVE_MEMORY : array,
        Segments.address(host),
        Segments.byteSize(host),
        null);
  }

  private static HostData of(Buffer buffer) {
    long element = elementSize(buffer);
    long size = buffer.remaining() * element;
    if (buffer.hasArray()) {
      long start = (buffer.arrayOffset() + (long) buffer.position()) * element;
      return new HostData(buffer, buffer.array(), start, size, null);
    }
    boolean isPlain = Buffers.isInNativeOrder(buffer);
    long address = Native.address(buffer) + buffer.position() * element;
    if (!buffer.isDirect()) {
      Object array = Native.arrayOfBuffer(buffer);
      if (array == null) {
        return new HostData(buffer, null, 0, size, buffer);
      }
      // A view, or a read-only buffer, hides its place in the array from Java.
      long start = address - Native.address(Buffers.wrap(array));
      return new HostData(buffer, array, start, size, isPlain ? null : buffer);
    }
    // A view of its own, since a confined arena's buffer cannot be used on the thread that copies.
    Buffer swapped = isPlain ? null : Buffers.swappedView(address, size, elementOf(buffer));
    return new HostData(buffer, NATIVE_MEMORY, address, size, swapped);
  }

  public static boolean isHostData(Object value) {
    return isArray(value) || value instanceof Buffer || Segments.isSegment(value);
  }

  /** Returns the primitive type of host data's elements. A native segment has bytes. */
  public static Class<?> elementOf(Object host) {
    if (host instanceof Buffer buffer) {
      return Buffers.elementOf(buffer);
    }
    Object array = isArray(host) ? host : Segments.isSegment(host) ? Segments.arrayOf(host) : null;
    return array == null ? byte.class : array.getClass().getComponentType();
  }

  public boolean isInPlace() {
    return address != 0;
  }

  /** Tells whether it lies in the Java heap. */
  public boolean isOnHeap() {
    return base != NATIVE_MEMORY;
  }

  public boolean overlaps(HostData other) {
    return base != null && base == other.base && start < other.end && other.start < end;
  }

  /** Tells whether both are known to be the same bytes, read in the same way. */
  public boolean isSameAs(HostData other) {
    return converter == null
        && other.converter == null
        && base == other.base
        && start == other.start
        && size == other.size;
  }

  /**
   * Keeps the memory valid until the result is closed: its {@code Arena} cannot close meanwhile.
   * Throws if that is closed, or confined to another thread.
   */
  public Handle pin() {
    Handle pin =
        Handle.of(
            "host data",
            address,
            unused -> {
              try {
                if (arena != null) {
                  Native.keepArenaOpen(arena, false);
                }
              } finally {
                Reference.reachabilityFence(original);
              }
            });
    if (arena != null) {
      Native.keepArenaOpen(arena, true);
    }
    return pin;
  }

  public boolean hasArena() {
    return arena != null;
  }

  /** Returns a view that the JDK guards against its arena's closing. */
  ByteBuffer arenaView(long offset, long length) {
    return Segments.view(original, offset, length);
  }

  /** Copies the data to native memory now. */
  public void copyTo(long memory) {
    Handle pin = pin();
    try {
      if (isInPlace()) {
        Native.copy(address, memory, size);
      } else {
        copy(memory, false);
      }
    } finally {
      pin.close();
    }
  }

  /** Returns the address of the data as it is now, valid until the holds are closed. */
  public long stage(Holds holds) {
    if (!isInPlace()) {
      long memory = holds.allocate(size);
      copyTo(memory);
      return memory;
    }
    Handle pin = pin();
    try {
      return holds.add(pin);
    } finally {
      pin.close();
    }
  }

  /** Copies between this data, which is not in place, and native memory of the same size. */
  public void copy(long memory, boolean toHost) {
    LargeCopy.inPieces(size, (offset, length) -> copyPiece(offset, length, memory, toHost));
  }

  /**
   * In Java, not through JNI: that may hand out a copy of a whole array and write it all back, over
   * what other threads have put into other parts.
   */
  private void copyPiece(long offset, int length, long memory, boolean toHost) {
    ByteBuffer bytes = Native.view(memory + offset, length);
    if (original instanceof boolean[] flags) {
      // The JVM assumes that a boolean is 0 or 1.
      for (int i = 0, at = (int) offset; i < length; i++, at++) {
        if (toHost) {
          flags[at] = bytes.get(i) != 0;
        } else {
          bytes.put(i, (byte) (flags[at] ? 1 : 0));
        }
      }
    } else if (Segments.isSegment(original)) {
      Segments.copy(original, offset, bytes, toHost);
    } else {
      Buffer whole = converter == null ? Buffers.wrap(Objects.requireNonNull(base)) : converter;
      int element = elementSize(whole);
      long first = whole.position() + (converter == null ? start + offset : offset) / element;
      Buffer own = whole.slice((int) first, length / element);
      Buffer view = Buffers.view(bytes, Buffers.elementOf(whole));
      Buffers.put(toHost ? own : view, toHost ? view : own);
    }
  }

  private static int elementSize(Object host) {
    Class<?> element = elementOf(host);
    if (element == float.class || element == int.class) {
      return 4;
    } else if (element == double.class || element == long.class) {
      return 8;
    }
    return element == short.class || element == char.class ? 2 : 1;
  }

  private static boolean isArray(Object value) {
    return value.getClass().isArray() && value.getClass().getComponentType().isPrimitive();
  }
}
