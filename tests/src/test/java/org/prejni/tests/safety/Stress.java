package org.prejni.tests.safety;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import javax.management.MBeanServer;
import javax.management.ObjectName;

/**
 * Writes fields from four threads through everything that moves objects, and exits while they go
 * on. The arguments are a folder for heap dumps, and {@code exit} or {@code return}.
 */
final class Stress {
  private static final int ROUNDS = 5;
  private static final int STEPS = 20_000;
  private static final int PATTERN = 0x5a5a5a5a;

  /** The Epsilon collector frees nothing, so it gets no garbage. */
  private static final boolean COLLECTS =
      ManagementFactory.getGarbageCollectorMXBeans().stream()
          .noneMatch(collector -> collector.getName().contains("Epsilon"));

  static volatile int[] garbage;

  static final class Cell {
    long count;
    int low;
    double real;
  }

  static final class Statics {
    static long total0;
    static long total1;
    static long total2;
    static long total3;

    static long total(int writer) {
      return new long[] {total0, total1, total2, total3}[writer];
    }

    private Statics() {}
  }

  static final class Writer implements Runnable {
    final int index;
    volatile long total;
    volatile boolean passedGate;

    Writer(int index) {
      this.index = index;
    }

    @Override
    @SuppressWarnings("ThreadPriorityCheck") // The yield lets a virtual thread change its carrier.
    public void run() {
      while (true) {
        // A new object each time, because young ones move the most.
        Cell cell = new Cell();
        count(cell, index, total, STEPS);
        assertEquals(STEPS, cell.count);
        assertEquals(STEPS, cell.low);
        assertEquals(STEPS, cell.real);
        long sum = total + STEPS;
        assertEquals(sum, Statics.total(index));
        if (passesGate(cell)) {
          passedGate = true;
        }
        total = sum;
        Thread.yield();
      }
    }

    void awaitProgress() throws InterruptedException {
      long before = total;
      while (total == before) {
        Thread.sleep(1);
      }
    }
  }

  private Stress() {}

  public static void main(String[] arguments) throws Exception {
    Threads.failTogether();
    MBeanServer server = ManagementFactory.getPlatformMBeanServer();
    var diagnostics = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
    Path dump = Path.of(arguments[0], "heap.hprof");
    histogram(server);

    // The ballast settles below the Class that holds the statics. Each piece that is dropped makes
    // the next full collection slide that Class down.
    List<int[]> ballast = new ArrayList<>();
    for (int i = 0; i < 4 * ROUNDS; i++) {
      ballast.add(patterned(16_384));
    }
    System.gc();
    System.loadLibrary("safety_stress");
    String refusal = whyNotDirect();
    System.out.println(refusal == null ? "path: direct" : "path: JNI, because " + refusal);

    List<Writer> writers = IntStream.range(0, 4).mapToObj(Writer::new).toList();
    Threads.startDaemon(writers.get(0));
    Threads.startDaemon(writers.get(1));
    Threads.startVirtual(writers.get(2));
    Threads.startVirtual(writers.get(3));
    for (Writer writer : writers) {
      writer.awaitProgress();
    }

    for (int round = 0; round < ROUNDS; round++) {
      if (COLLECTS) {
        collectYoung();
      }
      checkPattern(ballast.remove(0));
      System.gc();
      checkPattern(ballast.remove(0));
      histogram(server);
      checkPattern(ballast.remove(0));
      diagnostics.dumpHeap(dump.toString(), true);
      Files.delete(dump);
    }

    for (Writer writer : writers) {
      writer.awaitProgress();
      assertEquals(refusal == null, writer.passedGate);
    }
    ballast.forEach(Stress::checkPattern);
    if (COLLECTS) {
      Threads.startDaemon(Stress::litterForGood);
    }
    if (arguments[1].equals("exit")) {
      System.exit(0);
    }
  }

  private static void collectYoung() {
    long target = collections() + 3;
    while (collections() < target) {
      litter();
    }
  }

  private static long collections() {
    return ManagementFactory.getGarbageCollectorMXBeans().stream()
        .mapToLong(GarbageCollectorMXBean::getCollectionCount)
        .sum();
  }

  private static void litterForGood() {
    while (true) {
      litter();
    }
  }

  /** A write to where an object used to be would land in arrays like these. */
  private static void litter() {
    for (int i = 0; i < 64; i++) {
      garbage = patterned(1024);
      checkPattern(garbage);
    }
  }

  private static int[] patterned(int length) {
    int[] array = new int[length];
    Arrays.fill(array, PATTERN);
    return array;
  }

  private static void checkPattern(int[] array) {
    for (int word : array) {
      if (word != PATTERN) {
        throw new AssertionError("a stray write hit an array");
      }
    }
  }

  private static void histogram(MBeanServer server) throws Exception {
    Object text =
        server.invoke(
            new ObjectName("com.sun.management:type=DiagnosticCommand"),
            "gcClassHistogram",
            new Object[] {new String[0]},
            new String[] {String[].class.getName()});
    assertTrue(text.toString().contains("java.lang.String"));
  }

  private static native String whyNotDirect();

  private static native boolean passesGate(Cell cell);

  private static native void count(Cell cell, int writer, long total, int steps);
}
