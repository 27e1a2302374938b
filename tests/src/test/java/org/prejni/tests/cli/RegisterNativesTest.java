package org.prejni.tests.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.prejni.tests.cli.Compilers.compile;
import static org.prejni.tests.cli.Samples.json;
import static org.prejni.tests.cli.Samples.write;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.prejni.tests.support.Jdk;
import org.prejni.tests.support.Jvm;
import org.prejni.tests.support.Outcome;

/** prejni_register_natives, with rows made by hand. */
class RegisterNativesTest {
  @SuppressWarnings("NullAway.Init")
  @TempDir
  static Path folder;

  @BeforeAll
  static void build() throws IOException {
    Samples.compile(
        folder,
        """
        package p;
        import java.lang.instrument.*;
        import java.net.*;
        import java.util.concurrent.Callable;
        class Early {
          static final int FIRST = one();
          static { System.out.println("initialised"); }
          static native int one();
          native int take(Early[] others);
          static int plain() { return 0; }
        }
        class Other { static native int one(); static native int two(); }
        class Wrapped {
          static int one() { return 10 + wrapped_one(); }
          static native int wrapped_one();
        }
        class Main {
          static native void register(int table, ClassLoader loader);
          static native void unbind();
          public static void premain(String options, Instrumentation agent) {
            ClassFileTransformer none = new ClassFileTransformer() {};
            agent.addTransformer(none);
            agent.setNativeMethodPrefix(none, "wrapped_");
          }
          static void show(Callable<?> step) throws Exception {
            try {
              System.out.println(step.call());
            } catch (UnsatisfiedLinkError e) {
              System.out.println(e.getMessage().startsWith("prejni") ? e.getMessage() : "unlinked");
            } catch (IllegalArgumentException e) {
              System.out.println(e.getMessage());
            }
          }
          static void step(int table, ClassLoader loader) throws Exception {
            show(() -> { register(table, loader); return "registered"; });
          }
          public static void main(String[] arguments) throws Exception {
            System.load(arguments[0]);
            step(0, null);
            show(() -> Early.FIRST + " " + new Early().take(null) + " " + Wrapped.one());
            step(1, null);
            show(Early::one);
            show(Other::two);
            step(2, null);
            unbind();
            show(Early::one);

            URL classes = Main.class.getProtectionDomain().getCodeSource().getLocation();
            ClassLoader loader = new URLClassLoader(new URL[] {classes}, null);
            step(3, loader);
            var one = loader.loadClass("p.Other").getDeclaredMethod("one");
            one.setAccessible(true);
            show(() -> one.invoke(null));
            show(Other::one);
            unbind();
          }
        }
        """);
    Files.writeString(
        folder.resolve("t.c"),
        """
        #include <prejni/prejni.h>
        #define UNUSED __attribute__((unused))
        static jint one(UNUSED JNIEnv *env, UNUSED jclass klass) { return 1; }
        static jint two(UNUSED JNIEnv *env, UNUSED jclass klass) { return 2; }
        static jint take(UNUSED JNIEnv *env, UNUSED jobject self, UNUSED jobject all) { return 3; }
        /* The package was called q, before it was shaded. */
        static const prejni_native good[] = {
            PREJNI_STATIC_NATIVE(one, "q/Early", "one", "()I"),
            PREJNI_NATIVE(take, "q/Early", "take", "([Lq/Early;)I"),
            PREJNI_NATIVE(one, "q/Early", "absent", "()I", PREJNI_OPTIONAL),
            PREJNI_STATIC_NATIVE(one, "q/Early", "plain", "()I", PREJNI_OPTIONAL),
            PREJNI_NATIVE(one, "q/Absent", "one", "()I", PREJNI_OPTIONAL),
            PREJNI_STATIC_NATIVE(one, "q/Wrapped", "one", "()I")};
        static const prejni_native bad[] = {
            PREJNI_STATIC_NATIVE(two, "q/Early", "one", "()I"),
            PREJNI_STATIC_NATIVE(two, "q/Early", "plain", "()I"),
            PREJNI_STATIC_NATIVE(two, "q/Other", "two", "()I"),
            PREJNI_NATIVE(two, "q/Other", "one", "()I"),
            PREJNI_STATIC_NATIVE(two, "q/Other", "twoo", "()I"),
            PREJNI_STATIC_NATIVE(two, "p.Other", "two", "()I"),
            PREJNI_STATIC_NATIVE(two, "q/Absent", "two", "()I")};
        static const prejni_native other[2] = {PREJNI_STATIC_NATIVE(one, "q/Other", "one", "()I")};
        static prejni_table *table;

        JNIEXPORT void JNICALL Java_p_Main_register(JNIEnv *env, UNUSED jclass klass, jint which,
                                                    jobject loader) {
            static const prejni_relocation moved = {"q", "p"};
            const prejni_native *rows[] = {good, bad, other, other};
            const size_t counts[] = {PREJNI_COUNT(good), PREJNI_COUNT(bad), 2, 1};
            prejni_options options = PREJNI_OPTIONS_INIT;
            options.loader = loader;
            options.relocations = &moved;
            options.relocation_count = 1;
            JavaVM *vm;
            (*env)->GetJavaVM(env, &vm);
            if (table != NULL || prejni_bind_with(vm, NULL, 0, &options, &table) == PREJNI_OK) {
                prejni_register_natives(env, table, rows[which], counts[which]);
            }
        }
        JNIEXPORT void JNICALL Java_p_Main_unbind(UNUSED JNIEnv *env, UNUSED jclass klass) {
            prejni_unbind(table);
            table = NULL;
        }
        """);
    compile(folder, "cc -std=c11 -shared t.c libprejni.a -o t.so");
    byte[] manifest = json("Premain-Class: p.Main\nCan-Set-Native-Method-Prefix: true\n");
    write(folder.resolve("wrapper.jar"), Samples.jar(Map.of("META-INF/MANIFEST.MF", manifest)));
  }

  static List<Jvm> jvms() {
    return List.of(Jvm.on(Jdk.OLDEST).options("-Xcheck:jni"), Jvm.on(Jdk.NEWEST).agent());
  }

  @ParameterizedTest
  @MethodSource("jvms")
  void registersAllOrNothingWithTheTablesOptionsUntilItIsUnbound(Jvm jvm) {
    jvm.classPath("" + folder).options("-javaagent:" + folder.resolve("wrapper.jar"));
    assertEquals(
        """
        registered
        initialised
        1 3 11
        prejni cannot bind a table; 5 mismatches:
          p.Early has the method "int plain()", but it is not native
          p.Other has no method "int one()"; it has "static int one()"
          p.Other has no method "static int twoo()"; it has "static int two()"
          p.Other is written with dots; JNI takes slashes, and $ for a nested class
          p.Absent was not found (java.lang.NoClassDefFoundError: p/Absent)
        1
        unlinked
        native method 1 of a prejni table is incomplete; check the count
        unlinked
        registered
        1
        unlinked
        """,
        Outcome.of(jvm.process("p.Main", folder + "/t.so")).assertClean().out());
  }
}
