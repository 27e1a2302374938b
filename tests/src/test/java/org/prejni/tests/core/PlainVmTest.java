package org.prejni.tests.core;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.prejni.tests.support.Build;
import org.prejni.tests.support.Jdk;
import org.prejni.tests.support.Jvm;

/** The C API works in a VM that lacks Unsafe or the resolver for method handles. */
final class PlainVmTest {
  private static final List<String> initialised = new ArrayList<>();

  static final class Named {
    static final boolean NOTED = initialised.add("class");

    private Named() {}
  }

  interface NamedInterface {
    boolean NOTED = initialised.add("interface");

    void unused();
  }

  @ParameterizedTest
  @CsvSource({"unsafe, shouldBeInitialized", "resolver, resolve"})
  void behavesAlike(String missing, String hidden) {
    Jvm.on(Jdk.OLDEST)
        .options("-Xcheck:jni", "-agentpath:" + Build.testLibrary("plain_vm") + "=" + missing)
        .run(Scenario.class)
        .assertClean()
        .assertPrinted("hid " + hidden);
  }

  static final class Scenario {
    private Scenario() {}

    public static void main(String[] args) throws Exception {
      System.loadLibrary("core_class_handles");
      bind();
      assertEquals(List.of(), initialised);
      assertEquals(Named.class, use(0));
      assertEquals(NamedInterface.class, use(1));
      assertEquals(List.of("class", "interface"), initialised);
      CoreTest.Scenario.main(args);
    }
  }

  private static native void bind();

  private static native Class<?> use(int index);
}
