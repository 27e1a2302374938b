package org.prejni.tests.lookup;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import javax.management.JMException;
import javax.management.ObjectName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.prejni.tests.support.Garbage;
import org.prejni.tests.support.Jdk;
import org.prejni.tests.support.Jvm;

/** What is served from the cache, and what the report says of it. */
class CacheTest {
  private static final String FROM = " from Asker.ask in liblookup_asker.so";

  static List<Jdk> supported() {
    return List.of(new Jdk(17), new Jdk(21), new Jdk(25));
  }

  private static Report report(Jvm jvm, Class<?> main, String... arguments) {
    return new Report(jvm.run(main, arguments).assertClean().err());
  }

  @ParameterizedTest
  @MethodSource("supported")
  void servesAllFiveAndRanksThem(Jdk jdk) {
    // The native method is interpreted at first, and then compiled.
    Report report = report(Jvm.on(jdk).options("-Xbatch").agent("report"), Repeat.class);
    String sample = "org/prejni/tests/lookup/Sample";
    assertEquals(
        List.of(
            "50000 49999 0 FindClass " + sample + FROM,
            "4000 3999 0 GetFieldID " + sample + " watched J" + FROM,
            "3000 2999 0 GetStaticFieldID " + sample + " count I" + FROM,
            "2000 1999 0 GetMethodID " + sample + " hashCode ()I" + FROM,
            "1000 999 0 GetStaticMethodID " + sample + " make ([I)V" + FROM,
            "5 4 0 FindClass java/sql/Date from a native thread in liblookup_asker.so",
            "3 0 3 GetFieldID " + sample + " absent I" + FROM),
        report.ranking().stream().filter(row -> !row.contains("JNI_OnLoad")).toList());
    assertTrue(report.text().matches("(?s).*failed; (?!0\\.000).*"), report::text);
  }

  @Test
  void cacheOffServesNothingButStillCounts() {
    Report report = report(Jvm.on(Jdk.OLDEST).agent("cache=off", "report"), Repeat.class);
    assertTrue(report.text().contains("off: the agent has the option cache=off"), report::text);
    assertTrue(report.ranking().get(0).startsWith("50000 0 0 FindClass"), report::text);
    assertEquals(0, report.served());
  }

  @ParameterizedTest
  @MethodSource("supported")
  void aManifestsMembersAreThereBeforeTheirFirstUse(Jdk jdk, @TempDir Path folder)
      throws IOException {
    String json =
        """
        [{"name": "%s", "allDeclaredFields": true, "methods": [{"name": "make"}]}]\
        """
            .formatted(Sample.class.getName());
    Path manifest = Files.writeString(folder.resolve("jni-config.json"), json);
    Report report = report(Jvm.on(jdk).agent("manifest=" + manifest, "report"), Repeat.class);
    for (String row : List.of("4000 4000 0 GetField", "3000 3000 0 Get", "1000 1000 0 Get")) {
      assertTrue(report.ranking().stream().anyMatch(each -> each.startsWith(row)), report::text);
    }
  }

  @Test
  void anInterfaceIsResolvedOnceHoweverManyPathsLeadToIt(@TempDir Path folder) throws IOException {
    String json = "[{\"name\": \"g.Top\", \"allPublicMethods\": true}]";
    Path manifest = Files.writeString(folder.resolve("jni-config.json"), json);
    Jvm jvm = Jvm.on(Jdk.OLDEST).agent("manifest=" + manifest, "report");
    String report = report(jvm, Lattice.class).text();
    assertTrue(report.matches("(?s).* ahead .* void inB0\\(\\).*"), report);
  }

  @Test
  void anotherThreadWaitsForTheInitialiser() {
    Jvm.on(Jdk.NEWEST).agent().run(Wait.class).assertClean();
  }

  @Test
  void aVirtualThreadFindsItsOwnLoadersClasses() {
    Report report = report(Jvm.on(Jdk.NEWEST).agent("report"), Churn.class, "virtual", "40");
    assertTrue(report.served() > 10_000, report::text);
  }

  @ParameterizedTest
  @CsvSource({"17, G1", "21, Parallel", "25, Z"})
  void threadsRaceWithLoadersThatComeAndGo(int jdk, String collector) {
    Jvm.on(new Jdk(jdk))
        .options("-XX:+Use" + collector + "GC", "-Xmx64m", "-XX:+ExplicitGCInvokesConcurrent")
        .agent()
        .run(Churn.class, "platform", "100")
        .assertClean();
  }

  @Test
  void servesHoweverManyEntriesThereAreOrWere() {
    Jvm jvm = Jvm.on(Jdk.NEWEST).agent("report");
    Report full = report(jvm, Fill.class, "keep");
    assertEquals(999, full.served(), full::text);
    assertTrue(full.entries() > 280_000, full::text);
    Report emptied = report(jvm, Fill.class, "drop");
    assertEquals(999, emptied.served(), emptied::text);
    assertTrue(emptied.entries() < 1000, emptied::text);
  }

  @Test
  void servesTheLongestNames() {
    assertEquals(9, report(Jvm.on(Jdk.OLDEST).agent("report"), LongName.class).served());
  }

  /** Every collection visits every weak reference. */
  @ParameterizedTest
  @CsvSource({"17, G1", "25, Z"})
  void deletesItsReferencesToUnloadedClasses(int jdk, String collector) {
    Jvm.on(new Jdk(jdk))
        .options("-XX:+Use" + collector + "GC", "-Xmx64m")
        .agent("scan=off")
        .run(Unload.class)
        .assertClean();
  }

  static final class Repeat {
    public static void main(String[] arguments) {
      String name = Sample.class.getName().replace('.', '/');
      for (int i = 0; i < 50_000; i++) {
        assertSame(Sample.class, Asker.ask(Asker.CLASS, null, name, null, null));
      }
      repeat(4000, () -> Asker.holderOf(Asker.FIELD, Sample.class, "watched", "J"));
      repeat(3000, () -> Asker.holderOf(Asker.STATIC_FIELD, Sample.class, "count", "I"));
      repeat(2000, () -> Asker.holderOf(Asker.METHOD, Sample.class, "hashCode", "()I"));
      repeat(1000, () -> Asker.holderOf(Asker.STATIC_METHOD, Sample.class, "make", "([I)V"));
      repeat(5, () -> Asker.askAttached(Asker.CLASS, null, "java/sql/Date", null));
      repeat(3, () -> Asker.ask(Asker.FIELD, Sample.class, "absent", "I", null));
    }

    private static void repeat(int times, Runnable action) {
      IntStream.range(0, times).forEach(i -> action.run());
    }
  }

  /** The initialiser puts its own field in the cache, lets another thread ask for it, and fails. */
  static final class Wait {
    static final CompletableFuture<Object> OTHERS_ANSWER = new CompletableFuture<>();

    static final class Slow {
      static int field;

      static {
        Asker.holderOf(Asker.STATIC_FIELD, Slow.class, "field", "I");
        Asker.ask(Asker.CLASS, null, Slow.class.getName().replace('.', '/'), null, null);
        letAnotherAsk();
      }
    }

    static void letAnotherAsk() {
      new Thread(() -> OTHERS_ANSWER.complete(ask())).start();
      OTHERS_ANSWER.copy().completeOnTimeout("waiting", 200, TimeUnit.MILLISECONDS).join();
      throw new IllegalStateException();
    }

    static Object ask() {
      return Asker.ask(Asker.STATIC_FIELD, Slow.class, "field", "I", null);
    }

    public static void main(String[] arguments) {
      assertInstanceOf(ExceptionInInitializerError.class, ask());
      assertInstanceOf(NoClassDefFoundError.class, OTHERS_ANSWER.join());
    }
  }

  /** Links an interface with 2^50 paths to its furthest ancestors. */
  static final class Lattice extends ClassLoader {
    public static void main(String[] arguments) {
      Lattice loader = new Lattice();
      List<String> level = List.of();
      for (int i = 0; i < 50; i++) {
        loader.add("A" + i, level);
        loader.add("B" + i, level);
        level = List.of("g/A" + i, "g/B" + i);
      }
      assertEquals(1, loader.add("Top", level).getDeclaredMethods().length);
    }

    Class<?> add(String name, List<String> parents) {
      int access = Modifier.PUBLIC | Modifier.ABSTRACT;
      byte[] bytes =
          new ClassBytes(access | Modifier.INTERFACE, "g/" + name, "java/lang/Object", parents)
              .method(access, "in" + name, "()V", 0)
              .toArray();
      return defineClass(null, bytes, 0, bytes.length);
    }
  }

  /** Defines one class, with a native method of its own and these fields. */
  static final class Loader extends ClassLoader {
    final Class<?> type;

    Loader(List<String> fields) {
      ClassBytes file = new ClassBytes("g/Same");
      fields.forEach(name -> file.field(Modifier.PUBLIC, name, "I"));
      int access = Modifier.PUBLIC | Modifier.STATIC | Modifier.NATIVE;
      byte[] bytes = file.method(access, "ask", Asker.ASK_DESCRIPTOR, 0).toArray();
      type = defineClass(null, bytes, 0, bytes.length);
      Asker.lendAsk(type, Asker.ASK_DESCRIPTOR);
    }

    Object findItself() throws ReflectiveOperationException {
      return type.getDeclaredMethods()[0].invoke(null, Asker.CLASS, null, "g/Same", null, null);
    }
  }

  /** Classes of one name, with the same fields at other offsets, take each other's place. */
  static final class Churn {
    public static void main(String[] arguments) throws Exception {
      ExecutorService threads =
          arguments[0].equals("virtual")
              ? (ExecutorService)
                  Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null)
              : Executors.newCachedThreadPool();
      int rounds = Integer.parseInt(arguments[1]);
      try {
        List<Future<WeakReference<Loader>>> results = new ArrayList<>();
        for (int i = 0; i < 4; i++) {
          Random random = new Random(i);
          results.add(threads.submit(() -> churn(random, rounds)));
        }
        for (Future<WeakReference<Loader>> result : results) {
          result.get();
        }
        assertTrue(
            Garbage.awaitCleared(List.of(results.get(0).get())), "the cache keeps a loader alive");
      } finally {
        threads.shutdown();
      }
    }

    /** Returns the first loader. */
    private static WeakReference<Loader> churn(Random random, int rounds)
        throws ReflectiveOperationException {
      List<WeakReference<Loader>> loaders = new ArrayList<>();
      for (int round = 0; round < rounds; round++) {
        List<String> fields = random.ints(20, 0, 30).distinct().mapToObj(i -> "f" + i).toList();
        Loader loader = new Loader(fields);
        loaders.add(new WeakReference<>(loader));
        for (int i = 0; i < 250; i++) {
          assertSame(loader.type, loader.findItself());
          assertSame(loader.type, Asker.holderOf(Asker.FIELD, loader.type, fields.get(i % 5), "I"));
        }
        if (round % 10 == 0) {
          System.gc();
        }
      }
      return loaders.get(0);
    }
  }

  static final class LongName {
    public static void main(String[] arguments) {
      String name = "f".repeat(4000);
      Class<?> type = new Loader(List.of(name)).type;
      Repeat.repeat(10, () -> Asker.holderOf(Asker.FIELD, type, name, "I"));
    }
  }

  static final class Unload {
    public static void main(String[] arguments) throws JMException {
      List<WeakReference<Loader>> loaders = new ArrayList<>();
      for (int i = 0; i < 3000; i++) {
        loaders.add(new WeakReference<>(lookUpInANewClass()));
      }
      assertTrue(Garbage.awaitCleared(loaders));
      // Misses sweep, and the first may meet only the few classes that are still loaded.
      Repeat.repeat(10, Unload::lookUpInANewClass);
      Object threads =
          ManagementFactory.getPlatformMBeanServer()
              .invoke(
                  new ObjectName("com.sun.management:type=DiagnosticCommand"),
                  "threadPrint",
                  new Object[] {null},
                  new String[] {String[].class.getName()});
      long references = new Report((String) threads).number("weak refs: (\\d+)");
      assertTrue(references < 300, references + " weak references");
    }

    private static Loader lookUpInANewClass() {
      Loader loader = new Loader(List.of("f"));
      Asker.holderOf(Asker.FIELD, loader.type, "f", "I");
      return loader;
    }
  }

  /** Looks up 140,000 members once, and then one often. With `report`, each takes two entries. */
  static final class Fill {
    static final List<Loader> KEPT = new ArrayList<>();

    public static void main(String[] arguments) {
      fill();
      if (arguments[0].equals("drop")) {
        KEPT.clear();
        System.gc();
      }
      Repeat.repeat(1000, () -> Asker.holderOf(Asker.STATIC_METHOD, Sample.class, "make", "([I)V"));
    }

    private static void fill() {
      List<String> fields = IntStream.range(0, 100).mapToObj(i -> "f" + i).toList();
      for (int i = 0; i < 1400; i++) {
        Loader loader = new Loader(fields);
        KEPT.add(loader);
        for (String name : fields) {
          assertSame(loader.type, Asker.holderOf(Asker.FIELD, loader.type, name, "I"));
        }
      }
    }
  }
}
