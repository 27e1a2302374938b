package org.prejni.tests.differential;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.prejni.tests.differential.Program.Midway;
import org.prejni.tests.support.Build;
import org.prejni.tests.support.Jdk;
import org.prejni.tests.support.Jvm;
import org.prejni.tests.support.Outcome;

/**
 * Random JNI calls give the same trace with and without the agent, and in each setting the agent
 * serves exactly the functions that it should. Try other calls with -Dprejni.seed=N, every option
 * on every collector with -Dprejni.wide=true, and only some settings with -Dprejni.only=REGEX.
 */
class DirectFunctionsTest {
  private static final long SEED = Long.getLong("prejni.seed", 1);
  private static final int STEPS = 2000;

  private static final String ALL = ".*";
  private static final String CALLS = "Call.*|NewObject[AV]?|AllocObject";
  private static final String ALLOCATION = "New(?!LocalRef).*|AllocObject";
  private static final String COPIES = "(Get|Release)(.*Elements|String(UTF)?Chars)";
  private static final String CRITICAL = ".*Critical";

  /** The look-ups, by their places in the table. They have their own differential test. */
  private static final String LOOKUPS = "replaced but never called: entry (6|33|94|113|144)";

  private static final Map<String, List<String>> EXPECTED = new HashMap<>();

  @TempDir private static Path folder;

  /**
   * Words: a collector, then flags as they follow -XX:, other options, a Midway or other=OPTION.
   */
  record Setting(int jdk, String words) {
    boolean has(String regex) {
      return Stream.of(words.split(" ")).anyMatch(word -> word.matches(regex));
    }

    @Override
    public String toString() {
      return jdk + " " + words;
    }
  }

  static Stream<Setting> settings() {
    Stream<Setting> usual =
        Stream.of(
            new Setting(17, "G1"),
            new Setting(17, "Serial +UseBiasedLocking -UseCompressedClassPointers ATTACH"),
            new Setting(17, "Parallel -UseCompressedOops -UseTLAB -Xint"),
            new Setting(17, "Z NativeMemoryTracking=summary"),
            new Setting(17, "Shenandoah ObjectAlignmentInBytes=32 REDEFINE_BUFFERS"),
            new Setting(21, "G1 +UseSystemMemoryBarrier TURN_OFF"),
            new Setting(21, "Parallel -CompactStrings"),
            new Setting(21, "Z"),
            new Setting(21, "Z +ZGenerational +UseSystemMemoryBarrier"),
            new Setting(25, "G1 +UseCompactObjectHeaders"),
            new Setting(25, "G1 -UseCompressedOops NativeMemoryTracking=summary ATTACH"),
            new Setting(25, "Serial -Xcomp TieredStopAtLevel=1"),
            new Setting(25, "Z"),
            new Setting(25, "Shenandoah +UseCompactObjectHeaders"),
            new Setting(17, "G1 other=fields"),
            new Setting(21, "G1 other=methods"),
            new Setting(25, "G1 other=first"),
            new Setting(25, "Z other=exceptions"),
            new Setting(17, "G1 other=move=JavaThread::_exception_oop"),
            new Setting(21, "G1 other=hide=Method::_vtable_index"),
            new Setting(25, "G1 other=move=JavaThread::_anchor"),
            new Setting(25, "G1 other=move=JavaCallWrapper::_anchor"));
    return (Boolean.getBoolean("prejni.wide")
            ? Stream.of(17, 21, 25).flatMap(DirectFunctionsTest::wide)
            : usual)
        .filter(setting -> setting.toString().matches(System.getProperty("prejni.only", ALL)));
  }

  private static Stream<Setting> wide(int jdk) {
    List<String> collectors =
        new ArrayList<>(List.of("G1", "Serial", "Parallel", "Z", "Shenandoah", "Epsilon"));
    if (jdk > 17) {
      collectors.add(jdk == 21 ? "Z +ZGenerational" : "Shenandoah ShenandoahGCMode=generational");
    }
    String special =
        jdk == 17
            ? "+UseBiasedLocking"
            : jdk == 21
                ? "+UseSystemMemoryBarrier"
                : "+UseCompactObjectHeaders +UseSystemMemoryBarrier";
    List<String> options =
        List.of(
            "",
            " " + special + " ATTACH",
            " -UseCompressedOops -UseCompressedClassPointers NativeMemoryTracking=summary",
            " ObjectAlignmentInBytes=64 -CompactStrings -Xint");
    Stream<String> onG1 =
        Stream.of(
            "-UseTLAB",
            "TURN_OFF",
            "REDEFINE_BUFFERS",
            "-Xcomp TieredStopAtLevel=1",
            "HeapBaseMinAddress=64g",
            "other=fields",
            "other=methods",
            "other=first",
            "other=move=JavaThread::_anchor",
            "other=move=JavaThread::_exception_oop");
    return Stream.concat(
            collectors.stream().flatMap(collector -> options.stream().map(collector::concat)),
            onG1.map("G1 "::concat))
        .map(words -> new Setting(jdk, words));
  }

  /** The functions that the agent must leave to the VM. It must serve every other. */
  private static String leftToVm(Setting setting) {
    Map<String, String> byWord =
        Map.of(
            "other=(fields|hide=.*|move=JavaThread.*)",
            ALL,
            "-Xcomp|other=(methods|exceptions|move=JavaCallWrapper.*)",
            CALLS + "|NewDirectByteBuffer",
            "other=first",
            "SetShortField|CallLongMethod[AV]?|.*IntArrayElements|NewObject[AV]?|.*Direct.*",
            "TURN_OFF",
            "(?!ReleaseString|DeleteLocalRef).*",
            "REDEFINE_BUFFERS",
            "NewDirectByteBuffer",
            "-UseTLAB",
            ALLOCATION,
            "-CompactStrings",
            "NewString(UTF)?",
            "NativeMemoryTracking.*",
            COPIES,
            setting.jdk() < 25
                ? "Shenandoah|Epsilon|\\+ZGenerational"
                : "Serial|Parallel|Z|Shenandoah|Epsilon",
            CRITICAL);
    return String.join(
        "|", byWord.keySet().stream().filter(setting::has).map(byWord::get).toList());
  }

  @ParameterizedTest
  @MethodSource("settings")
  void givesTheSameTraceAndServesWhatItShould(Setting setting) throws IOException {
    List<String> expected = expectedTrace(setting);
    Midway midway =
        Stream.of(Midway.values())
            .filter(each -> setting.has(each.name()))
            .findAny()
            .orElse(Midway.NOTHING);
    Jvm jvm = jvm(setting);
    Outcome outcome = run(midway == Midway.ATTACH ? jvm : jvm.agent(), setting, midway);
    List<String> actual = readTrace();
    for (int i = 0; i < Math.min(expected.size(), actual.size()); i++) {
      assertEquals(expected.get(i), actual.get(i), "seed " + SEED + ", line " + (i + 1));
    }
    assertEquals(expected.size(), actual.size());

    boolean hasArchive = outcome.out().contains(", sharing");
    String leftToVm = leftToVm(setting) + (hasArchive ? "" : "|NewDirectByteBuffer");
    List<String> wrong = new ArrayList<>();
    int functions = 0;
    for (String line : outcome.out().lines().toList()) {
      assertFalse(line.startsWith("replaced") && !line.matches(LOOKUPS), line);
      if (line.startsWith("function ")) {
        String[] words = line.split(" ", -1);
        long served = Long.parseLong(words[3]);
        functions++;
        if (words[1].matches(leftToVm) ? served > 0 : served * 10 < Long.parseLong(words[2])) {
          wrong.add(line);
        }
      }
    }
    assertTrue(functions > 180, outcome::toString);
    assertEquals(List.of(), wrong, "name, calls, served");
  }

  /** Without the agent. Only the JDK, the strings' encoding and a listening agent change it. */
  private static List<String> expectedTrace(Setting setting) throws IOException {
    Stream<String> kept =
        Stream.of(setting.words().split(" "))
            .filter(word -> word.matches("-CompactStrings|other=\\w+"));
    Setting plain =
        new Setting(
            setting.jdk(), String.join(" ", Stream.concat(Stream.of("Serial"), kept).toList()));
    if (!EXPECTED.containsKey(plain.toString())) {
      run(jvm(plain), plain, Midway.NOTHING);
      List<String> lines = readTrace();
      String trace = String.join("\n", lines);
      for (String sign :
          List.of(
              "ArrayIndexOutOfBounds",
              "StringIndexOutOfBounds",
              "NegativeArraySize",
              "NullPointer",
              "OutOfMemory",
              "StackOverflow",
              "AbstractMethod",
              "IncompatibleClassChange",
              "Instantiation",
              "ExceptionInInitializer",
              "redefined",
              "unfinalized 0, held 1")) {
        assertTrue(trace.contains(sign), sign);
      }
      assertEquals(plain.has("other=.*"), !trace.endsWith("seen 0"));
      EXPECTED.put(plain.toString(), lines);
    }
    return EXPECTED.get(plain.toString());
  }

  private static Jvm jvm(Setting setting) {
    Jvm jvm =
        Jvm.on(new Jdk(setting.jdk())).options("-XX:+UnlockExperimentalVMOptions", "-Xss512k");
    jvm.options(
        setting.has("Epsilon") ? "-Xmx1g" : "-Xmx128m", "-Depsilon=" + setting.has("Epsilon"));
    jvm.options("-XX:-ExitOnOutOfMemoryError");
    jvm.options("-Dpins=" + (setting.jdk() >= 25 && setting.has("G1")));
    String[] words = setting.words().split(" ", -1);
    jvm.options("-XX:+Use" + words[0] + "GC");
    for (String word : List.of(words).subList(1, words.length)) {
      if (word.startsWith("other=")) {
        jvm.options(
            "-agentpath:" + Build.testLibrary("differential") + word.substring("other".length()));
      } else if (!word.matches("[A-Z_]+")) {
        jvm.options(word.startsWith("-X") ? word : "-XX:" + word);
      }
    }
    return jvm;
  }

  private static Outcome run(Jvm jvm, Setting setting, Midway midway) {
    String symbol =
        Outcome.of("nm", Build.agent().toString())
            .out()
            .lines()
            .filter(line -> line.endsWith(" pj_vm_functions"))
            .findAny()
            .orElseThrow();
    long offset = Long.parseLong(symbol.substring(0, symbol.indexOf(' ')), 16);
    return jvm.run(
            Program.class,
            folder.resolve("trace").toString(),
            "" + (SEED * 100 + setting.jdk()),
            "" + STEPS,
            midway.name(),
            "" + offset)
        .assertClean();
  }

  private static List<String> readTrace() throws IOException {
    return Files.readAllLines(folder.resolve("trace"), StandardCharsets.ISO_8859_1);
  }
}
