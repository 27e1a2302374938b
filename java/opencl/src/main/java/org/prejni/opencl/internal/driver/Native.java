package org.prejni.opencl.internal.driver;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;
import org.prejni.dispatch.Dispatcher;

/** The native half. It checks nothing: callers have checked every pointer and size. */
public final class Native {
  /** Read by the library as it loads, so it is assigned first. */
  public static final Dispatcher DISPATCHER = new Dispatcher(Native.class);

  static {
    new NativeLibrary("opencl").load();
  }

  private Native() {}

  /** Returns a view of native memory, in native byte order. */
  public static ByteBuffer view(long address, long size) {
    ByteBuffer view = size == 0 ? ByteBuffer.allocate(0) : wrap(address, Math.toIntExact(size));
    return view.order(ByteOrder.nativeOrder());
  }

  public static byte[] bytes(long address, long size) {
    byte[] bytes = new byte[address == 0 ? 0 : Math.toIntExact(size)];
    view(address, bytes.length).get(bytes);
    return bytes;
  }

  /** Returns a function of the ICD loader, or 0 if it or the loader is missing. */
  public static native long function(String name);

  public static native long trampoline(int index);

  public static native long call(long function, long a, long b, long c, long d);

  /** See {@link Frame}. */
  public static native long callWithFrame(long function, long[] frame, int pointers);

  /**
   * Sets {@code count} arguments, but for those whose bit is in {@code unchanged}, and enqueues the
   * kernel. Returns the event, or else the error's code in the low half and, in the high half, the
   * complement of 1 + the refused argument, or of 0.
   */
  public static native long launch(
      long queue,
      long kernel,
      long[] words,
      int wordCount,
      int count,
      long unchanged,
      long[] waits,
      int waitCount);

  /**
   * Calls a function that takes a queue, {@code count} words, a wait list and an event. Returns the
   * event, or a negative error code.
   */
  public static native long enqueue(
      long function,
      long queue,
      int count,
      long a,
      long b,
      long c,
      long d,
      long e,
      long[] waits,
      int waitCount);

  /** Returns the status or, if the query failed, its code as an unsigned int. */
  static native long eventStatus(long event);

  /** Sleeps until the event ends, for under a second, or less for no reason. */
  public static native void sleepUntilEnd(long clSetEventCallback, long event, int nanos);

  static native long allocate(long size, int alignment);

  static native void free(long address);

  /** Returns the address of element 0: on the heap, from the start of the array's header. */
  public static native long address(Buffer buffer);

  /** Returns the array behind any heap buffer, or null. */
  public static native @Nullable Object arrayOfBuffer(Buffer buffer);

  public static native Object arrayOfSegment(Object heapSegment);

  /** Acquires or releases a segment's scope, as the JDK does around its own I/O. */
  public static native void keepArenaOpen(Object scope, boolean acquire);

  /** Returns the length of a C string. */
  public static native int length(long text);

  public static native void copy(long from, long to, long size);

  private static native ByteBuffer wrap(long address, int size);
}
