package org.prejni.tests.lookup;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.prejni.tests.support.Jdk;
import org.prejni.tests.support.Jvm;
import org.prejni.tests.support.Outcome;

class RecordingTest {
  private static final String FILE = "reachability-metadata.json";

  /** Without white space, this package's name or the key that every entry has. */
  private static String gist(Path folder) throws IOException {
    return Files.readString(folder.resolve(FILE))
        .replaceAll("\\s|\"|" + Report.PACKAGE, "")
        .replace(",jniAccessible:true", "");
  }

  @ParameterizedTest
  @CsvSource({"17, -Xcheck:jni", "21, -Xint", "25, -Xmixed"})
  void recordsWhatSucceededUnderTheDeclaringClass(int jdk, String option, @TempDir Path parent)
      throws IOException {
    Path folder = parent.resolve("not yet/there");
    Jvm.on(new Jdk(jdk))
        .options(option)
        .agent("config-output-dir=" + folder)
        .run(Ask.class)
        .assertClean();
    assertEquals(
        "{reflection:[{type:java.io.IOException,"
            + "methods:[{name:<init>,parameterTypes:[java.lang.String]}]},"
            + "{type:java.lang.Object},{type:java.lang.Object[]},"
            + "{type:java.lang.Runnable,methods:[{name:run,parameterTypes:[]}]},"
            + "{type:java.lang.String[]},"
            + "{type:Sample,fields:[{name:watched}],methods:[{name:make,parameterTypes:[int[]]}]},"
            + "{type:Sample$Heir}]}",
        gist(folder));
    Jvm.on(new Jdk(jdk)).agent("manifest=" + folder, "strict").run(Ask.class).assertClean();
  }

  @Test
  void outputReplacesTheFile(@TempDir Path folder) throws IOException {
    Files.writeString(folder.resolve(FILE), "{\"resources\": []}");
    Jvm.on(Jdk.OLDEST).agent("config-output-dir=" + folder).run(Ask.class).assertClean();
    assertFalse(gist(folder).contains("resources"));
  }

  @Test
  void jvmsThatMergeAtOnceLoseNothing(@TempDir Path folder) throws Exception {
    Files.writeString(
        folder.resolve(FILE),
        """
        {"resources": [{"glob": "a.txt"}], "reflection": [{"type": "kept.Type"}]}\
        """);
    List<String> names = List.of("a", "b", "c");
    List<Process> jvms = new ArrayList<>();
    try {
      for (String name : names) {
        Jvm jvm = Jvm.on(Jdk.OLDEST).agent("config-merge-dir=" + folder);
        jvms.add(jvm.process(AskAndWait.class.getName(), name).start());
      }
      for (Process jvm : jvms) {
        assertEquals('\n', jvm.getInputStream().read());
      }
      for (Process jvm : jvms) {
        jvm.getOutputStream().close();
      }
      for (Process jvm : jvms) {
        assertTrue(jvm.waitFor(Outcome.PATIENCE.toSeconds(), TimeUnit.SECONDS));
        assertEquals(0, jvm.exitValue());
      }
    } finally {
      jvms.forEach(Process::destroyForcibly);
    }
    String gist = gist(folder);
    assertTrue(gist.contains("resources:[{glob:a.txt}]") && gist.contains("{type:kept.Type}"));
    for (String name : names) {
      assertEquals(AskAndWait.FIELDS, gist.split("\\{name:" + name + "\\d+}", -1).length - 1);
    }
  }

  @Test
  void whatCannotBeRecordedStopsTheStart(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve(FILE), "{\n  oops");
    refuses(FILE + ":2:3: ", "config-merge-dir=" + folder);
    assertEquals("{\n  oops", Files.readString(file));
    refuses("cannot be recorded there: Not a directory", "config-output-dir=" + file + "/x");
    refuses("only once", "config-output-dir=" + folder, "config-merge-dir=" + folder + "/x");
  }

  private static void refuses(String cause, String... options) {
    Jvm.on(Jdk.OLDEST).agent(options).run(Ask.class).assertStatus(1).assertPrinted(cause);
  }

  static final class Ask extends ClassLoader {
    public static void main(String[] arguments) {
      byte[] own = new ClassBytes("org/prejni/internal/Own").field(0, "state", "J").toArray();
      Asker.holderOf(Asker.FIELD, new Ask().defineClass(null, own, 0, own.length), "state", "J");
      Runnable hidden = () -> {};
      for (int i = 0; i < 2; i++) {
        Asker.holderOf(Asker.FIELD, Sample.Heir.class, "watched", "J");
        Asker.holderOf(Asker.STATIC_METHOD, Sample.class, "make", "([I)V");
        Asker.holderOf(Asker.METHOD, Runnable.class, "run", "()V");
        Asker.holderOf(Asker.METHOD, hidden.getClass(), "run", "()V");
        Asker.askAttached(Asker.CLASS, null, "[Ljava/lang/String;", null);
        Asker.ask(Asker.FIELD, Integer.class, "absent", "I", null);
        Asker.ask(Asker.CLASS, null, "no/Such", null, null);
        assertThrows(IOException.class, () -> Asker.throwNew(IOException.class));
        assertThrows(NoSuchMethodError.class, () -> Asker.throwNew(Wordless.class));
      }
    }
  }

  static final class Wordless extends Exception {
    private static final long serialVersionUID = 1;
  }

  /** Enough members that merges which start together overlap. */
  static final class AskAndWait extends ClassLoader {
    static final int FIELDS = 3000;

    public static void main(String[] arguments) throws IOException {
      ClassBytes file = new ClassBytes("g/Shared");
      for (int i = 0; i < FIELDS; i++) {
        file.field(Modifier.PUBLIC, arguments[0] + i, "I");
      }
      byte[] bytes = file.toArray();
      Class<?> type = new AskAndWait().defineClass(null, bytes, 0, bytes.length);
      for (int i = 0; i < FIELDS; i++) {
        Asker.holderOf(Asker.FIELD, type, arguments[0] + i, "I");
      }
      System.out.println();
      assertEquals(-1, System.in.read());
    }
  }
}
