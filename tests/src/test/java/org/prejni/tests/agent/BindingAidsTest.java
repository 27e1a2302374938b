package org.prejni.tests.agent;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.prejni.tests.support.Jdk;
import org.prejni.tests.support.Jvm;

/** What the agent does for a table besides finding its members. */
class BindingAidsTest {
  @ParameterizedTest
  @MethodSource("org.prejni.tests.support.Jdk#all")
  void namesEveryLoaderThatCanBeCollected(Jdk jdk) {
    Jvm.on(jdk).agent().run(Definers.class).assertClean();
  }

  @ParameterizedTest
  @ValueSource(ints = {17, 21, 25})
  void sparesTheLibraryItsCallsOfJni(int jdk) {
    Jvm.on(new Jdk(jdk)).agent("scan=off").run(Shortcuts.class).assertClean();
  }

  static final class Shortcuts {
    public static void main(String[] arguments) {
      assertTrue(Probe.describesThreads());
      // A safepoint sends any one attempt to JNI.
      assertTrue(IntStream.range(0, 100).anyMatch(i -> Probe.unboxes(new Object[] {-i}, -i)));
    }
  }

  /** Delegates to the classes that it has been given before it asks the system loader. */
  public static final class Lender extends ClassLoader {
    private final Map<String, Class<?>> known = new HashMap<>();

    public Lender() {}

    public Class<?> define(byte[] bytes) {
      return lend(defineClass(null, bytes, 0, bytes.length));
    }

    Class<?> lend(Class<?> type) {
      known.put(type.getName(), type);
      return type;
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
      Class<?> type = known.get(name);
      return type != null ? type : super.loadClass(name, resolve);
    }
  }

  static final class Definers {
    public static void main(String[] arguments) throws IOException, ReflectiveOperationException {
      Lender lender = new Lender();
      Class<?> own = lender.define(renamed(Samples.Twins.class, "B"));
      Class<?> impostor =
          lender.define(renamed(Lender.class, "jdk/internal/loader/ClassLoaders$AppClassLoader"));
      Object underImpostor =
          impostor
              .getMethod("define", byte[].class)
              .invoke(impostor.getConstructor().newInstance(), renamed(Samples.Twins.class, "A"));
      List<Class<?>> mortal = List.of(own, own.arrayType(), lender.lend((Class<?>) underImpostor));
      Class<?> ofPlatform = Class.forName("java.sql.Date");
      assertEquals(ClassLoader.getPlatformClassLoader(), ofPlatform.getClassLoader());

      // Each answer comes after every kind of lasting loader, which the agent remembers.
      for (Class<?> lasting : List.of(String.class, int[].class, ofPlatform, Lender.class)) {
        for (Class<?> type : mortal) {
          assertNull(Probe.definer(lasting));
          assertEquals(type.getClassLoader(), Probe.definer(type));
        }
      }
    }

    private static String jniName(Class<?> type) {
      return type.getName().replace('.', '/');
    }

    private static byte[] renamed(Class<?> type, String name) throws IOException {
      String old = jniName(type);
      try (InputStream in = type.getResourceAsStream("/" + old + ".class")) {
        return new String(Objects.requireNonNull(in).readAllBytes(), ISO_8859_1)
            .replace("\0" + (char) old.length() + old, "\0" + (char) name.length() + name)
            .getBytes(ISO_8859_1);
      }
    }
  }
}
