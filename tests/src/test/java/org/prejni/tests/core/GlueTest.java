package org.prejni.tests.core;

import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.prejni.tests.support.Jdk;
import org.prejni.tests.support.Jvm;

/** Strings and spans match their models on every path. */
final class GlueTest {
  static Stream<Jvm> jvms() {
    Stream<Jvm> plain = Stream.of(Jvm.on(Jdk.OLDEST).options("-Xcheck:jni"), Jvm.on(Jdk.NEWEST));
    return Stream.concat(plain, Jdk.all().stream().map(jdk -> Jvm.on(jdk).agent()))
        .map(jvm -> jvm.options("-XX:TieredStopAtLevel=1"));
  }

  @ParameterizedTest
  @MethodSource("jvms")
  void stringsAndSpans(Jvm jvm) {
    jvm.run(Data.class).assertClean();
  }

  static final class Data {
    private Data() {}

    public static void main(String[] args) {
      System.loadLibrary("glue_test");
      Strings.check();
      Spans.check();
    }
  }
}
