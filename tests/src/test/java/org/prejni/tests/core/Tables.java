package org.prejni.tests.core;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertLinesMatch;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.prejni.tests.support.Garbage;

/** Drives tables.c and bad_table.c. */
final class Tables {
  private static final String PACKAGE = "org.prejni.tests.core.";
  private static boolean lateHasBegun;

  private Tables() {}

  /** Uses its own table from its initialiser, before the constant has its value. */
  static final class Late {
    static {
      lateHasBegun = true;
      assertEquals(0, readLate());
    }

    static final int VALUE = Integer.parseInt("42");
  }

  /** A loader with its own copy of the tests' classes. */
  static ClassLoader newLoader() {
    URL classes = Tables.class.getProtectionDomain().getCodeSource().getLocation();
    return new URLClassLoader(new URL[] {classes}, null);
  }

  static void check() {
    checkMismatches();
    checkBadArguments();
    checkMessages();
    checkLargeTable(Sample.filled());
    checkShading(Sample.filled());

    WeakReference<ClassLoader> loader = bindInNewLoader();
    assertEquals(44, Base.fromBase, "the other loader's class has its own field");
    assertTrue(Garbage.awaitCleared(List.of(loader)), "a table kept its loader alive");
    checkUnloaded();
  }

  /** Works once in a JVM. */
  static void checkFirstUse() {
    declareLate();
    assertFalse(lateHasBegun);
    assertEquals(42, readLate());
    assertEquals(42, readLate());
  }

  private static WeakReference<ClassLoader> bindInNewLoader() {
    ClassLoader loader = newLoader();
    bindWeakly(loader);
    return new WeakReference<>(loader);
  }

  private static void checkMessages() {
    String text = "café € 😀";
    Map.of(
            HexFormat.of().formatHex(text.getBytes(UTF_8)),
            text,
            "eda0bdedb880c080",
            "😀\0",
            "636166e92e",
            "caf�.",
            "ff80f09f",
            "�".repeat(4))
        .forEach(
            (hex, expected) -> {
              byte[] bytes = HexFormat.of().parseHex(hex);
              Throwable thrown =
                  assertThrows(IllegalStateException.class, () -> throwBytes(bytes, true));
              assertEquals(expected + "\0.", thrown.getMessage());
              thrown = assertThrows(NoSuchMethodError.class, () -> throwBytes(bytes, false));
              assertEquals(expected + "\0.", thrown.getSuppressed()[0].getMessage());
            });
  }

  private static void checkMismatches() {
    Error error = assertThrows(UnsatisfiedLinkError.class, Tables::bindMismatches);
    assertLinesMatch(
        """
        prejni cannot bind a table; 10 mismatches:
          Sample has no field "long adress"; it has "long address"
          Sample has no field "int shared"; it has "long shared"
          Sample has no field "static long address"; it has "long address"
          Sample: "J" is not a descriptor that the slot of "j" can take
          Sample can change its field "staticInt"; bind it as a static field, not as a constant
          Sample has no method "int greet(java.lang.String)"; it has "int greet()"
          Sample: "(V" is not a descriptor that the slot of "fail" can take
          Sample has no constructor "<init>(long)"; it has "<init>(int)"
          Absent was not found (java.lang.NoClassDefFoundError: org/prejni/tests/core/Absent)
          java.lang.Integer is written with dots; JNI takes slashes, and $ for a nested class
        """
            .lines(),
        error.getMessage().replace(PACKAGE, "").lines());
    assertNotNull(error.getCause());

    error = assertThrows(UnsatisfiedLinkError.class, () -> System.loadLibrary("core_bad_table"));
    assertEquals(
        """
        prejni cannot bind a table; 2 mismatches:
          Sample has no field "long adress"; it has "long address"
          Sample has no field "static long address"; it has "long address"\
        """,
        error.getMessage().replace(PACKAGE, ""));
  }

  private static native void bindMismatches();

  private static native void checkBadArguments();

  private static native void throwBytes(byte[] text, boolean canThrow);

  private static native void checkLargeTable(Sample sample);

  private static native void checkShading(Sample sample);

  private static native void declareLate();

  private static native int readLate();

  private static native void bindWeakly(ClassLoader loader);

  private static native void checkUnloaded();
}
