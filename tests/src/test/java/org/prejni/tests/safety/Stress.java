package org.prejni.tests.safety;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.io.IOException;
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
  private static final int ROUNDS = 3;
  private static final int PATTERN = 0x5a5a5a5a;

  /** The Epsilon collector frees nothing, so it gets no garbage. */
  private static final boolean COLLECTS =
      ManagementFactory.getGarbageCollectorMXBeans().stream()
          .noneMatch(collector -> collector.getName().contains("Epsilon"));

  private static final List<Writer> WRITERS = IntStream.range(0, 4).mapToObj(Writer::new).toList();

  static volatile int[] garbage;

  /** Something that moves objects. */
  private interface Upheaval {
    void run() throws Exception;
  }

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
        int steps = count(cell, index, total);
        assertEquals(steps, cell.count);
        assertEquals(steps, cell.low);
        assertEquals(steps, cell.real);
        long sum = total + steps;
        assertEquals(sum, Statics.total(index));
        if (passesGate(cell)) {
          passedGate = true;
        }
        total = sum;
        Thread.yield();
      }
    }
  }

  private Stress() {}

  public static void main(String[] arguments) throws Exception {
    Threads.failTogether();
    MBeanServer server = ManagementFactory.getPlatformMBeanServer();
    Path dump = Path.of(arguments[0], "heap.hprof");
    histogram(server);

    // The ballast settles below the Class that holds the statics. Each piece that is dropped makes
    // the next full collection slide that Class down.
    List<int[]> ballast = new ArrayList<>();
    for (int i = 0; i < 5 * ROUNDS; i++) {
      ballast.add(patterned(16_384));
    }
    System.gc();
    System.loadLibrary("safety_stress");
    String refusal = whyNotDirect();
    System.out.println(refusal == null ? "path: direct" : "path: JNI, because " + refusal);

    Threads.startDaemon(WRITERS.get(0));
    Threads.startDaemon(WRITERS.get(1));
    Threads.startVirtual(WRITERS.get(2));
    Threads.startVirtual(WRITERS.get(3));

    List<Upheaval> upheavals =
        List.of(Stress::collectYoung, System::gc, () -> histogram(server), () -> dumpHeap(dump));
    for (int round = 0; round < ROUNDS; round++) {
      for (Upheaval upheaval : upheavals) {
        checkPattern(ballast.remove(0));
        awaitNewCells();
        upheaval.run();
      }
    }
    awaitNewCells();

    WRITERS.forEach(writer -> assertEquals(refusal == null, writer.passedGate));
    ballast.forEach(Stress::checkPattern);
    if (COLLECTS) {
      Threads.startDaemon(Stress::litterForGood);
    }
    if (arguments[1].equals("exit")) {
      System.exit(0);
    }
  }

  /** Has every writer check its work in Java and start on a new object. */
  private static void awaitNewCells() throws InterruptedException {
    long[] before = WRITERS.stream().mapToLong(writer -> writer.total).toArray();
    while (WRITERS.stream().anyMatch(writer -> writer.total == before[writer.index])) {
      recallWriters();
      Thread.sleep(1);
    }
  }

  private static void dumpHeap(Path file) throws IOException {
    ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
        .dumpHeap(file.toString(), true);
    Files.delete(file);
  }

  private static void collectYoung() {
    long target = collections() + 3;
    while (COLLECTS && collections() < target) {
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
      recallWriters();
      collectYoung();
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

  private static native int count(Cell cell, int writer, long total);

  private static native void recallWriters();
}
