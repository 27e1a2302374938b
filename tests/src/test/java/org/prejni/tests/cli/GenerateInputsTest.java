package org.prejni.tests.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.prejni.tests.cli.Samples.json;
import static org.prejni.tests.cli.Samples.write;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.prejni.tests.support.Outcome;

/** What class names, packages and annotations make "prejni generate" take. */
class GenerateInputsTest {
  @SuppressWarnings("NullAway.Init")
  @TempDir
  static Path folder;

  @BeforeAll
  static void compile() throws IOException {
    Samples.compile(
        folder.resolve("c"),
        """
        package p;
        import java.lang.annotation.*;
        import org.prejni.annotations.UsedByNative;
        @interface Called { boolean optional() default false; }
        @Retention(RetentionPolicy.RUNTIME) @interface Seen {}
        @interface Noise { Seen[] seen(); ElementType kind(); boolean peer(); long big(); }
        class Base { long size; void put() {} Object self() { return this; } }
        class A extends Base {
          static { Runtime.getRuntime().halt(77); }
          @Noise(seen = {@Seen, @Seen}, kind = ElementType.TYPE, peer = true, big = 1L << 40)
          @UsedByNative int own;
          @Called(optional = true) void put(int i) { Runnable unwanted = () -> {}; }
          @Seen @Override A self() { return this; }
          int size() { return 0; }
          native void n();
        }
        class N { int x; static native void m(); static native void m(int i); }
        class Oops extends Error { Oops(String message) {} Oops() {} }
        """);
    Samples.compile(folder.resolve("c"), "package p2; class Near { native void n(); }");
    write(folder.resolve("oops.json"), json("[{'name': 'p.Oops'}]"));
  }

  private static Outcome generate(String arguments) {
    return Prejni.run(folder, ("generate " + arguments).strip().split(" +"));
  }

  private static String kept(String arguments) {
    String rules = generate("--format proguard " + arguments).assertClean().out();
    return rules.replaceAll("#.*|-keep\\S* class|java.lang.", "").strip().replaceAll("\\s+", " ");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --name=none                       | p.A { void n(); int own; }
          --annotation p.Called --annotation p.Seen --exclude p.A:n,own \
              | p.A { void put(int); Object self(); p.A self(); }
          --package p --exclude p.N:m(int)  | p.A { void n(); int own; } p.N { void m(); }
          --package p --exclude p.A         | p.N { void m(); void m(int); }
          p.N --class p.N                   | p.N { <init>(); void m(); void m(int); int x; }
          p.A --exclude p.A:self,size,new   | p.A { void n(); int own; void put(int); }
          p.A:put,size                      | p.A { void put(int); int size(); } p.Base { void put(); }
          p.A:put(),new p.N:                | p.A { <init>(); } p.Base { void put(); } p.N { }
          oops.json                         | p.Oops { <init>(String); }
          p.N: --peer p.Base:size=p.Oops    | p.Base { long size; } p.N { } p.Oops { <init>(String); }
          """)
  void takes(String inputs, String expected) {
    assertEquals(expected, kept("-cp c " + inputs));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          p.A:owm                          | 1 | p.A has no field "owm"; it has "int own"
          p.Gone                           | 1 | class p.Gone is not on the class path
          gone.json                        | 2 | gone.json: cannot be read
          p.A:put(int                      | 2 | names no class or members
          --package q                      | 2 | no class in the package q has a native method
          --annotation p.Caled             | 0 | @p.Caled marks nothing
          --exclude p.A                    | 2 | nothing on the class path is marked with @UsedByNative
          --peer p.A:own                   | 2 | "int own" cannot be a peer
          --peer p.A                       | 2 | --peer takes a field
          --peer p.Base:size=java.io.File  | 2 | java.io.File is not a Throwable
          --annotation p.Noise             | 2 | "int own" cannot be a peer
          p.N --exclude p.N:y              | 0 | --exclude p.N:y matches nothing
          p2.Near --optional p.*           | 0 | --optional p.* matches nothing
          """)
  void explains(String inputs, int status, String message) {
    generate("-cp c " + inputs).assertStatus(status).assertPrinted(message);
  }

  @Test
  void optionalMembersAreFlagged() {
    String header =
        generate("-cp c --annotation p.Called --optional p.A:n java.lang.Void java.lang.Runnable")
            .assertPrinted("\"put\", \"(I)V\", PREJNI_OPTIONAL)")
            .assertPrinted("PREJNI_NATIVE(A_n, \"p/A\", \"n\", \"()V\", PREJNI_OPTIONAL)")
            .assertPrinted("\"run\", \"()V\", PREJNI_OPTIONAL)")
            .assertPrinted("\"p/A\", \"own\"),")
            .out();
    assertFalse(header.contains("java_lang_Void.init"), "a private member of the JDK's");
  }

  @Test
  void theManifestPassesCheckAndKeepsTheSame() throws IOException {
    String inputs = "-cp c --package p p.Oops: p.Base:put";
    generate(inputs + " --format manifest -o jni-config.json").assertClean();
    assertTrue(Files.readString(folder.resolve("jni-config.json")).startsWith("["));
    Prejni.run(folder, "check", "-cp", "c", "jni-config.json").assertClean();
    assertEquals(kept(inputs), kept("-cp c jni-config.json"));
  }

  @Test
  void aSearchSeesTheClassesThatTheJvmWould(@TempDir Path other) throws IOException {
    byte[] natives = Files.readAllBytes(folder.resolve("c/p/N.class"));
    Samples.compile(other.resolve("new"), "package p; class N { native void newer(); }");
    Map<String, byte[]> entries =
        Map.of(
            "META-INF/MANIFEST.MF",
            json("Multi-Release: true\n"),
            "META-INF/versions/11/p/N.class",
            Files.readAllBytes(other.resolve("new/p/N.class")),
            "p/N.class",
            natives,
            "p/misplaced/N.class",
            natives);
    Path jar = write(other.resolve("a.jar"), Samples.jar(entries));
    Files.createSymbolicLink(other.resolve("new/p/loop"), other.resolve("new"));
    assertEquals("p.N { void newer(); }", kept("--package p -cp " + jar + ":" + other + "/new"));

    Path fat =
        write(other.resolve("b.jar"), Samples.jar(Map.of("BOOT-INF/classes/p/N.class", natives)));
    assertEquals("p.N { void m(); void m(int); }", kept("--package p -cp " + fat));

    write(other.resolve("new/p/Cut.class"), Arrays.copyOf(natives, natives.length - 1));
    generate("--package p -cp " + other + "/new")
        .assertStatus(2)
        .assertPrinted("p/Cut.class: the class file is damaged");
  }
}
