package org.prejni.tests.lookup;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

final class Jars {
  private Jars() {}

  /** An entry's content is a string, or the path of a file. */
  static Path write(Path jar, Map<String, ?> entries) throws IOException {
    try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(jar))) {
      for (Map.Entry<String, ?> entry : entries.entrySet()) {
        out.putNextEntry(new ZipEntry(entry.getKey()));
        out.write(
            entry.getValue() instanceof Path file
                ? Files.readAllBytes(file)
                : entry.getValue().toString().getBytes(StandardCharsets.UTF_8));
      }
    }
    return jar;
  }
}
