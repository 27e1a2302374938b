package org.prejni.benchmarks;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.reflect.Modifier;

/** Makes classes by the thousand, faster than a compiler would. */
final class ClassFiles {
  private static final int UTF8 = 1;
  private static final int CLASS = 7;
  private static final int FIRST_FIELD_NAME = 6;

  private ClassFiles() {}

  /** A class without methods, whose long fields are value0, value1 and so on. */
  static byte[] withFields(String name, int fields) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    DataOutputStream out = new DataOutputStream(bytes);
    out.writeInt(0xCAFEBABE);
    out.writeInt(61);
    out.writeShort(FIRST_FIELD_NAME + fields);
    text(out, name.replace('.', '/'));
    text(out, "java/lang/Object");
    for (int nameIndex = 1; nameIndex <= 2; nameIndex++) {
      out.writeByte(CLASS);
      out.writeShort(nameIndex);
    }
    text(out, "J");
    for (int i = 0; i < fields; i++) {
      text(out, fieldName(i));
    }
    // Flags, the class, its superclass, no interfaces; the fields; no methods or attributes.
    shorts(out, Modifier.PUBLIC, 3, 4, 0, fields);
    for (int i = 0; i < fields; i++) {
      shorts(out, Modifier.PUBLIC, FIRST_FIELD_NAME + i, 5, 0);
    }
    shorts(out, 0, 0);
    return bytes.toByteArray();
  }

  static String fieldName(int index) {
    return "value" + index;
  }

  private static void text(DataOutputStream out, String text) throws IOException {
    out.writeByte(UTF8);
    out.writeUTF(text);
  }

  private static void shorts(DataOutputStream out, int... values) throws IOException {
    for (int value : values) {
      out.writeShort(value);
    }
  }
}
