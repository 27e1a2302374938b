package org.prejni.tests.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.prejni.tests.cli.Compilers.compile;
import static org.prejni.tests.cli.Samples.json;
import static org.prejni.tests.cli.Samples.write;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.prejni.tests.support.Build;
import org.prejni.tests.support.Jdk;
import org.prejni.tests.support.Jvm;
import org.prejni.tests.support.Outcome;

class GenerateTest {
  private static final String EVERYTHING =
      "'allDeclaredFields': true, 'allDeclaredMethods': true, 'allDeclaredConstructors': true";

  private static Outcome generate(Path folder, String manifest, String... options)
      throws IOException {
    write(folder.resolve("m.json"), json(manifest));
    List<String> arguments = new ArrayList<>(List.of("generate", "-cp", ".", "m.json"));
    arguments.addAll(List.of(options));
    return Prejni.run(folder, arguments.toArray(String[]::new));
  }

  private static List<String> slots(Outcome outcome) {
    return outcome
        .assertClean()
        .out()
        .lines()
        .filter(line -> line.matches("    (union \\{ )?prejni_\\w+ .*"))
        .map(line -> line.replaceAll("^ *(union \\{ )?|[,;].*", "") + ";")
        .toList();
  }

  @Test
  void typesEachSlotAndTakesTheNearestMember(@TempDir Path folder) throws IOException {
    Samples.compileClasses(folder);
    String manifest =
        """
        [{'name': 'p.Child', 'methods': [{'name': 'self'}, {'name': 'onDone'}, {'name': '<init>'}],
          'fields': [{'name': 'x'}, {'name': 'created'}, {'name': 'SIDES'}, {'name': 'gone'}]},
         {'name': 'p.Base$Inner[]'}]
        """;
    Outcome outcome = generate(folder, manifest).assertPrinted("\"self\", \"()Lp/Child;\"");
    assertEquals(
        List.of(
            "prejni_class klass;",
            "prejni_class klass;",
            "prejni_constructor init;",
            "prejni_int_constant f_SIDES;",
            "prejni_static_long_field f_created;",
            "prejni_object_field f_gone;",
            "prejni_method m_onDone__I;",
            "prejni_method m_self;",
            "prejni_long_field f_x;"),
        slots(outcome));
    assertEquals(
        """
        -keep,includedescriptorclasses class p.Base$Inner {
        }

        -keep,includedescriptorclasses class p.Child {
            <init>();
            p.Gone gone;
            java.lang.Object self();
            p.Child self();
            long x;
        }

        -keep,includedescriptorclasses class p.Shape {
            int SIDES;
        }

        -keep,includedescriptorclasses class p.Base {
            long created;
            void onDone(int);
        }
        """,
        generate(folder, manifest, "--format", "proguard")
            .assertClean()
            .out()
            .replaceFirst("#.*\n\n", ""));
  }

  @Test
  void takesTheInheritedMemberThatJniFinds(@TempDir Path folder) throws IOException {
    Samples.compile(
        folder,
        """
        interface Old { int LIMIT = 1; default int size() { return 1; } int area(); }
        interface New extends Old { default int size() { return 2; } }
        interface Wide { long width = 3; int count = 4; int area(); }
        class Root { static int LIMIT = 5; public int area() { return 6; } }
        class Base extends Root implements Old {
          static int width = 7, count = 8;
          public static int shown = 9, hidden = 10;
        }
        class Child extends Base implements Wide, New { private static final int hidden = 11; }
        class Main {
          static native String read(Child child);
          public static void main(String[] arguments) {
            System.load(arguments[0]);
            System.out.println(read(new Child()));
          }
        }
        """);
    String manifest =
        """
        [{'name': 'Child', 'allPublicFields': true,
          'fields': [{'name': 'LIMIT'}, {'name': 'width'}, {'name': 'count'}],
          'methods': [{'name': 'size'}, {'name': 'area'}]},
         {'name': 'New', 'allPublicMethods': true, 'methods': [{'name': 'hashCode'}]}]
        """;
    String rules = generate(folder, manifest, "--format", "proguard").assertClean().out();
    assertEquals(
        "Child { } Old { int LIMIT; } Root { int area(); } Wide { int count; } Base { int shown; }"
            + " New { int size(); } Wide { long width; }"
            + " New { int size(); } Old { int area(); } java.lang.Object { int hashCode(); }",
        rules.replaceAll("#.*|-keep\\S* class", "").strip().replaceAll("\\s+", " "));

    generate(folder, manifest, "-o", "ids.h").assertClean();
    write(
        folder.resolve("read.c"),
        """
        #include "ids.h"
        #include <stdio.h>
        JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *vm, void *reserved) {
            static prejni_table *table;
            (void)reserved;
            return prejni_bind(vm, ids_members, ids_count, &table) ? JNI_ERR : JNI_VERSION_1_8;
        }
        JNIEXPORT jstring JNICALL Java_Main_read(JNIEnv *env, jclass main, jobject child) {
            char text[64];
            (void)main;
            snprintf(text, sizeof text, "%d %d %d %d",
                     prejni_get_int_constant(env, ids.Class_Child.f_LIMIT),
                     (int)prejni_get_long_constant(env, ids.Class_Child.f_width),
                     prejni_get_int_constant(env, ids.Class_Child.f_count),
                     prejni_call_int(env, child, ids.Class_Child.m_size));
            (*env)->ExceptionDescribe(env);
            return (*env)->NewStringUTF(env, text);
        }
        """
            .getBytes(UTF_8));
    compile(folder, "cc -std=c11 -shared read.c libprejni.a -o t.so");
    Jvm jvm = Jvm.on(Jdk.OLDEST).classPath("" + folder).options("-Xcheck:jni");
    String[] main = {"Main", "" + folder.resolve("t.so")};
    assertEquals("1 3 4 2\n", Outcome.of(jvm.process(main)).assertClean().out());
    jvm.agent("strict", "manifest=" + folder.resolve("m.json"));
    assertEquals("1 3 4 2\n", Outcome.of(jvm.process(main)).assertClean().out());
  }

  /**
   * Users check such headers in. The stored one is as version 0.1.0 wrote it, and never changes.
   * The code that was written for it must work with a new header too.
   */
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aStoredTableStillCompilesBindsAndPassesCheck(boolean isStored, @TempDir Path folder)
      throws IOException {
    Samples.compile(
        folder,
        """
        package p;
        final class Kinds {
          static final int LIMIT = 1;
          static final String NAME = "ab";
          static long created = 3;
          static int[] shared = new int[4];
          double weight = 5;
          String label = "abcdef";
          int größe;
          Kinds(int size) {
            größe = size;
          }
          int add(int amount, String[] unused) {
            return größe + amount;
          }
          static short nine() {
            return 9;
          }
          static native String describe();
          public static void main(String[] arguments) {
            System.load(arguments[0]);
            System.out.println(describe());
          }
        }
        """);
    if (isStored) {
      Files.copy(Build.source().resolve("tests/cli/ids-0.1.0.h.txt"), folder.resolve("ids.h"));
    } else {
      String manifest =
          """
          [{'name': 'p.Kinds[]'}, {'name': 'p.Kinds', 'allDeclaredFields': true,
            'methods': [{'name': '<init>'}, {'name': 'add'}, {'name': 'nine'}]}]
          """;
      generate(folder, manifest, "-o", "ids.h").assertClean();
    }
    Files.writeString(
        folder.resolve("use.c"),
        """
        #include "ids.h"
        #include <stdio.h>
        PREJNI_CHECKABLE(ids_members);
        JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *vm, void *reserved) {
            static prejni_table *table;
            (void)reserved;
            return prejni_bind(vm, ids_members, ids_count, &table) ? JNI_ERR : JNI_VERSION_1_8;
        }
        JNIEXPORT jstring JNICALL Java_p_Kinds_describe(JNIEnv *env, jclass unused) {
            char text[64];
            jobject kinds = prejni_new(env, ids.p_Kinds.init__I, 7);
            jstring name = prejni_get_object_constant(env, ids.p_Kinds.f_NAME);
            jarray shared = prejni_get_static_object(env, ids.p_Kinds.f_shared);
            jstring label = prejni_get_object(env, kinds, ids.p_Kinds.f_label);
            (void)unused;
            snprintf(text, sizeof text, "%d %d %d %d %g %d %d %d %d",
                     prejni_get_int_constant(env, ids.p_Kinds.f_LIMIT),
                     (*env)->GetStringLength(env, name),
                     (int)prejni_get_static_long(env, ids.p_Kinds.f_created),
                     (*env)->GetArrayLength(env, shared),
                     prejni_get_double(env, kinds, ids.p_Kinds.f_weight),
                     (*env)->GetStringLength(env, label),
                     prejni_get_int(env, kinds, ids.p_Kinds.f_gr_000f6_000dfe),
                     prejni_call_int(env, kinds, ids.p_Kinds.m_add__I_3Ljava_lang_String_2, 1, NULL),
                     prejni_call_static_short(env, ids.p_Kinds.m_nine));
            return (*env)->NewStringUTF(env, text);
        }
        """);
    compile(folder, "c++ -std=c++11 -fsyntax-only -x c++ ids.h");
    compile(folder, "cc -std=c11 -shared use.c libprejni.a -o t.so");
    Prejni.run(folder, "check", "-cp", ".", "--table", "t.so")
        .assertClean()
        .assertPrinted("Found 2 classes and 10 members; 0 errors");

    Jvm jvm = Jvm.on(Jdk.OLDEST).classPath("" + folder);
    String[] main = {"p.Kinds", "" + folder.resolve("t.so")};
    assertEquals("1 2 3 4 5 6 7 8 9\n", Outcome.of(jvm.process(main)).assertClean().out());
    // A table's members count as look-ups, so this JVM replaces the last one's report.
    Path report = Files.writeString(folder.resolve("report"), "earlier");
    jvm.environment("JAVA_TOOL_OPTIONS", "-agentpath:" + Build.agent() + "=report=" + report);
    assertEquals("1 2 3 4 5 6 7 8 9\n", Outcome.of(jvm.process(main)).assertClean().out());
    assertTrue(Files.readString(report).contains("double weight"));
  }

  @Test
  void anOverloadRenamesNothing(@TempDir Path folder) throws IOException {
    String manifest = "[{'name': 'A', " + EVERYTHING + "}]";
    String members = "A() {} void m() {} void n(java.util.Date date) {}";
    Samples.compile(folder, "class A {" + members + "}");
    List<String> before = slots(generate(folder, manifest));
    Samples.compile(
        folder,
        "class A { A(int i) {} void m(int i) {} void n(java.sql.Date d) {} int m;" + members + "}");
    List<String> after = slots(generate(folder, manifest));
    assertEquals(List.of(4, 8), List.of(before.size(), after.size()));
    assertTrue(after.containsAll(before), () -> before + " became " + after);
  }

  @Test
  void aMissWritesNothing(@TempDir Path folder) throws IOException {
    Path header = write(folder.resolve("ids.h"), json("as before"));
    generate(folder, "[{'name': 'java.lang.Long', 'fields': [{'name': 'valu'}]}]", "-o", "ids.h")
        .assertStatus(1)
        .assertPrinted("it has \"long value\"");
    assertEquals("as before", Files.readString(header));
  }

  @Test
  void hostileNamesCompileAsCAndCxxAndBind(@TempDir Path folder) throws IOException {
    Samples.compile(
        folder,
        """
        class NULL { int errno, unix, klass, EOF, init; }
        class struct {
          int auto, template, _Bool, a$b, a_00024b, a_b, a__b, a_1b, a_, größe, 名前, 𝒳;
          int quote, comment, trigraph, control, bidi, twinA;
          long twinB;
          static final String MAX_VALUE = "";
          static { System.gc(); }
          void a(int i) {}
          void a__I() {}
          void a(int[] i) {}
          void a(struct s, NULL[][] n) {}
          int returnsA() { return 0; }
          long returnsB() { return 0; }
          static void delete() {}
        }
        class Main {
          static native int read(struct object);
          public static void main(String[] arguments) {
            System.load(arguments[0]);
            struct object = new struct();
            object.größe = 42;
            System.out.println(read(object));
          }
        }
        """);
    Samples.rename(
        folder.resolve("struct.class"),
        Map.of(
            "quote", "\"'\\%s",
            "comment", "*} #x",
            "trigraph", "??=??)",
            "control", "\n\0" + (char) 0xd800 + "7",
            "bidi", Character.toString(0x202e),
            "twinA", "twin",
            "twinB", "twin",
            "returnsA", "returns",
            "returnsB", "returns"));
    // A member's name can't hold a slash, so "*/" needs a package that ends in a star.
    Samples.compile(folder, "package q; class C {}");
    Samples.rename(folder.resolve("q/C.class"), Map.of("q/C", "q*/1C"));
    write(folder.resolve("q*/1C.class"), Files.readAllBytes(folder.resolve("q/C.class")));

    String manifest =
        "[{'name': 'NULL', %1$s}, {'name': 'struct', %1$s}, {'name': 'q*.1C', %1$s}]"
            .formatted(EVERYTHING);
    generate(folder, manifest, "-o", "ids.h").assertClean();
    generate(folder, "[]", "--name", "none", "-o", "none.h").assertClean();
    generate(folder, "[{'name': 'NULL'}]", "-o", "other.h").assertClean();
    write(
        folder.resolve("bind.c"),
        """
        #include <errno.h>
        #include "ids.h"
        #include "none.h"
        JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *vm, void *reserved) {
            static prejni_table *table;
            (void)reserved;
            return prejni_bind(vm, ids_members, ids_count, &table) ? JNI_ERR : JNI_VERSION_1_8;
        }
        """
            .getBytes(UTF_8));
    write(
        folder.resolve("read.cpp"),
        """
        #include "ids.h"
        #include "none.h"
        extern "C" JNIEXPORT jint JNICALL Java_Main_read(JNIEnv *env, jclass, jobject object) {
            return prejni_get_int(env, object, ids.Class_struct.f_gr_000f6_000dfe) + ids_count;
        }
        """
            .getBytes(UTF_8));
    compile(folder, "c++ -std=c++11 -c read.cpp");
    // A smaller table of the same name comes first in the link, and must not stand in for it.
    compile(folder, "cc -std=c11 -shared -x c other.h -x none bind.c read.o libprejni.a -o t.so");
    ProcessBuilder main =
        Jvm.on(Jdk.OLDEST).classPath("" + folder).process("Main", "" + folder.resolve("t.so"));
    int rows = 3 + 6 + 28 + 1;
    assertEquals(42 + rows + "\n", Outcome.of(main).assertClean().out());

    String rules = generate(folder, manifest, "--format=proguard").assertClean().out();
    assertTrue(rules.contains("    int ????s;\n    int ????x;\n"), rules);
    assertTrue(rules.contains("class q?.1C {"), rules);
  }
}
