package org.prejni.tests.core;

import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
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

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void spansNeedNoFieldsOfBuffers(boolean hasFields) {
    Jvm.on(Jdk.NEWEST)
        .options("-XX:TieredStopAtLevel=1")
        .run(OtherBuffers.class, String.valueOf(hasFields))
        .assertClean();
  }

  static final class OtherBuffers {
    private OtherBuffers() {}

    public static void main(String[] args) {
      System.loadLibrary("glue_test");
      Spans.startInAnotherJvm(Boolean.parseBoolean(args[0]));
      Spans.check();
    }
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
