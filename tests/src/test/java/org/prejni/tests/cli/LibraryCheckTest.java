package org.prejni.tests.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.prejni.tests.cli.Samples.json;
import static org.prejni.tests.cli.Samples.write;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.prejni.tests.support.Build;
import org.prejni.tests.support.Jdk;
import org.prejni.tests.support.Jvm;
import org.prejni.tests.support.Outcome;

/** {@code check --library} and {@code --relocate}, on the libraries of {@code tests/cli}. */
class LibraryCheckTest {
  /** {@code Main} prints the methods that the JVM cannot link. */
  private static final String CLASSES =
      """
      package p;
      class Named {
        static native void plain();
        static native void under_scoreé();
        static native void longOnly();
        static native void over(int a);
        static native void over(String[] a);
        static native void over(long a);
        static native void misspelt();
        static native void both();
        static native void both(int a);
        static native void mangled();
        static native void hidden();
        static class Inner { static native void inner(); }
      }
      class Tabled {
        static native void first();
        static native void second(Named a);
        static native void third(long a);
      }
      class Twin { static native void first(); }
      class Built {
        static native void stacked(long a);
        static native void unheard(long a);
      }
      class Main {
        public static void main(String[] arguments) throws Exception {
          System.load(arguments[0]);
          var unlinked = new java.util.TreeSet<String>();
          for (Class<?> c : new Class<?>[] {Named.class, Named.Inner.class, Tabled.class, Twin.class, Built.class}) {
            for (var method : c.getDeclaredMethods()) {
              try {
                method.invoke(null, java.util.Arrays.stream(method.getParameterTypes())
                    .map(type -> type.isPrimitive() ? (Object) 0 : null).toArray());
              } catch (java.lang.reflect.InvocationTargetException e) {
                unlinked.add(c.getName() + " " + method.getName());
              }
            }
          }
          System.out.print(unlinked);
        }
      }
      """;

  private static final String REPORT =
      """
      error: p.Built: the native method "static void unheard(long)" is neither registered nor \
      exported as Java_p_Built_unheard
      warning: p.Named: the native method "static void both(int)" shares Java_p_Named_both with \
      its overloads; give each its long name
      error: p.Named: the native method "static void hidden()" is not exported: \
      Java_p_Named_hidden is hidden; give it JNIEXPORT, and list it in any version script
      error: p.Named: the native method "static void mangled()" is not exported: \
      Java_p_Named_mangled has the C++ name _Z20Java_p_Named_mangledP7JNIEnv_P7_jclass; \
      declare it extern "C"
      error: p.Named: the native method "static void misspelt()" is neither registered nor \
      exported as Java_p_Named_misspelt; Java_p_Named_mispelt is exported
      error: p.Named: the native method "static void over(long)" is neither registered nor \
      exported as Java_p_Named_over__J; Java_p_Named_over__Ljava_lang_Long_2 is exported
      error: p.Tabled: the native method "static void third(long)" is neither registered nor \
      exported as Java_p_Tabled_third; "void third(int)" is registered
      error: p.Twin: the native method "static void first()" is neither registered nor \
      exported as Java_p_Twin_first
      warning: a JNINativeMethod has "void third(int)", which no class declares as native
      Found 11 native methods (8 exported, 2 registered, 1 unverified); 7 errors, 2 warnings
      """;

  private static final String ROWS =
      """
      package %s;
      class Base { Child next; native void inherited(); }
      class Child extends Base {
        native void own(Child other);
        native void notStatic();
        void inJava() {}
      }
      class Fine extends Exception { private Fine(String message) {} }
      class Shrunk extends Exception {}
      class Coded extends Exception { Coded(int code) {} }
      """;

  @SuppressWarnings("NullAway.Init")
  @TempDir
  static Path folder;

  @BeforeAll
  static void compile() throws IOException {
    Samples.compile(folder.resolve("classes"), CLASSES);
    Samples.compile(folder.resolve("rows"), ROWS.formatted("rows"));
    Samples.compile(folder.resolve("shaded"), ROWS.formatted("net.plugin"));
    Files.copy(Build.testLibrary("cli_natives"), folder.resolve("n.so"));
    Files.copy(Build.testLibrary("cli_native_rows"), folder.resolve("r.so"));
    // All that jni.h needs of a C library.
    write(folder.resolve("stdio.h"), new byte[0]);
  }

  private static Outcome check(String words) {
    return Prejni.run(folder, ("check " + words).split(" ", -1));
  }

  private static void build(String compiler, String words) {
    Path jni = Path.of(System.getProperty("java.home"), "include");
    List<String> command = new ArrayList<>(List.of(compiler, "-O2", "-shared", "-fPIC", "-I."));
    command.addAll(List.of("-I" + jni, "-I" + jni.resolve("linux")));
    command.addAll(
        List.of(
            "-I" + Build.source().resolve("include"), "-I" + Build.folder().resolve("include")));
    for (String word : words.split(" ", -1)) {
      command.add(
          word.equals("natives.c") ? "" + Build.source().resolve("tests/cli/natives.c") : word);
    }
    Outcome.of(new ProcessBuilder(command).directory(folder.toFile())).assertStatus(0);
  }

  private static String reportOn(String library) {
    return check("-cp classes --library " + library)
        .assertStatus(1)
        .output()
        .replace(library + ": ", "");
  }

  @Test
  void reportsWhatTheJvmCannotLink() {
    String report = reportOn("n.so");
    assertEquals(REPORT, report);
    List<String> unlinked =
        Pattern.compile("error: (\\S+): the native method \"static void (\\w+)")
            .matcher(report)
            .results()
            .map(match -> match.group(1) + " " + match.group(2))
            .toList();
    Jvm jvm = Jvm.on(Jdk.OLDEST).classPath(folder + "/classes");
    assertEquals(
        "" + unlinked, Outcome.of(jvm.process("p.Main", folder + "/n.so")).assertStatus(0).out());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "i686-linux-gnu",
        "armv7a-linux-gnueabihf -mthumb",
        "aarch64-linux-gnu",
        "aarch64-linux-gnu -Wl,--pack-dyn-relocs=relr",
        "aarch64_be-linux-gnu",
        "powerpc-linux-gnu",
        "powerpc64le-linux-gnu",
        "mips64el-linux-gnuabi64",
        "riscv64-linux-gnu -mno-relax"
      })
  void readsLibrariesForOtherProcessors(String target) {
    assumeTrue(
        Outcome.of("sh", "-c", "command -v clang && command -v ld.lld").status() == 0,
        "needs clang and lld");
    build("clang", "-nostdlib -nostdlibinc -fuse-ld=lld -o other.so natives.c --target=" + target);
    assertEquals(REPORT, reportOn("other.so"));
  }

  @Test
  void reportsAJniOnLoadThatAVersionScriptHides() throws IOException {
    Files.writeString(folder.resolve("java.map"), "{ global: Java_*; local: *; };");
    Files.writeString(folder.resolve("none.map"), "{ local: *; };");
    build("cc", "-o v.so natives.c -Wl,--version-script=java.map");
    check("-cp classes --library v.so")
        .assertPrinted("error: JNI_OnLoad will not be called: it is hidden");
    String noneExported = ": it has a table of native methods, and exports no JNI_OnLoad";
    build("cc", "-s -o v.so natives.c -Wl,--version-script=java.map");
    check("-cp classes --library v.so").assertPrinted("warning" + noneExported);
    build("cc", "-s -o v.so natives.c -Wl,--version-script=none.map");
    check("-cp classes --library v.so").assertPrinted("error" + noneExported);
  }

  @Test
  void losesOnlyTheHiddenNamesToStripping() {
    build("cc", "-s -o s.so natives.c");
    String hidden = "(hidden\\(\\)\").*";
    assertEquals(REPORT.replaceAll(hidden, "$1"), reportOn("s.so").replaceAll(hidden, "$1"));
  }

  @Test
  void joinsLibrariesAndOnlyWarnsOfAnotherOnesClasses() throws IOException {
    Samples.compile(folder.resolve("two"), "package a; class A { native void f(); }");
    Samples.compile(folder.resolve("two"), "package b; class B { native void g(); }");
    Files.writeString(folder.resolve("a.c"), "void Java_a_A_f(void) {}");
    Files.writeString(folder.resolve("b.c"), "void Java_b_B_g(void) {}");
    build("cc", "-o a.so a.c");
    build("cc", "-o b.so b.c");
    check("-cp two --library a.so")
        .assertStatus(0)
        .assertPrinted("warning: b.B: none of its native");
    check("-cp two --library a.so --strict").assertStatus(1).assertPrinted("as Java_b_B_g\n");
    check("-cp two --library a.so --library b.so --strict")
        .assertStatus(0)
        .assertPrinted("(2 exported,");
    check("-cp two --library n.so").assertStatus(1).assertPrinted("2 errors");
  }

  @Test
  void leavesOutWhatIsExcluded() {
    check(
            "-cp classes --library n.so --exclude p.T* --exclude p.Named:m*,over,both --exclude"
                + " p.Built:x")
        .assertPrinted("unheard(long)")
        .assertPrinted("hidden()")
        .assertPrinted("(8 exported, 2 registered, 1 unverified); 2 errors, 1 warning");
  }

  @Test
  void findsNoFunctionForANameThatTheJvmRefuses() throws IOException {
    Samples.compile(folder.resolve("digit"), "class D { native void x(); }");
    Samples.rename(folder.resolve("digit/D.class"), Map.of("x", "1x"));
    Files.writeString(folder.resolve("d.c"), "void Java_D_1x(void) {}");
    build("cc", "-o d.so d.c");
    check("-cp digit --library d.so").assertStatus(1).assertPrinted("\"void 1x()\"");
  }

  @Test
  void judgesPrejnisTablesAsTheLoadWouldAndFollowsShading() throws IOException {
    String expected =
        """
        m.json: warning: rows.Shrunk has no constructor "<init>(java.lang.String)"; it has \
        "<init>()"; prejni_throw cannot throw it
        r.so(members): warning: java.io.UncheckedIOException has no constructor \
        "<init>(java.lang.String)"; it has "<init>(java.io.IOException)"; prejni_throw cannot throw it
        r.so(members): error: rows.Shrunk has no constructor "<init>(java.lang.String)"; it has \
        "<init>()"; prejni_throw cannot throw it
        r.so: error: class rows.Gone is not on the class path
        r.so: error: rows.Child has the method "void inJava()", but it is not native
        r.so: error: rows.Child has no method "static void notStatic()"; it has "void notStatic()"
        r.so: error: rows.Child: the native method "void notStatic()" is neither registered nor \
        exported as Java_rows_Child_notStatic; "static void notStatic()" is registered
        Found 6 classes and 3 members; 2 native methods (0 exported, 2 registered, 0 unverified); \
        5 errors, 2 warnings
        """;
    String manifest =
        "[{'name': 'rows.Child', 'fields': [{'name': 'next'}], 'methods': [{'name': 'own',"
            + " 'parameterTypes': ['rows.Child']}]}, {'name': 'rows.Shrunk'}]";
    write(folder.resolve("m.json"), json(manifest));
    String inputs = " --library r.so --table r.so m.json";
    assertEquals(expected, check("-cp rows" + inputs).assertStatus(1).output());
    String shaded = check("-cp shaded --relocate rows=net.plugin" + inputs).output();
    assertEquals(
        expected.lines().sorted().toList(),
        shaded.replaceAll("net([._])plugin", "rows").lines().sorted().toList());
    check("-cp shaded --library r.so").assertPrinted("is registered for rows.Child");
    check("-cp rows --relocate rows" + inputs).assertStatus(2).assertPrinted("takes two packages");
  }

  @Test
  void acceptsAGeneratedHeaderInSeveralFiles() throws IOException {
    Samples.compile(folder.resolve("g"), "package g; class G { long n; static native void f(); }");
    Prejni.run(folder, "generate", "-cp", "g", "g.G", "-o", "ids.h").assertStatus(0);
    Files.writeString(
        folder.resolve("g1.c"),
        "#include \"ids.h\"\nPREJNI_ON_LOAD(ids, NULL, NULL);\nPREJNI_CHECKABLE(ids_members);");
    Files.writeString(
        folder.resolve("g2.c"), "#include \"ids.h\"\nvoid G_f(JNIEnv *env, jclass c) {}");
    build("cc", "-s -o g.so g1.c g2.c " + Build.folder().resolve("lib/libprejni.a"));
    assertEquals(
        "Found 1 class and 2 members; 1 native method (0 exported, 1 registered, 0 unverified); 0"
            + " errors, 0 warnings\n",
        check("-cp g --table g.so --library g.so").assertStatus(0).output());
    Samples.compile(folder.resolve("g"), "package g; class G { static native void f(); }");
    check("-cp g --table g.so").assertStatus(1).assertPrinted("; 1 error,");
  }

  @Test
  void printsJson() {
    String printed = check("-cp classes --json --library n.so").assertStatus(1).out();
    String compact = printed.replaceAll("\n *", "").replace('"', '\'');
    for (String part :
        List.of(
            "'natives': {'exported': 8,'registered': 2,'unverified': ['p.Built: static void"
                + " stacked(long)']},'sources': ['n.so']",
            "'kind': 'missing-native','source': 'n.so','class': 'p.Named','member': 'static void"
                + " misspelt()','candidate': 'Java_p_Named_mispelt'",
            "'kind': 'stray-native','source': 'n.so','member': 'void third(int)'",
            "'kind': 'shared-function'")) {
      assertTrue(compact.contains(part), () -> part + " is not in " + compact);
    }
  }

  @Test
  void saysWhatIsWrongWithAFile() throws IOException {
    byte[] whole = Files.readAllBytes(folder.resolve("n.so"));
    String library = new String(whole, ISO_8859_1);
    Map<String, String> causes =
        Map.of(
            "",
            "it is empty",
            "INPUT(libn.so.1)",
            "it is not an ELF shared library",
            "MZ\220",
            "it is a Windows DLL",
            "\317\372\355\376",
            "it is a Mach-O file",
            "PK\3\4",
            "it is a jar or zip file",
            "!<arch>\n",
            "it is a static archive",
            library.substring(0, 20),
            "it is a damaged or truncated ELF file",
            new String(Arrays.copyOf(whole, whole.length - 1), ISO_8859_1),
            "it is a damaged or truncated ELF file");
    for (Map.Entry<String, String> cause : causes.entrySet()) {
      Files.writeString(folder.resolve("bad"), cause.getKey(), ISO_8859_1);
      check("-cp classes --library bad")
          .assertStatus(2)
          .assertPrinted("prejni: bad: " + cause.getValue());
    }
    build("cc", "-c -o object natives.c");
    check("-cp classes --library object").assertStatus(2).assertPrinted("it is an object file");
    check("-cp classes --library classes").assertStatus(2).assertPrinted("it is not a file");
    check("-cp classes --library absent").assertStatus(2).assertPrinted("No such file");
  }
}
