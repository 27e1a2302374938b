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
  private static final class Total {
    long nanos;
    long operations;
  }

  /** A system property: a regular expression that is found in the names of the wanted rows. */
  static final String ROWS = "prejni.rows";

  private static final Pattern WANTED = Pattern.compile(System.getProperty(ROWS, ""));
  private static final Map<String, Total> TOTALS = new LinkedHashMap<>();
  private static final Map<String, SampleBuffer> SAMPLES = new LinkedHashMap<>();

  private Timed() {}

  /** Whether the run asks for this row. A benchmark may skip one that it does not. */
  public static boolean isWanted(String name) {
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
