package org.prejni.tests.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.prejni.tests.cli.Samples.json;
import static org.prejni.tests.cli.Samples.write;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.prejni.tests.support.Build;
import org.prejni.tests.support.Jdk;
import org.prejni.tests.support.Outcome;

class CheckTest {
  @SuppressWarnings("NullAway.Init")
  @TempDir
  static Path folder;

  @BeforeAll
  static void compile() throws IOException {
    Samples.compileClasses(folder.resolve("classes"));
  }

  private static Outcome check(String manifest, String option) throws IOException {
    write(folder.resolve("m.json"), json(manifest));
    return Prejni.run(folder, "check", "--class-path", "classes", option, "m.json");
  }

  @ParameterizedTest
  @MethodSource("org.prejni.tests.support.Jdk#all")
  void findsMembersAndRunsNoInitialiser(Jdk jdk) throws IOException {
    String manifest =
        """
        [{'name': 'p.Child', 'fields': [{'name': 'created'}, {'name': 'gone'}, {'name': 'SIDES'}],
          'methods': [{'name': 'onDone', 'parameterTypes': ['int']}, {'name': 'area'}]},
         {'name': 'p.Child[]'}, {'name': '[I'}, {'name': 'int'}, {'name': 'java.sql.Date'},
         {'name': 'p.Windows', 'condition': {'typeReachable': 'p.Gone'}}]
        """;
    Outcome outcome = check(manifest, "--java-home=" + jdk.home()).assertClean();
    assertEquals(
        "Found 4 classes and 5 members; 1 class skipped by a condition; 0 errors, 0 warnings\n",
        outcome.output());
  }

  @Test
  void tellsEachKindOfMissApart() throws IOException {
    String manifest =
        """
        [{'name': 'p.Child', 'fields': [{'name': 'nativeAdress'}],
          'methods': [{'name': 'onDone', 'parameterTypes': ['long']}]},
         {'name': 'p.Gone', 'fields': [{'name': 'x'}], 'condition': {'typeReachable': 'p.Base'}},
         {'name': 'p.Base.Inner'}, {'name': 'p.Orphan'}]
        """;
    assertEquals(
        """
        m.json: error: class p.Base.Inner is not on the class path; p.Base$Inner is
        m.json: error: p.Child has no field "nativeAdress"; it has "long nativeAddress"
        m.json: error: p.Child has no method "onDone(long)"; it has "void onDone(int)"
        m.json: error: class p.Gone is not on the class path
        m.json: error: class p.Orphan cannot be loaded: java.lang.NoClassDefFoundError: p/Gone
        Found 1 class and 0 members; 5 errors, 0 warnings
        """,
        check(manifest, "--").assertStatus(1).output());
  }

  @Test
  void printsJson() throws IOException {
    String manifest = "[{'name': 'p.Base', 'fields': [{'name': 'cre\\'ated'}, {'name': 'x'}]}]";
    String expected =
        """
        {
          'ok': false,
          'classes': 1,
          'members': 1,
          'skipped': 0,
          'sources': [
            'm.json'
          ],
          'problems': [
            {
              'severity': 'error',
              'kind': 'missing-field',
              'source': 'm.json',
              'class': 'p.Base',
              'member': 'cre\\'ated',
              'candidate': 'static long created',
              'message': 'p.Base has no field \\'cre\\'ated\\'; it has \\'static long created\\''
            }
          ]
        }
        """;
    assertEquals(
        new String(json(expected), UTF_8), check(manifest, "--json").assertStatus(1).out());
  }

  @Test
  void saysWhenAClassIsTooNewForItsJvm(@TempDir Path other) throws IOException {
    byte[] bytes = Files.readAllBytes(folder.resolve("classes/p/Base.class"));
    bytes[6] = 1;
    write(other.resolve("p/Base.class"), bytes);
    write(other.resolve("m"), json("[{'name': 'p.Base', 'condition': {'typeReached': 'p.Base'}}]"));
    Prejni.run(other, "check", "-cp", ".", "m").assertStatus(1).assertPrinted("with --java-home");
  }

  @Test
  void checksHandWrittenTablesAsBindingWould() throws IOException {
    Files.copy(Build.testLibrary("cli_tables"), folder.resolve("t.so"));
    Outcome outcome = Prejni.run(folder, "check", "-cp", "classes", "--table", "t.so");
    assertEquals(
        """
        p.Base is written with dots; JNI takes slashes, and $ for a nested class
        p.Base has no field "long created"; it has "static long created"
        p.Base has no field "int nativeAddress"; it has "long nativeAddress"
        p.Base: "I" is not a descriptor that the slot of "x" can take
        p.Child has no constructor "<init>(int)"; it has "<init>()"
        p.Child can change its field "created"; bind it as a static field, not as a constant
        p.Child has no method "static int unit()"; it has "void wait()"
        class p.Gone is not on the class path
        Found 4 classes and 8 members; 8 errors, 0 warnings
        """,
        outcome.assertStatus(1).output().replace("t.so(bad): error: ", ""));
  }

  @Test
  void refusesALibraryWithoutATable() {
    String library = Build.folder().resolve("lib/libprejni.so").toString();
    Prejni.run(folder, "check", "-cp", "classes", "--table", library)
        .assertStatus(2)
        .assertPrinted("write PREJNI_CHECKABLE");
  }

  @Test
  void theOpenClBindingMatchesItsTableAndManifest() {
    Path jars = Build.folder().resolve("java");
    String classPath = jars + "/prejni-opencl/classes:" + jars + "/prejni-dispatch/classes";
    String library = Build.folder().resolve("lib/libprejni-opencl.so").toString();
    Outcome outcome =
        Prejni.run(folder, "check", "--strict", "--json", "-cp", classPath, "--table", library)
            .assertClean()
            .assertPrinted("prejni-opencl/reachability-metadata.json")
            .assertPrinted("libprejni-opencl.so(members)");
    assertFalse(outcome.out().contains("\"members\": 0"), outcome::toString);
  }
}
