package org.prejni.tests.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import javax.tools.ToolProvider;
import org.prejni.tests.support.Build;

/** Makes classes, manifests and jars for the command to read. */
final class Samples {
  /** Initialising {@code Base} or {@code Child} ends the process with status 77. */
  static final String CLASSES =
      """
      package p;
      interface Shape {
        int SIDES = 4;
        default int area() { return 0; }
        static int unit() { return 1; }
      }
      class Base {
        static { Runtime.getRuntime().halt(77); }
        static long created;
        long nativeAddress;
        int x;
        Base() {}
        Base(int x) {}
        void onDone(int status) {}
        Object self() { return this; }
        static class Inner {}
      }
      class Child extends Base implements Shape {
        long x;
        Gone gone;
        @Override Child self() { return this; }
      }
      class Gone {}
      class Orphan extends Gone {}
      """;

  private Samples() {}

  /** Compiles {@link #CLASSES} into {@code folder}, less {@code p.Gone}. */
  static void compileClasses(Path folder) throws IOException {
    compile(folder, CLASSES);
    Files.delete(folder.resolve("p/Gone.class"));
  }

  static void compile(Path folder, String source) throws IOException {
    Path file = write(folder.resolve("Source.java"), source.getBytes(UTF_8));
    Path annotations = Build.source().resolve("java/annotations/src/main/java");
    String[] arguments = {
      "--release",
      "17",
      "-encoding",
      "UTF-8",
      "-implicit:none",
      "-sourcepath",
      "" + annotations,
      "-d",
      "" + folder,
      "" + file
    };
    assertEquals(0, ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments));
    Files.delete(file);
  }

  /** Gives members names that only bytecode can have. */
  static void rename(Path classFile, Map<String, String> names) throws IOException {
    String bytes = Files.readString(classFile, ISO_8859_1);
    for (Map.Entry<String, String> name : names.entrySet()) {
      bytes = bytes.replace(constant(name.getKey()), constant(name.getValue()));
    }
    Files.writeString(classFile, bytes, ISO_8859_1);
  }

  private static String constant(String text) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    new DataOutputStream(bytes).writeUTF(text);
    return bytes.toString(ISO_8859_1);
  }

  /** In {@code text}, ' stands for ". */
  static byte[] json(String text) {
    return text.replace('\'', '"').getBytes(UTF_8);
  }

  static Path write(Path file, byte[] content) throws IOException {
    Files.createDirectories(file.getParent());
    return Files.write(file, content);
  }

  /** Entries named *.jar are stored, as Spring Boot does, unless named *deflated.jar. */
  static byte[] jar(Map<String, byte[]> entries) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      for (Map.Entry<String, byte[]> file : new TreeMap<>(entries).entrySet()) {
        ZipEntry entry = new ZipEntry(file.getKey());
        if (file.getKey().endsWith(".jar") && !file.getKey().endsWith("deflated.jar")) {
          CRC32 crc = new CRC32();
          crc.update(file.getValue());
          entry.setMethod(ZipEntry.STORED);
          entry.setSize(file.getValue().length);
          entry.setCrc(crc.getValue());
        }
        zip.putNextEntry(entry);
        zip.write(file.getValue());
      }
    }
    return bytes.toByteArray();
  }
}
