package org.prejni.opencl.internal.driver;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;

/**
 * Loads libprejni-opencl.so. The JVM ties a library's file to one class loader, so each loader
 * unpacks a copy of its own, which also gives it C statics of its own.
 */
final class NativeLibrary {
  private static final String FOLDER = "/org/prejni/opencl/";
  private static final String FILE = "libprejni-opencl.so";
  private static final String PROPERTY = "prejni.opencl.library";

  private NativeLibrary() {}

  static void load() {
    String path = System.getProperty(PROPERTY);
    if (path != null) {
      System.load(Path.of(path).toAbsolutePath().toString());
      return;
    }
    String system =
        (System.getProperty("os.name") + "-" + System.getProperty("os.arch"))
            .toLowerCase(Locale.ROOT);
    try (InputStream library =
        NativeLibrary.class.getResourceAsStream(FOLDER + system + "/" + FILE)) {
      if (library == null) {
        throw new UnsatisfiedLinkError(
            "this prejni-opencl jar has no native library for "
                + system
                + ". It supports only Linux; there, build the jar on this machine with"
                + " \"mvn install\", or name a copy of "
                + FILE
                + " with -D"
                + PROPERTY
                + "=FILE");
      }
      unpackAndLoad(library);
    } catch (IOException e) {
      throw badFolder("cannot be written to (" + e + ")", e);
    }
  }

  private static void unpackAndLoad(InputStream library) throws IOException {
    // Only its owner may enter the folder, so nobody can swap the file before it is loaded.
    File folder = Files.createTempDirectory("prejni").toAbsolutePath().toFile();
    File file = new File(folder, FILE);
    try {
      Files.copy(library, file.toPath());
      System.load(file.getPath());
    } catch (UnsatisfiedLinkError e) {
      // On a noexec mount access(2) denies X_OK, whatever the file's mode.
      if (file.setExecutable(true) && !file.canExecute()) {
        throw badFolder("is on a file system that is mounted noexec", e);
      }
      throw e;
    } finally {
      // The mapping outlives the name, so not even a killed process leaves anything behind. NFS
      // keeps the folder busy while the file is mapped, which is no reason to fail.
      file.delete();
      folder.delete();
    }
  }

  private static UnsatisfiedLinkError badFolder(String problem, Throwable cause) {
    UnsatisfiedLinkError error =
        new UnsatisfiedLinkError(
            "prejni-opencl unpacks its native library into "
                + System.getProperty("java.io.tmpdir")
                + ", which "
                + problem
                + "; name another folder with -Djava.io.tmpdir=DIR, or a copy of "
                + FILE
                + " with -D"
                + PROPERTY
                + "=FILE");
    error.initCause(cause);
    return error;
  }
}
