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
import javax.management.JMException;
import javax.management.ObjectName;

/**
 * Writes fields through handles from four threads, and does {@link JniWork} on three, through
 * everything that moves objects or stops threads. It exits while they go on. The arguments are a
 * folder for heap dumps, the number of rounds, and {@code exit}, {@code halt} or {@code return}.
 */
final class Stress {
  private static final int PATTERN = 0x5a5a5a5a;

  /** The Epsilon collector frees nothing, so it gets no garbage. */
  private static final boolean COLLECTS =
      ManagementFactory.getGarbageCollectorMXBeans().stream()
          .noneMatch(collector -> collector.getName().contains("Epsilon"));

  private static final List<Writer> WRITERS = IntStream.range(0, 4).mapToObj(Writer::new).toList();

  /** A platform thread's, a virtual thread's and a native thread's. */
  private static final List<JniWork> WORK =
      List.of(new JniWork(), new JniWork(), JniWork.ON_NATIVE_THREAD);

  static volatile int[] garbage;

  /** Something that moves objects or stops threads. */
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
    Path dump = Path.of(arguments[0], "heap.hprof");
    int rounds = Integer.parseInt(arguments[1]);
    histogram();

    // The ballast settles below the Class that holds the statics. Each piece that is dropped makes
    // the next full collection slide that Class down.
    List<int[]> ballast = new ArrayList<>();
    for (int i = 0; i < 5 * rounds; i++) {
      ballast.add(patterned(16_384));
    }
    System.gc();
    System.loadLibrary("safety_stress");
    String refusal = whyNotDirect();
    System.out.println(refusal == null ? "path: direct" : "path: JNI, because " + refusal);
    System.out.println("replaced:" + JniWork.replaced() + ".");

    if (COLLECTS) {
      // A collection that the section held off is due when it ends.
      long before = collections();
      JniWork.collectWhileHeld();
      assertTrue(collections() > before);
    }

    Threads.startDaemon(WRITERS.get(0));
    Threads.startDaemon(WRITERS.get(1));
    Threads.startVirtual(WRITERS.get(2));
    Threads.startVirtual(WRITERS.get(3));

    WORK.get(0).runEachKind();
    Thread worker = COLLECTS ? startWork() : null;

    List<Upheaval> upheavals =
        List.of(Stress::collectYoung, System::gc, Stress::histogram, () -> dumpHeap(dump));
    for (int round = 0; round < rounds; round++) {
      if (worker != null) {
        meddle(worker);
      }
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
    switch (arguments[2]) {
      case "exit" -> System.exit(0);
      case "halt" -> Runtime.getRuntime().halt(0);
      default -> {}
    }
  }

  /** Returns the platform thread. */
  private static Thread startWork() throws ReflectiveOperationException {
    JniWork.startNativeThread();
    Threads.startVirtual(WORK.get(1));
    return Threads.startDaemon(WORK.get(0));
  }

  /** Ends with a class that the next full collection unloads, and once all work has gone on. */
  private static void meddle(Thread worker) throws Exception {
    for (int i = 0; i < 3; i++) {
      assertTrue(diagnose("threadPrint").contains("Stress.meddle"));
      Tool.suspendBriefly(worker, WORK.get(0));
    }
    Tool.stopThreads();
    Tool.redefineClass();
    for (int i = 0; i < 2; i++) {
      Tool.replaceClass();
      for (JniWork work : WORK) {
        for (long before = work.done; work.done == before; Thread.sleep(1)) {
          recallWriters();
        }
      }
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

  private static void histogram() throws JMException {
    assertTrue(diagnose("gcClassHistogram").contains("java.lang.String"));
  }

  private static String diagnose(String command) throws JMException {
    return (String)
        ManagementFactory.getPlatformMBeanServer()
            .invoke(
                new ObjectName("com.sun.management:type=DiagnosticCommand"),
                command,
                new Object[] {new String[0]},
                new String[] {String[].class.getName()});
  }

  private static native String whyNotDirect();

  private static native boolean passesGate(Cell cell);

  private static native int count(Cell cell, int writer, long total);

  private static native void recallWriters();
}
