package org.prejni.benchmarks.harness;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.openjdk.jmh.util.SampleBuffer;

/**
 * Takes times that a benchmark measures itself, in place of JMH's score. Each name is a row, which
 * is compared with the baseline's row of that name. Only the benchmark's own thread may call it.
 */
public final class Timed {
  /** Some operations of a row. */
  @FunctionalInterface
  public interface Batch {
    void run() throws Exception;
  }

  private static final class Total {
    long nanos;
    long operations;
  }

  /** A system property: a regular expression that is found in the names of the wanted rows. */
  static final String ROWS = "prejni.rows";

  private static final long LEAST_NANOS = 12_000_000;
  private static final Pattern WANTED = Pattern.compile(System.getProperty(ROWS, ""));
  private static final Map<String, Total> TOTALS = new LinkedHashMap<>();
  private static final Map<String, SampleBuffer> SAMPLES = new LinkedHashMap<>();

  private Timed() {}

  /** Whether the run asks for this row. */
  static boolean isWanted(String name) {
    return WANTED.matcher(name).find();
  }

  public static void record(long nanos, long operations) {
    record("", nanos, operations);
  }

  /** Adds to a row that gives the mean time of an operation. */
  public static void record(String name, long nanos, long operations) {
    Total total = TOTALS.computeIfAbsent(name, absent -> new Total());
    total.nanos += nanos;
    total.operations += operations;
  }

  /**
   * If the row is wanted, runs the batch once untimed, since other rows have had the processor's
   * caches, and then for at least 12 ms. Returns the number of operations, timed or not.
   */
  public static long repeat(String name, int operations, Batch batch) throws Exception {
    if (!isWanted(name)) {
      return 0;
    }
    batch.run();
    long timed = 0;
    long start = System.nanoTime();
    long elapsed;
    do {
      batch.run();
      timed += operations;
      elapsed = System.nanoTime() - start;
    } while (elapsed < LEAST_NANOS);
    record(name, elapsed, timed);
    return operations + timed;
  }

  public static void sample(long nanos) {
    sample("", nanos);
  }

  /** Adds one operation to two rows, "NAME, p50" and "NAME, p99". */
  public static void sample(String name, long nanos) {
    SAMPLES.computeIfAbsent(name, absent -> new SampleBuffer()).add(nanos);
  }

  /** The iteration's rows in nanoseconds, in the order of their first use. */
  static Map<String, Double> drain() {
    Map<String, Double> rows = new LinkedHashMap<>();
    TOTALS.forEach((name, total) -> rows.put(name, (double) total.nanos / total.operations));
    SAMPLES.forEach(
        (name, samples) -> {
          String prefix = name.isEmpty() ? "" : name + ", ";
          rows.put(prefix + "p50", samples.getStatistics(1).getPercentile(50));
          rows.put(prefix + "p99", samples.getStatistics(1).getPercentile(99));
        });
    TOTALS.clear();
    SAMPLES.clear();
    return rows;
  }
}
