package org.prejni.opencl.internal.memory;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;
import org.prejni.opencl.internal.driver.Native;

/** {@code java.lang.foreign.MemorySegment}, which the JDK that builds the jar may lack. */
final class Segments {
  /** JDK 21 has it as a preview. */
  private static final boolean EXIST = Runtime.version().feature() >= 21;

  private Segments() {}

  static boolean isSegment(Object value) {
    return EXIST && Methods.SEGMENT.isInstance(value);
  }

  static boolean isReadOnly(Object segment) {
    return (Boolean) call(Methods.IS_READ_ONLY, segment);
  }

  static long byteSize(Object segment) {
    return (Long) call(Methods.BYTE_SIZE, segment);
  }

  /** Of a heap segment, the offset in its array. */
  static long address(Object segment) {
    return (Long) call(Methods.ADDRESS, segment);
  }

  /** Returns null for a native segment. A read-only one does not show its array to Java. */
  static @Nullable Object arrayOf(Object segment) {
    return (Boolean) call(Methods.IS_NATIVE, segment) ? null : Native.arrayOfSegment(segment);
  }

  /** Returns the scope of a direct buffer or native segment, unless it is one that never closes. */
  static @Nullable Object arenaOf(Object data) {
    if (!EXIST) {
      return null;
    }
    Object scope = call(Methods.SCOPE, segmentOf(data));
    return scope.getClass() == Methods.PLAIN_SCOPE ? null : scope;
  }

  static ByteBuffer view(Object data, long offset, long size) {
    Object slice = call(Methods.AS_SLICE, segmentOf(data), offset, size);
    return ((ByteBuffer) call(Methods.AS_BYTE_BUFFER, slice)).order(ByteOrder.nativeOrder());
  }

  /** Copies between all the bytes and as many of a segment. */
  static void copy(Object segment, long offset, ByteBuffer bytes, boolean toSegment) {
    Object slice = call(Methods.AS_SLICE, segment, offset, (long) bytes.remaining());
    Object other = segmentOf(bytes);
    call(Methods.COPY_FROM, toSegment ? slice : other, toSegment ? other : slice);
  }

  private static Object segmentOf(Object data) {
    return data instanceof Buffer ? call(Methods.OF_BUFFER, data) : data;
  }

  private static Object call(MethodHandle method, Object... arguments) {
    try {
      return (Object) method.invokeExact(arguments);
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable e) {
      throw new LinkageError("a method of MemorySegment threw", e);
    }
  }

  /** Each takes an array of Objects, and returns one. */
  private static final class Methods {
    static final Class<?> SEGMENT = segmentClass();
    static final MethodHandle IS_READ_ONLY = find("isReadOnly");
    static final MethodHandle IS_NATIVE = find("isNative");
    static final MethodHandle BYTE_SIZE = find("byteSize");
    static final MethodHandle ADDRESS = find("address");
    static final MethodHandle SCOPE = find("scope");
    static final MethodHandle AS_BYTE_BUFFER = find("asByteBuffer");
    static final MethodHandle AS_SLICE = find("asSlice", long.class, long.class);
    static final MethodHandle COPY_FROM = find("copyFrom", SEGMENT);
    static final MethodHandle OF_BUFFER = find("ofBuffer", Buffer.class);

    /** That of a direct buffer from no arena. */
    static final Class<?> PLAIN_SCOPE =
        call(SCOPE, call(OF_BUFFER, ByteBuffer.allocateDirect(1))).getClass();

    private static Class<?> segmentClass() {
      try {
        return Class.forName("java.lang.foreign.MemorySegment");
      } catch (ClassNotFoundException e) {
        throw new LinkageError("this JDK has no MemorySegment", e);
      }
    }

    private static MethodHandle find(String name, Class<?>... parameters) {
      try {
        MethodHandle method =
            MethodHandles.publicLookup().unreflect(SEGMENT.getMethod(name, parameters));
        return method
            .asType(method.type().generic())
            .asSpreader(Object[].class, method.type().parameterCount());
      } catch (ReflectiveOperationException e) {
        throw new LinkageError("MemorySegment has no method " + name, e);
      }
    }
  }
}
