package org.prejni.tests.lookup;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Modifier;
import java.util.List;

/** Writes class files, including those that javac would refuse. No method may branch. */
final class ClassBytes {
  private static final int NOP = 0x00;
  private static final int ACONST_NULL = 0x01;
  private static final int LDC_W = 0x13;
  private static final int ALOAD_0 = 0x2a;
  private static final int RETURN = 0xb1;
  private static final int INVOKESTATIC = 0xb8;
  private static final int ATHROW = 0xbf;

  /** A counted list of a class file's items. */
  private static final class Part extends ByteArrayOutputStream {
    int items;

    Part shorts(int... values) {
      for (int value : values) {
        write(value >> 8);
        write(value);
      }
      return this;
    }

    Part bytes(int... values) {
      for (int value : values) {
        write(value);
      }
      return this;
    }

    Part then(Part other) {
      writeBytes(other.toByteArray());
      return this;
    }
  }

  private final Part pool = new Part();
  private final Part header = new Part();
  private final Part fields = new Part();
  private final Part methods = new Part();
  private final int self;

  ClassBytes(int access, String name, String parent, List<String> interfaces) {
    self = type(name);
    header.shorts(access, self, type(parent), interfaces.size());
    interfaces.forEach(each -> header.shorts(type(each)));
  }

  ClassBytes(String name) {
    this(Modifier.PUBLIC, name, "java/lang/Object", List.of());
  }

  ClassBytes field(int access, String name, String descriptor) {
    fields.shorts(access, text(name), text(descriptor), 0).items++;
    return this;
  }

  /** Its body, if it has one, throws; {@code edition} changes the code but not what it does. */
  ClassBytes method(int access, String name, String descriptor, int edition) {
    if (Modifier.isAbstract(access) || Modifier.isNative(access)) {
      methods.shorts(access, text(name), text(descriptor), 0).items++;
      return this;
    }
    Part code = new Part();
    for (int i = 0; i < edition; i++) {
      code.bytes(NOP);
    }
    return withCode(access, name, descriptor, code.bytes(ACONST_NULL, ATHROW));
  }

  /** The initialiser passes this class to a static method. */
  ClassBytes initialiser(Class<?> owner, String name) {
    int target = target(owner, name, "(Ljava/lang/Class;)V");
    Part code = new Part().bytes(LDC_W).shorts(self).bytes(INVOKESTATIC).shorts(target);
    return withCode(Modifier.STATIC, "<clinit>", "()V", code.bytes(RETURN));
  }

  /** Adds {@code static void load(String)}, which loads a library for this class's loader. */
  ClassBytes libraryLoader() {
    String descriptor = "(Ljava/lang/String;)V";
    Part code = new Part().bytes(ALOAD_0, INVOKESTATIC);
    code.shorts(target(System.class, "load", descriptor)).bytes(RETURN);
    return withCode(Modifier.PUBLIC | Modifier.STATIC, "load", descriptor, code);
  }

  byte[] toArray() {
    Part file = new Part().shorts(0xcafe, 0xbabe, 0, 52, pool.items + 1).then(pool).then(header);
    file.shorts(fields.items).then(fields).shorts(methods.items).then(methods);
    return file.shorts(0).toByteArray();
  }

  private ClassBytes withCode(int access, String name, String descriptor, Part code) {
    methods.shorts(access, text(name), text(descriptor), 1, text("Code"), 0, code.size() + 12);
    methods.shorts(1, 4, 0, code.size()).then(code).shorts(0, 0).items++;
    return this;
  }

  private int target(Class<?> owner, String name, String descriptor) {
    int type = type(owner.getName().replace('.', '/'));
    return constant(10, type, constant(12, text(name), text(descriptor)));
  }

  private int type(String name) {
    return constant(7, text(name));
  }

  private int constant(int tag, int... indexes) {
    return ++pool.bytes(tag).shorts(indexes).items;
  }

  private int text(String value) {
    try {
      new DataOutputStream(pool.bytes(1)).writeUTF(value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return ++pool.items;
  }
}
