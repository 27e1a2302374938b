package org.prejni.opencl.internal.memory;

import java.nio.Buffer;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;

/** The host's side of a command: a primitive array, or what remains of an NIO buffer. */
public final class HostData {
  private HostData() {}

  public static boolean isHostData(Object value) {
    return isArray(value) || value instanceof Buffer;
  }

  /** Returns the primitive type of host data's elements. */
  public static Class<?> elementOf(Object host) {
    if (isArray(host)) {
      return host.getClass().getComponentType();
    } else if (host instanceof FloatBuffer) {
      return float.class;
    } else if (host instanceof IntBuffer) {
      return int.class;
    } else if (host instanceof DoubleBuffer) {
      return double.class;
    } else if (host instanceof LongBuffer) {
      return long.class;
    } else if (host instanceof ShortBuffer) {
      return short.class;
    }
    return host instanceof CharBuffer ? char.class : byte.class;
  }

  private static boolean isArray(Object value) {
    return value.getClass().isArray() && value.getClass().getComponentType().isPrimitive();
  }
}
