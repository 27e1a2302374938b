package org.prejni.tests.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Manifests, in each kind of place that they can be found in. */
final class Inputs {
  /** Relative to the folder. */
  static final String CLASS_PATH = "classes:lib/*";

  private static final String FOUND = "META-INF/native-image/g/jni-config.json";

  private Inputs() {}

  static void write(Path folder) throws IOException {
    write(
        folder.resolve("named/jni-config.json"),
        """
        [{"name": "org.prejni.tests.faults.Target",
          "fields": [{"name": "number"}, {"name": "inherited"}],
          "methods": [{"name": "twice", "parameterTypes": ["int"]}, {"name": "negate"}]}]
        """);
    write(
        folder.resolve("named/more/reachability-metadata.json"),
        """
        {"reflection": [{"condition": {"typeReached": "java.lang.String"}, "jniAccessible": true,
          "type": "org.prejni.tests.faults.Target", "fields": [{"name": "shared"}]}]}
        """);
    write(
        folder.resolve("missing.json"),
        """
        [{"name": "org.prejni.tests.faults.Target", "fields": [{"name": "nomber"}],
          "methods": [{"name": "twice", "parameterTypes": ["long"]}]},
         {"name": "org.prejni.tests.faults.Target.Needy"}]
        """);
    write(
        folder.resolve("conditional.json"),
        """
        [{"name": "org.prejni.tests.faults.Target", "fields": [{"name": "nomber"}],
          "condition": {"typeReachable": "org.prejni.tests.faults.CoreSweeps"}}]
        """);
    write(
        folder.resolve("bad.json"),
        "[{\"name\": \"p.A\"}, {\"name\": \"p.B\",\n   \"fields\": 3}]");
    write(folder.resolve("arguments"), "named 'missing.json'");
    write(folder.resolve("saved.json"), "[]");
    Files.createSymbolicLink(folder.resolve("saved-link.json"), Path.of("saved.json"));

    write(folder.resolve("classes").resolve(FOUND), listing("p.Loose"));
    write(folder.resolve("modules/m.jar"), jar(Map.of(FOUND, listing("p.Modular"))));
    write(folder.resolve("linked.jar"), jar(Map.of(FOUND, listing("p.Linked"))));
    write(
        folder.resolve("lib/fat.jar"),
        jar(
            Map.of(
                "META-INF/MANIFEST.MF",
                "Manifest-Version: 1.0\nClass-Path: ../linked.jar\n\n".getBytes(UTF_8),
                "BOOT-INF/lib/nested.jar",
                jar(Map.of(FOUND, listing("p.Nested"))))));
  }

  private static byte[] listing(String className) {
    return ("[{\"name\": \"" + className + "\"}]").getBytes(UTF_8);
  }

  private static void write(Path file, String text) throws IOException {
    write(file, text.getBytes(UTF_8));
  }

  private static void write(Path file, byte[] bytes) throws IOException {
    Files.createDirectories(file.getParent());
    Files.write(file, bytes);
  }

  private static byte[] jar(Map<String, byte[]> entries) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream out = new ZipOutputStream(bytes)) {
      for (Map.Entry<String, byte[]> entry : new TreeMap<>(entries).entrySet()) {
        out.putNextEntry(new ZipEntry(entry.getKey()));
        out.write(entry.getValue());
      }
    }
    return bytes.toByteArray();
  }
}
