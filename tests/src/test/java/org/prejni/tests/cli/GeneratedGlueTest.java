package org.prejni.tests.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.prejni.tests.cli.Compilers.attempt;
import static org.prejni.tests.cli.Compilers.compile;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.prejni.tests.support.Jdk;
import org.prejni.tests.support.Jvm;
import org.prejni.tests.support.Outcome;

/** Bindings that are built on a generated header, and run. */
class GeneratedGlueTest {
  @TempDir Path folder;

  private void generate(String inputs) {
    Prejni.run(folder, ("generate -cp . -o ids.h " + inputs).split(" ")).assertClean();
  }

  private String run(String... options) {
    Jvm jvm = Jvm.on(Jdk.OLDEST).classPath("" + folder).options("-Xcheck:jni").options(options);
    return Outcome.of(jvm.process("p.Main", folder + "/t.so")).assertClean().out();
  }

  @Test
  void anAnnotatedBindingConvertsArgumentsAndExportsOnlyItsEntryPoints() throws IOException {
    Samples.compile(
        folder,
        """
        package p;
        import org.prejni.annotations.UsedByNative;
        @UsedByNative(optional = true) class Extra { @UsedByNative int x; native void run(); }
        class Main {
          @UsedByNative(afterClose = java.sql.SQLException.class) long address;
          @UsedByNative(optional = true) int removed;
          @UsedByNative Main(long j) { System.out.println("new " + j); }
          @UsedByNative void take(long j) { System.out.println(j); }
          @UsedByNative void take(double d) { System.out.println(d); }
          @UsedByNative static String all(
              boolean z, byte b, char c, short s, int i, float f, int[] array) {
            return z + " " + b + " " + c + " " + s + " " + i + " " + f + " " + array.length;
          }
          static native String call(int[] array);
          native void use();
          public static void main(String[] arguments) {
            System.load(arguments[0]);
            System.out.println(call(new int[7]));
            try {
              new Main(0).use();
            } catch (Exception e) {
              System.out.println(e);
            }
          }
        }
        """);
    generate("");
    Files.delete(folder.resolve("p/Extra.class"));
    Samples.rename(folder.resolve("p/Main.class"), Map.of("removed", "renamed"));
    Files.writeString(
        folder.resolve("load.cpp"),
        """
        #include "ids.h"
        PREJNI_ON_LOAD(ids, NULL, NULL);
        extern "C" void JNICALL Extra_run(JNIEnv *, jobject) {}
        extern "C" void JNICALL Main_use(JNIEnv *env, jobject self) {
            if (!prejni_is_bound(ids.Main.f_removed) && !prejni_is_bound(ids.Extra.f_x)) {
                PREJNI_USE_PEER(char *, peer, env, self, ids.Main.f_address);
                (void)peer;
            }
        }
        """);
    Files.writeString(
        folder.resolve("call.c"),
        """
        #include "ids.h"
        jstring JNICALL Main_call(JNIEnv *env, jclass klass, jintArray array) {
            jobject made = ids_Main_new(env, -2);
            (void)klass;
            ids_Main_take_long(env, made, -1);
            (*env)->ExceptionCheck(env);
            ids_Main_take_double(env, made, 2);
            (*env)->ExceptionCheck(env);
            return ids_Main_all(env, true, -3, 'c', -4, -5, 6, array);
        }
        """);
    compile(folder, "c++ -std=c++11 -c load.cpp");
    compile(folder, "cc -std=c11 -Wconversion -shared call.c load.o libprejni.a -lstdc++ -o t.so");
    assertEquals(
        "new -2\n-1\n2.0\ntrue -3 c -4 -5 6.0 7\nnew 0\njava.sql.SQLException: p.Main is closed\n",
        run());
    assertEquals(
        "JNI_OnLoad\nJNI_OnUnload\n",
        Outcome.of("nm", "-Dj", "--defined-only", folder + "/t.so").assertClean().out());
    attempt(folder, "cc -shared load.o libprejni.a -o half.so")
        .assertStatus(1)
        .assertPrinted("Main_call");
  }

  @Test
  void anOptionalPackageLoadsFromAMinimisedJar() throws IOException {
    Samples.compile(folder, "package p.io; class Unused { long at; int size; native void f(); }");
    Samples.compile(folder, "package p2; class Other {}");
    Samples.compile(
        folder,
        """
        package p;
        class Main {
          static int kept = 7;
          static native int read();
          public static void main(String[] arguments) {
            try {
              System.load(arguments[0]);
              System.out.println(read());
            } catch (UnsatisfiedLinkError e) {
              System.out.println(e.getMessage());
            }
          }
        }
        """);
    generate(
        "--optional p.* --package p p.Main:kept p.io.Unused:size --peer p.io.Unused:at p2.Other:");
    Files.writeString(
        folder.resolve("t.c"),
        """
        #include "ids.h"
        PREJNI_ON_LOAD(ids, NULL, NULL);
        void JNICALL Unused_f(JNIEnv *env, jobject self) { (void)env, (void)self; }
        jint JNICALL Main_read(JNIEnv *env, jclass klass) {
            (void)klass;
            return prejni_get_static_int(env, ids.Main.f_kept);
        }
        """);
    compile(folder, "cc -std=c11 -shared t.c libprejni.a -o t.so");
    Files.delete(folder.resolve("p/io/Unused.class"));
    assertEquals("7\n", run());
    Files.delete(folder.resolve("p2/Other.class"));
    assertTrue(run().contains("1 mismatch:\n  p2.Other was not found"));
  }

  @Test
  void aWrongSignatureDoesNotCompile() throws IOException {
    Samples.compile(folder, "package p; class A { native void f(long j, String s, Error e); }");
    generate("p.A");
    String start = "#include \"ids.h\"\nPREJNI_BEGIN_ void A_f(JNIEnv *, jobject, ";
    for (String[] each :
        new String[][] {
          {"cc -std=c11 -x c", "jint, jstring, jthrowable"},
          {"c++ -std=c++11 -x c++", "jlong, jobject, jthrowable"}
        }) {
      Files.writeString(
          folder.resolve("right"), start + "jlong, jstring, jthrowable); PREJNI_END_");
      compile(folder, each[0] + " -fsyntax-only right");
      Files.writeString(folder.resolve("wrong"), start + each[1] + "); PREJNI_END_");
      attempt(folder, each[0] + " -fsyntax-only wrong").assertStatus(1).assertPrinted("conflict");
    }
  }

  @Test
  void aFailedLoadIsUndoneAndCanBeTriedAgain() throws IOException {
    Samples.compile(
        folder,
        """
        package p;
        class Late { static native int one(); }
        class Main {
          static int attempts;
          static boolean setUp() { return ++attempts > 1; }
          static void tearDown() { System.out.println("torn down"); }
          public static void main(String[] arguments) {
            for (int i = 0; i < 2; i++) {
              try {
                System.load(arguments[0]);
                System.out.println(Late.one());
              } catch (UnsatisfiedLinkError e) {
                System.out.println(e.getMessage().lines().findFirst().get());
              }
            }
          }
        }
        """);
    generate("p.Late p.Main:setUp,tearDown");
    Files.writeString(
        folder.resolve("t.c"),
        """
        #include "ids.h"
        static bool set_up(JavaVM *vm, JNIEnv *env, prejni_table *table) {
            bool is_fine = vm != NULL && prejni_ready(env, table) && ids_Main_setUp(env);
            return !(*env)->ExceptionCheck(env) && is_fine;
        }
        static void tear_down(JavaVM *vm) {
            JNIEnv *env;
            (*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_6);
            ids_Main_tearDown(env);
            (*env)->ExceptionCheck(env);
        }
        static const prejni_options options = {.size = sizeof options, .at_first_use = true};
        PREJNI_ON_LOAD_WITH(ids, &options, set_up, tear_down);
        jint JNICALL Late_one(JNIEnv *env, jclass klass) { return env != NULL && klass != NULL; }
        """);
    compile(folder, "cc -std=c11 -shared t.c libprejni.a -o t.so");
    assertEquals("the library's set-up failed\n1\n", run());
    Samples.rename(folder.resolve("p/Late.class"), Map.of("one", "two"));
    assertEquals(
        "the library's set-up failed\ntorn down\nprejni cannot bind a table; 1 mismatch:\n", run());
  }

  @Test
  void hostileNativesWorkByEitherKindOfName() throws IOException {
    Samples.compile(
        folder,
        """
        package p;
        class Main {
          static class In_ner { static native int größe(); }
          static native int a_1();
          static native int a$1();
          static native int a_int();
          static native int a(int i);
          static native int a(String[] s);
          static native int d(java.util.Date d);
          static native int d(java.sql.Date d);
          static native int quote();
          static native int digit();
          static native int 𝒳();
          public static void main(String[] arguments) {
            System.load(arguments[0]);
            int[] all = {In_ner.größe(), a_1(), a$1(), a_int(), a(0), a(null),
                d((java.util.Date) null), d((java.sql.Date) null), quote(), digit(), 𝒳()};
            System.out.println(java.util.Arrays.stream(all).distinct().count());
          }
        }
        """);
    Samples.rename(folder.resolve("p/Main.class"), Map.of("quote", "\"\\*??=%s\n", "digit", "7up"));
    for (String naming : List.of("--java-names", "--name=ids")) {
      generate("--package p " + naming);
      boolean isExported = naming.equals("--java-names");
      // Each function returns its own number. Those with JNI's names are left for the JVM to find.
      StringBuilder source = new StringBuilder("#include \"ids.h\"\n");
      source.append(isExported ? "" : "PREJNI_ON_LOAD(ids, NULL, NULL);\n");
      Files.readAllLines(folder.resolve("ids.h")).stream()
          .filter(line -> line.contains(" JNICALL "))
          .forEach(line -> source.append(line.replace(";", "{ return __LINE__; }\n")));
      Files.writeString(folder.resolve("t.cpp"), source);
      compile(folder, "c++ -std=c++11 -shared t.cpp libprejni.a -o t.so");
      assertEquals("11\n", run());
    }
    String header = Files.readString(folder.resolve("ids.h"));
    for (String name :
        List.of(
            "Main_a_StringArray",
            "p_Main__native_m_a__I",
            "p_Main__native_m_a_11",
            "p_Main__native_m_d__Ljava_sql_Date_2")) {
      assertTrue(header.contains(" " + name + "("), name);
    }
    assertTrue(header.chars().allMatch(c -> c < 0x80));
  }

  @Test
  void aShortNameThatTwoWantGoesToNeither() throws IOException {
    Samples.compile(folder, "package p; class Date { void at(int i) {} } class EOF { int x; }");
    generate("p.Date p.EOF java.util.Date:getTime java.lang.StringBuilder:insert(int,char[]),new");
    String start = "#include <stdio.h>\n#include \"ids.h\"\nuint64_t f(void) { return ";
    Files.writeString(
        folder.resolve("t.c"),
        start
            + """
            ids.p_Date.m_at.bits + ids.p_Date.m_at__I.bits + ids.p_EOF.f_x.bits +
            ids.StringBuilder.m_insert.bits + ids.StringBuilder.init_String.bits +
            sizeof &ids_p_Date_at + sizeof &ids_java_util_Date_getTime + sizeof &ids_EOF_new +
            sizeof &ids_StringBuilder_new_void + sizeof &ids_StringBuilder_new_CharSequence; }
            """);
    compile(folder, "cc -std=c11 -fsyntax-only t.c");
    Files.writeString(folder.resolve("t.c"), start + "ids.Date.klass.bits; }");
    attempt(folder, "cc -std=c11 -fsyntax-only t.c").assertStatus(1).assertPrinted("no member");
  }
}
