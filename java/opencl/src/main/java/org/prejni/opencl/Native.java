package org.prejni.opencl;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import org.prejni.dispatch.Dispatcher;

/** The native half. It checks nothing: callers have checked every pointer and size. */
final class Native {
  /** Read by the library as it loads, so it is assigned first. */
  static final Dispatcher DISPATCHER = new Dispatcher(Native.class);

  private static final String LIBRARY_PROPERTY = "prejni.opencl.library";

  static {
    String path = System.getProperty(LIBRARY_PROPERTY);
    if (path == null) {
      loadFromJar();
    } else {
      System.load(Path.of(path).toAbsolutePath().toString());
    }
  }

  private Native() {}

  private static void loadFromJar() {
    String system = System.getProperty("os.name") + "-" + System.getProperty("os.arch");
    String resource = system.toLowerCase(Locale.ROOT) + "/libprejni-opencl.so";
    String fix = "; name a copy of libprejni-opencl.so with -D" + LIBRARY_PROPERTY + "=FILE";
    try (InputStream library = Native.class.getResourceAsStream(resource)) {
      if (library == null) {
        throw new UnsatisfiedLinkError("prejni-opencl has no native library for " + system + fix);
      }
      // Only its owner may enter the folder, so nobody can swap the file before it is loaded.
      Path folder = Files.createTempDirectory("prejni").toAbsolutePath();
      Path file = folder.resolve("libprejni-opencl.so");
      try {
        Files.copy(library, file);
        System.load(file.toString());
      } finally {
        Files.deleteIfExists(file);
        Files.delete(folder);
      }
    } catch (IOException e) {
      throw new UncheckedIOException("cannot unpack " + resource + " to java.io.tmpdir" + fix, e);
    }
  }

  /** Returns a view of native memory, in native byte order. */
  static ByteBuffer view(long address, long size) {
    ByteBuffer view = size == 0 ? ByteBuffer.allocate(0) : wrap(address, Math.toIntExact(size));
    return view.order(ByteOrder.nativeOrder());
  }

  static byte[] bytes(long address, long size) {
    byte[] bytes = new byte[address == 0 ? 0 : Math.toIntExact(size)];
    view(address, bytes.length).get(bytes);
    return bytes;
  }

  /** Returns a function of the ICD loader, or 0 if it or the loader is missing. */
  static native long function(String name);

  static native long trampoline(int index);

  /** Begins or ends a stretch in which a driver may try to replace signal handlers. */
  static native void guardSignals(boolean begin);

  static native long call(long function, long a, long b, long c, long d);

  /** See {@link Frame}. */
  static native long callWithFrame(long function, long[] frame, int pointers);

  /** Sets the arguments and enqueues the kernel. Returns the event, or a negative error code. */
  static native long launch(
      long queue,
      long kernel,
      Arguments arguments,
      long[] words,
      Range range,
      long[] waits,
      int waitCount);

  static native int eventStatus(long event);

  static native long allocate(long size);

  static native void free(long address);

  static native long address(Buffer direct);

  /** Returns the length of a C string. */
  static native int length(long text);

  static native void copy(Object array, long byteOffset, long address, long size, boolean toArray);

  private static native ByteBuffer wrap(long address, int size);
}
