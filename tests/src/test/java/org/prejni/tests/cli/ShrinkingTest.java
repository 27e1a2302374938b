package org.prejni.tests.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.prejni.tests.support.Jdk;
import org.prejni.tests.support.Jvm;
import org.prejni.tests.support.Outcome;

/** From a recording through check, generate and ProGuard to a program that still runs. */
class ShrinkingTest {
  private static final Path PROGUARD = Path.of("/usr/share/java/proguard.jar");

  /** Each kind of listener has an interface of its own, so that none is kept for another's sake. */
  private static final String PROGRAM =
      """
      package p;
      import java.lang.reflect.Proxy;
      import java.nio.file.*;
      interface OfLambda { Object lambda(); }
      interface OfLambdaToo extends OfLambda {}
      interface OfProxy { Object proxy(); }
      interface OfAnonymous { Object anonymous(); }
      interface OfMock { Object mock(); }
      abstract class Adapter { abstract Object adapted(); }
      interface Source<T> { T get(); }
      class Named implements Source<String> { public String get() { return ""; } }
      class Helped { void byName() {} }
      class Allocated {}
      class Element {}
      class Reflected { int number; void run(int times) {} }
      abstract class Shown { int number; }
      class Failure extends RuntimeException {
        Failure() {}
        Failure(String message) {}
      }
      class Codec { static native int encode(int x); }
      class Voice extends Codec { native int decode(int x); }
      class Unlinked {
        static { Runtime.getRuntime().halt(77); }
        native int encode(int x);
        native int decode(int x);
      }
      class Defined { Object defined() { return null; } }
      class Bean$$SpringCGLIB$$0 implements OfMock { public Object mock() { return null; } }
      public class Main {
        static native void call(Object listener, String name, String descriptor);
        static native void callByName(Object object);
        static native Object allocate(Class<?> type);
        static native Object array(Class<?> type);
        static native void from(Object field, Object method);
        static native void to(Class<?> type);
        static native void fail(Class<?> type);
        static native void register(Class<?> type);
        static native Class<?> define(ClassLoader loader, byte[] file);
        static void call(Object listener, String name) {
          call(listener, name, "()Ljava/lang/Object;");
        }
        public static void main(String[] arguments) throws Exception {
          System.loadLibrary("lookup_recorded");
          ClassLoader loader = Main.class.getClassLoader();
          if (arguments[0].equals("listeners")) {
            OfLambdaToo lambda = () -> null;
            Object proxy =
                Proxy.newProxyInstance(loader, new Class<?>[] {OfProxy.class}, (a, b, c) -> null);
            call(lambda, "lambda");
            call(proxy, "proxy");
            array(lambda.getClass());
            array(proxy.getClass());
            call(new OfAnonymous() { public Object anonymous() { return null; } }, "anonymous");
            if (arguments.length > 1) {
              call(new OfAnonymous() { public Object anonymous() { return ""; } }, "anonymous");
            }
            call(new Adapter() { Object adapted() { return null; } }, "adapted");
          } else if (arguments[0].equals("bridge")) {
            call(new Named(), "get");
          } else if (arguments[0].equals("natives")) {
            Voice voice = new Voice();
            register(Voice.class);
            register(Unlinked.class);
            voice.decode(1);
          } else if (arguments[0].equals("generated")) {
            Class<?> defined = define(loader, Files.readAllBytes(Paths.get("Defined.class")));
            call(allocate(defined), "defined");
            array(defined);
            byte[] mock = Files.readAllBytes(Paths.get("Bean$$SpringCGLIB$$0.class"));
            call(allocate(define(loader, mock)), "mock");
          } else {
            allocate(Allocated.class);
            array(Element.class);
            from(Reflected.class.getDeclaredField("number"),
                Reflected.class.getDeclaredMethod("run", int.class));
            to(Class.forName("p.Shown"));
            callByName(new Helped());
            try {
              fail(Failure.class);
              throw new AssertionError("nothing was thrown");
            } catch (Failure expected) {}
          }
        }
      }
      """;

  @TempDir static Path folder;

  @BeforeAll
  static void compile() throws IOException {
    Path source = Samples.write(folder.resolve("Main.java"), PROGRAM.getBytes(UTF_8));
    // Debian's ProGuard reads no class file that is newer than JDK 13's.
    String[] arguments = {
      "--release", "8", "-Xlint:-options", "-d", folder + "/classes", "" + source
    };
    assertEquals(0, ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments));
    for (String name : List.of("Defined.class", "Bean$$SpringCGLIB$$0.class")) {
      Files.move(folder.resolve("classes/p").resolve(name), folder.resolve(name));
    }
  }

  private static void run(Jvm jvm, String classPath, String... tail) {
    Outcome.of(jvm.classPath(classPath).process(tail).directory(folder.toFile())).assertClean();
  }

  /** Returns the recording's folder. */
  private static Path record(Jdk jdk, String option, String part) throws IOException {
    Path recording = Files.createTempDirectory(folder, part);
    Jvm jvm = Jvm.on(jdk).options(option).agent("config-output-dir=" + recording);
    run(jvm, "classes", "p.Main", part);
    return recording;
  }

  private static String gist(Path recording) throws IOException {
    return Files.readString(recording.resolve("reachability-metadata.json"))
        .replaceAll("\\s|\"|p\\.", "")
        .replaceAll(",jniAccessible:true|,parameterTypes:\\[]|name:|^\\{reflection:\\[|]}$", "");
  }

  @ParameterizedTest
  @CsvSource({"17, -Xmixed", "25, -Xcheck:jni"})
  void recordsEveryFunctionThatNeedsAnEntry(int version, String option) throws IOException {
    assertEquals(
        "{type:Allocated,unsafeAllocated:true},{type:Element[]},"
            + "{type:Failure,methods:[{<init>},{<init>,parameterTypes:[java.lang.String]}]},"
            + "{type:Helped,methods:[{byName}]},"
            + "{type:Reflected,fields:[{number}],methods:[{run,parameterTypes:[int]}]},"
            + "{type:Shown,fields:[{number}],methods:[{<init>}]}",
        gist(record(new Jdk(version), option, "functions")));
  }

  @ParameterizedTest
  @CsvSource({"17, -Xcheck:jni", "25, -Xmixed"})
  void recordsListenersAndNativeMethodsWhereTheyAreDeclared(int version, String option)
      throws IOException {
    assertEquals(
        "{type:Adapter,methods:[{adapted}]},"
            + "{type:Main$1,methods:[{anonymous}]},{type:Main$3,methods:[{adapted}]},"
            + "{type:OfAnonymous,methods:[{anonymous}]},{type:OfLambda,methods:[{lambda}]},"
            + "{type:OfProxy,methods:[{proxy}]}",
        gist(record(new Jdk(version), option, "listeners")));
    assertEquals(
        "{type:Codec,methods:[{encode}]},{type:Unlinked,methods:[{decode},{encode}]},"
            + "{type:Voice,methods:[{decode}]}",
        gist(record(new Jdk(version), option, "natives")).replace(",parameterTypes:[int]", ""));
  }

  @ParameterizedTest
  @ValueSource(strings = {"listeners", "bridge", "natives", "generated", "functions"})
  void whatIsRecordedSurvivesShrinking(String part) throws IOException {
    assumeTrue(Files.exists(PROGUARD), "ProGuard is not installed");
    String recording = "" + record(Jdk.OLDEST, "-Xmixed", part);
    String jar = part + ".jar";
    Prejni.run(folder, "generate", "-cp", "classes", recording).assertClean();
    Outcome rules =
        Prejni.run(folder, "generate", "-cp", "classes", recording, "--format=proguard");
    Files.writeString(
        folder.resolve(part + ".pro"),
        rules.assertClean().out()
            + "-keep class p.Main { public static void main(...); native <methods>; }\n"
            + "-dontwarn -dontnote -dontoptimize -injars classes -outjars "
            + jar);
    Jvm proguard = Jvm.on(Jdk.OLDEST).options("-XX:TieredStopAtLevel=1");
    run(proguard, "" + PROGUARD, "proguard.ProGuard", "@" + part + ".pro");
    Prejni.run(folder, "check", "-cp", jar, recording).assertClean();
    run(Jvm.on(Jdk.OLDEST), jar, "p.Main", part, "and a listener that the recording never saw");
  }
}
