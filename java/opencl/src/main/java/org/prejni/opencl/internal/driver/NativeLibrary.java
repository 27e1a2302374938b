package org.prejni.opencl.internal.driver;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Locale;

/**
 * Loads the library that a jar carries. The JVM ties a library's file to one class loader, so each
 * loader unpacks a copy of its own, which also gives it C statics of its own.
 *
 * <p>The agent's jar compiles this file too, into its own package. So it is Java 8 and uses no
 * other class of the binding.
 */
final class NativeLibrary {
  private static final int NAMES_TO_TRY = 100;

  private final String name;
  private final String fileName;
  private final String property;

  /** {@code name} is "opencl" or "agent". */
  NativeLibrary(String name) {
    this.name = name;
    fileName = "libprejni-" + name + ".so";
    property = "prejni." + name + ".library";
  }

  /** Throws UnsatisfiedLinkError, with the cause and the fix on one line. */
  void load() {
    String path = System.getProperty(property);
    if (path != null) {
      System.load(new File(path).getAbsolutePath());
      return;
    }
    // Containers often mount their temporary folder noexec, or have none that can be written to.
    String[] folders = {
      System.getProperty("java.io.tmpdir"), "/dev/shm", System.getProperty("user.home")
    };
    StringBuilder problems = new StringBuilder();
    for (String folder : folders) {
      try {
        if (unpackAndLoad(folder)) {
          return;
        }
        problems.append(folder).append(" is mounted noexec; ");
      } catch (IOException e) {
        problems.append(folder).append(" cannot be written to (").append(e).append("); ");
      }
    }
    throw error(
        "has no folder to unpack its native library into: "
            + problems
            + "name another with -Djava.io.tmpdir=DIR");
  }

  /** False if nothing in that folder may be executed. */
  private boolean unpackAndLoad(String parent) throws IOException {
    try (InputStream library = open()) {
      File folder = createPrivateFolder(parent);
      File file = new File(folder, fileName);
      try {
        Files.copy(library, file.toPath());
        // On a noexec mount access(2) denies X_OK, whatever the file's mode.
        if (file.setExecutable(true) && !file.canExecute()) {
          return false;
        }
        System.load(file.getPath());
        return true;
      } finally {
        // The mapping outlives the name, so not even a killed process leaves anything behind. NFS
        // keeps the folder busy while the file is mapped, which is no reason to fail.
        file.delete();
        folder.delete();
      }
    }
  }

  private InputStream open() {
    String system =
        (System.getProperty("os.name") + "-" + System.getProperty("os.arch"))
            .toLowerCase(Locale.ROOT);
    InputStream library =
        NativeLibrary.class.getResourceAsStream(
            "/org/prejni/" + name + "/" + system + "/" + fileName);
    if (library == null) {
      throw error(
          "has no native library for "
              + system
              + ". It supports only Linux; there, build the jar on this machine with"
              + " \"mvn install\"");
    }
    return library;
  }

  /**
   * Only its owner may enter it, so nobody can swap the file before it is loaded. Files'
   * createTempDirectory would settle java.io.tmpdir and the security providers for good, before an
   * application's main method can set them.
   */
  private static File createPrivateFolder(String parent) throws IOException {
    for (int tries = 1; ; tries++) {
      File folder = new File(parent, "prejni" + System.nanoTime()).getAbsoluteFile();
      try {
        Files.createDirectory(
            folder.toPath(),
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        return folder;
      } catch (FileAlreadyExistsException e) {
        if (tries == NAMES_TO_TRY) {
          throw e;
        }
      }
    }
  }

  private UnsatisfiedLinkError error(String problemAndFix) {
    return new UnsatisfiedLinkError(
        String.format(
            "this prejni-%s jar %s, or name a copy of %s with -D%s=FILE",
            name, problemAndFix, fileName, property));
  }
}
