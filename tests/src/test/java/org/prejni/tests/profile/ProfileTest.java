package org.prejni.tests.profile;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.tools.attach.VirtualMachine;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.prejni.tests.support.Build;
import org.prejni.tests.support.Jdk;
import org.prejni.tests.support.Jvm;
import org.prejni.tests.support.Outcome;

/** The report's profile of JNI, for programs whose calls are known. */
class ProfileTest {
  private static final String WORK = Work.class.getName() + ".";
  private static final int TIMES = 20_000;
  private static final int THREADS = 4;

  @TempDir private Path folder;

  private record Line(long calls, long served, long nanos, long saved) {}

  private String option() {
    return "report=" + folder.resolve("profile.json");
  }

  private String json() throws IOException {
    return Files.readString(folder.resolve("profile.json"));
  }

  private Line line(String name) throws IOException {
    String numbers = "\",\\s+\"calls\": (\\d+),\\s+\"served\": (\\d+),\\s+\"nanos\": (\\d+),\\s+";
    Matcher found =
        Pattern.compile("\"name\": \"" + Pattern.quote(name) + numbers + "\"savedNanos\": (-?\\d+)")
            .matcher(json());
    assertTrue(found.find(), name + " in " + json());
    return new Line(
        Long.parseLong(found.group(1)),
        Long.parseLong(found.group(2)),
        Long.parseLong(found.group(3)),
        Long.parseLong(found.group(4)));
  }

  private void assertCountsOfMix() throws IOException {
    assertEquals(3L * TIMES * THREADS + 10, line("GetShortArrayRegion").calls());
    assertEquals(TIMES, line("CallStaticDoubleMethod").calls());
    assertEquals(TIMES, line("MonitorExit").calls());
  }

  @ParameterizedTest
  @CsvSource({"17, G1, true", "21, Z, true", "25, Serial, true", "25, G1, false"})
  void countsEveryCallByFunctionMethodAndLibrary(int jdk, String collector, boolean isDirect)
      throws IOException {
    Jvm.on(new Jdk(jdk))
        .options("-XX:+Use" + collector + "GC", "-Xbatch")
        .agent(option(), isDirect ? "scan=off" : "direct=off")
        .run(Mix.class)
        .assertClean();
    assertCountsOfMix();
    assertEquals((long) TIMES * THREADS, line(WORK + "first").calls());
    assertEquals(2L * TIMES * THREADS + 10, line(WORK + "second").calls());
    assertEquals(4L * TIMES, line(WORK + "addCritically").calls());
    long sum = 0;
    for (String name :
        List.of("first", "second", "addCritically", "callWithDots", "run", "lock", "allocate")) {
      sum += line(WORK + name).calls();
    }
    // `allocate` and `longLength` end by jumping to JNI.
    sum += jdk < 25 ? 0 : line("GetStringUTFLengthAsLong").calls();
    assertEquals(sum, line("libprofile_work.so").calls());

    Line regions = line("GetShortArrayRegion");
    assertTrue(regions.nanos() > 0, regions::toString);
    assertEquals(0, line("MonitorExit").served());
    // It has too many parameters to be served.
    assertEquals(0, line("CallStaticDoubleMethod").served());
    if (isDirect) {
      assertTrue(regions.served() > regions.calls() / 2, regions::toString);
      assertTrue(regions.served() <= regions.calls() - 10, regions::toString);
      assertTrue(line("CallVoidMethod").served() > TIMES / 2);
      assertNotEquals(0, regions.saved());
      assertTrue(json().contains("\"directCalls\": null"), json());
    } else {
      assertEquals(new Line(regions.calls(), 0, regions.nanos(), 0), regions);
      assertTrue(json().contains("\"directAccess\": \"the agent has the option direct=off\""));
    }
  }

  @Test
  void countsAndChangesNothingUnderTheVmsChecks() throws IOException {
    Jvm.on(Jdk.OLDEST).options("-Xcheck:jni").agent(option()).run(Mix.class).assertClean();
    assertCountsOfMix();
    assertEquals(0, line("libprofile_work.so").served());
  }

  @ParameterizedTest
  @CsvSource({"17, early", "25, late"})
  void anotherAgentSeesEveryCallInItsOwnForm(int jdk, String when) throws IOException {
    Jvm.on(new Jdk(jdk))
        .agent(option())
        .options("-agentpath:" + Build.testLibrary("profile_watcher") + "=" + when)
        .run(Mix.class)
        .assertClean()
        .assertPrinted("saw " + TIMES + " calls and " + (3 * TIMES * THREADS + 10) + " regions");
    assertEquals(3L * TIMES * THREADS + 10, line("GetShortArrayRegion").calls());
  }

  @ParameterizedTest
  @CsvSource({"17, true", "25, false"})
  void profilesAndRecordsWhicheverIsAttachedFirst(int jdk, boolean isProfileFirst)
      throws IOException {
    String recording = "config-output-dir=" + folder;
    Jvm.on(new Jdk(jdk))
        .options("-Djdk.attach.allowAttachSelf")
        .run(
            Mix.class, isProfileFirst ? option() : recording, isProfileFirst ? recording : option())
        .assertClean();
    assertCountsOfMix();
    assertEquals(TIMES + 1, line(WORK + "allocate").calls());
    String recorded = Files.readString(folder.resolve("reachability-metadata.json"));
    assertTrue(recorded.contains(Allocated.class.getName()), recorded);
  }

  @Test
  void coversTheWholeTable() {
    Jvm.on(Jdk.NEWEST).options("-Djdk.attach.allowAttachSelf").run(Table.class).assertClean();
  }

  @Test
  void timeInJavaIsNotTimeInJni() throws IOException {
    Jvm.on(Jdk.OLDEST).agent(option()).run(Slow.class).assertClean();
    for (String method : List.of("run", "allocate")) {
      Line line = line(WORK + method);
      assertTrue(line.nanos() > 0 && line.nanos() < Slow.NANOS / 10, line::toString);
    }
  }

  @Test
  void putsCopiesOfALibraryTogether() throws IOException {
    List<String> names = new ArrayList<>(List.of(folder.toString()));
    for (String number : List.of("8214470391276", "17731902215")) {
      names.add("libdata-1.5.6-" + number + ".so");
      names.add("db-3.47-" + UUID.randomUUID() + "-libdb.so");
    }
    Jvm.on(Jdk.OLDEST)
        .agent(option())
        .run(Copies.class, names.toArray(String[]::new))
        .assertClean();
    assertEquals(2, line("libdata-1.5.6-*.so").calls());
    assertEquals(2, line("db-3.47-*-libdb.so").calls());
    assertEquals(4, line(WORK + "first").calls());
  }

  @Test
  void textSaysWhatIsOffAndLeavesOutWhatIsOfNoUse() throws IOException {
    Files.writeString(
        folder.resolve("used.json"), "[{\"name\": \"" + Work.class.getName() + "\"}]");
    Files.writeString(
        folder.resolve("idle.json"),
        "[{\"name\": \"never.Loaded\"}, {\"name\": \"java.lang.String\"}]");
    Outcome outcome =
        Jvm.on(Jdk.OLDEST)
            .options("-agentlib:jdwp=transport=dt_socket,server=y,suspend=n,address=127.0.0.1:0")
            .agent("report,scan=off,manifest=" + folder + "/used.json")
            .agent("manifest=" + folder + "/idle.json")
            .run(Mix.class)
            .assertClean()
            .assertPrinted("Java calls:   JNI: ")
            .assertPrinted("used.json\nnot listed:   1 manifest");
    String line =
        "(?s).*\\d\\.\\d% +\\d+\\.\\d{3} ms +240010 +0 +0\\.000 ms  GetShortArrayRegion\n.*";
    assertTrue(outcome.err().matches(line), outcome::toString);
    // Each of its look-ups is made once.
    assertFalse(outcome.err().matches("(?s).*(idle.json|  from ).*"), outcome::toString);
  }

  static void attach(String options) throws Exception {
    VirtualMachine self = VirtualMachine.attach("" + ProcessHandle.current().pid());
    self.loadAgentPath(Build.agent().toString(), options);
    self.detach();
  }

  static final class Allocated {}

  /** Attaches the agent with each argument, and then checks every answer that it gets. */
  static final class Mix {
    public static void main(String[] arguments) throws Exception {
      System.loadLibrary("profile_work");
      for (String options : arguments) {
        attach(options);
      }
      // The later threads take over the counters of the earlier ones.
      for (int pair = 0; pair < THREADS / 2; pair++) {
        List<Thread> threads = List.of(new Thread(Mix::readShorts), new Thread(Mix::readShorts));
        threads.forEach(Thread::start);
        for (Thread thread : threads) {
          thread.join();
        }
      }
      for (int i = 0; i < 10; i++) {
        assertThrows(ArrayIndexOutOfBoundsException.class, () -> Work.second(new short[1]));
      }
      assertEquals((double) TIMES * Work.WEIGHT, Work.callWithDots(TIMES));
      int[] total = {0};
      // A first call is timed, so it does not reach the recording by a jump.
      assertInstanceOf(Allocated.class, Work.allocate(Allocated.class));
      Work.run(() -> total[0]++, TIMES);
      for (int i = 1; i <= TIMES; i++) {
        assertEquals(TIMES + 2 * i, Work.addCritically(total, new int[] {2}));
        assertEquals(0, Work.lock(total));
        assertInstanceOf(Mix.class, Work.allocate(Mix.class));
      }
      if (Runtime.version().feature() >= 25) {
        assertEquals(3, Work.longLength("aé"));
      }
    }

    private static void readShorts() {
      short[] array = {3, 4};
      for (int i = 0; i < TIMES; i++) {
        assertEquals(11, Work.first(array) + Work.second(array) + Work.second(array));
      }
    }
  }

  /** Only the look-ups, which the agent has replaced already, keep their entries. */
  static final class Table {
    public static void main(String[] arguments) throws Exception {
      System.loadLibrary("profile_work");
      long[] before = new long[232];
      long[] after = new long[before.length];
      attach("scan=off");
      Work.readTable(before);
      attach("report=/dev/null");
      Work.readTable(after);
      List<Integer> kept = new ArrayList<>();
      for (int i = 0; i < before.length; i++) {
        if (before[i] == after[i]) {
          kept.add(i + 4);
        }
      }
      assertEquals(List.of(6, 33, 94, 113, 144), kept);
    }
  }

  /** A callee and an initialiser that keep the processor busy. */
  static final class Slow {
    static final long NANOS = 100_000_000;

    static final class Initialised {
      static {
        spin();
      }
    }

    public static void main(String[] arguments) {
      System.loadLibrary("profile_work");
      Work.run(Slow::spin, 1);
      Work.allocate(Initialised.class);
    }

    static void spin() {
      long end = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() + NANOS;
      while (ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() < end) {
        Thread.onSpinWait();
      }
    }
  }

  /** Has a loader of its own load each copy, as an application server would. */
  static final class Copies {
    public static void main(String[] arguments) throws Exception {
      URL[] classes = {Work.class.getProtectionDomain().getCodeSource().getLocation()};
      for (int i = 1; i < arguments.length; i++) {
        Path copy = Path.of(arguments[0], arguments[i]);
        Files.copy(Path.of("" + Build.testLibrary("profile_work")), copy);
        try (URLClassLoader loader = new URLClassLoader(classes, null)) {
          loader.loadClass(Copy.class.getName()).getMethod("use", Path.class).invoke(null, copy);
        }
      }
    }
  }

  public static final class Copy {
    private Copy() {}

    public static void use(Path library) {
      System.load(library.toString());
      Work.first(new short[1]);
    }
  }
}
