package org.prejni.tests.opencl;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.lang.reflect.InvocationTargetException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;

/** {@code java.lang.foreign}, for tests that are compiled for JDK 17. Before JDK 22 it skips. */
final class Arena {
  private final Object real;

  private Arena(String factory) {
    real = call("Arena", null, factory, List.of());
  }

  static Arena confined() {
    return new Arena("ofConfined");
  }

  static Arena shared() {
    return new Arena("ofShared");
  }

  Object allocate(long size) {
    return call("Arena", real, "allocate", List.of(long.class, long.class), size, 4096L);
  }

  void close() {
    call("Arena", real, "close", List.of());
  }

  boolean tryClose() {
    try {
      close();
      return true;
    } catch (IllegalStateException e) {
      return false;
    }
  }

  static Object segmentOf(Object array) {
    return call("MemorySegment", null, "ofArray", List.of(array.getClass()), array);
  }

  static Object slice(Object segment, long offset, long size) {
    return call("MemorySegment", segment, "asSlice", List.of(long.class, long.class), offset, size);
  }

  static Object readOnly(Object segment) {
    return call("MemorySegment", segment, "asReadOnly", List.of());
  }

  static ByteBuffer bytesOf(Object segment) {
    return ((ByteBuffer) call("MemorySegment", segment, "asByteBuffer", List.of()))
        .order(ByteOrder.nativeOrder());
  }

  private static Object call(
      String type, Object target, String name, List<Class<?>> types, Object... arguments) {
    assumeTrue(Runtime.version().feature() >= 22);
    try {
      return Class.forName("java.lang.foreign." + type)
          .getMethod(name, types.toArray(Class<?>[]::new))
          .invoke(target, arguments);
    } catch (InvocationTargetException e) {
      throw (RuntimeException) e.getCause();
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(name, e);
    }
  }
}
