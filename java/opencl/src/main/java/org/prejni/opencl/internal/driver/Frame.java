package org.prejni.opencl.internal.driver;

import java.lang.ref.Reference;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The arguments of one C call, as words: first the parameters, then the data that some of them
 * point to. The native half copies the frame, calls, and copies the data back.
 *
 * <p>A number is passed as itself and {@code null} as 0. A {@link Handle}, or its owner, is held
 * open for the call. A {@code long[]} or {@code byte[]} is passed by address and copied both ways;
 * an empty one is NULL. A {@code String} is passed as UTF-8.
 */
public final class Frame {
  private static final int PARAMETERS = 14;

  private Frame() {}

  static long call(long function, PublicTypes types, @Nullable Object... arguments) {
    int size = PARAMETERS;
    for (int i = 0; i < arguments.length; i++) {
      if (arguments[i] instanceof String text) {
        arguments[i] = terminated(text);
      }
      size = Math.addExact(size, wordsOf(arguments[i]));
    }
    long[] frame = new long[size];
    int pointers = 0;
    try (Holds holds = new Holds()) {
      for (int i = 0, next = PARAMETERS; i < arguments.length; i++) {
        Object argument = arguments[i];
        if (argument instanceof Number number) {
          frame[i] = number.longValue();
        } else if (argument instanceof Handle handle) {
          frame[i] = holds.add(handle);
        } else if (argument != null && !argument.getClass().isArray()) {
          frame[i] = holds.add(types.handleOf(argument));
        } else if (argument != null && wordsOf(argument) > 0) {
          pack(argument, frame, next);
          pointers |= 1 << i;
          frame[i] = next;
          next += wordsOf(argument);
        }
      }
      long result = Native.callWithFrame(function, frame, pointers);
      for (int i = 0; i < arguments.length; i++) {
        if (arguments[i] instanceof long[] words) {
          System.arraycopy(frame, (int) frame[i], words, 0, words.length);
        } else if (arguments[i] instanceof byte[] bytes) {
          for (int b = 0; b < bytes.length; b++) {
            bytes[b] = (byte) (frame[(int) frame[i] + b / 8] >>> (b % 8 * 8));
          }
        }
      }
      return result;
    } finally {
      // Until here, an owner's cleaner must not close its handle.
      Reference.reachabilityFence(arguments);
    }
  }

  public static @Nullable Object[] append(@Nullable Object[] head, @Nullable Object... tail) {
    @Nullable Object[] all = Arrays.copyOf(head, head.length + tail.length);
    System.arraycopy(tail, 0, all, head.length, tail.length);
    return all;
  }

  public static byte[] terminated(String text) {
    if (text.indexOf('\0') >= 0) {
      throw new IllegalArgumentException(
          "text for OpenCL has a NUL at index " + text.indexOf('\0') + "; remove it");
    }
    byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
    return Arrays.copyOf(bytes, bytes.length + 1);
  }

  public static int wordsOf(@Nullable Object argument) {
    if (argument instanceof byte[] bytes) {
      return (int) ((bytes.length + 7L) / 8);
    }
    return argument instanceof long[] words ? words.length : 0;
  }

  /** Writes an array into words that are 0, little-endian as every supported CPU is. */
  public static void pack(Object array, long[] frame, int start) {
    if (array instanceof long[] words) {
      System.arraycopy(words, 0, frame, start, words.length);
      return;
    }
    byte[] bytes = (byte[]) array;
    for (int b = 0; b < bytes.length; b++) {
      frame[start + b / 8] |= (bytes[b] & 0xffL) << (b % 8 * 8);
    }
  }
}
