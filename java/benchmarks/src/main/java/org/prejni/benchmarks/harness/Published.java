package org.prejni.benchmarks.harness;

import java.util.List;

/**
 * A row that {@code scripts/bench --publish} measures for the docs.
 *
 * @param work what the docs call it
 * @param peers the baselines to run, by method; all of them if it is empty
 */
record Published(Place place, String work, String benchmark, String variant, List<String> peers) {
  /** Where the docs show a row. Any row that misses a target is also listed with those. */
  enum Place {
    /** In the README, and in the page's first table and its chart. */
    HEADLINE,
    /** In the page's first table and its chart. */
    SPEED,
    /** Under "Where prejni gains nothing", if it gains little. */
    OTHER,
    /** In the README too, so that it names libraries that gain little. */
    OTHER_HEADLINE,
    /** As extra time. */
    COST
  }

  static final Published YIELD =
      of(Place.COST, "Yield a virtual thread", "JavaOnlyBenchmark.virtualYield", "");

  /** In the order of the docs. */
  static final List<Published> ALL =
      List.of(
          task(Place.HEADLINE, "tree-sitter: parse JSON, visit each node", "tree-sitter"),
          task(Place.SPEED, "sqlite-jdbc: filter with a Java function", "sqlite functions"),
          task(Place.HEADLINE, "sqlite-jdbc: read rows", "sqlite rows"),
          task(Place.SPEED, "RocksDB with a Java comparator", "RocksDB with a Java comparator"),
          task(Place.SPEED, "JNA: strings, a structure, a callback", "JNA"),
          task(Place.OTHER, "DuckDB: append and read rows", "DuckDB"),
          task(Place.OTHER, "zstd-jni: streams of small records", "zstd streams"),
          task(Place.OTHER, "RocksDB with its own comparator", "RocksDB"),
          task(Place.OTHER_HEADLINE, "HDF5: read a file's datasets", "HDF5"),
          task(Place.OTHER_HEADLINE, "Z3: state, solve and read a problem", "Z3"),
          job(Place.HEADLINE, "launch and join"),
          job(Place.SPEED, "launches, then finish"),
          job(Place.HEADLINE, "a default callback each, 1,000 in flight"),
          job(Place.OTHER, "a default callback each, one in flight"),
          job(Place.OTHER, "an inline callback each, 1,000 in flight"),
          job(Place.OTHER, "an array there and back, 4 KiB"),
          job(Place.HEADLINE, "an array there and back, 1 MiB"),
          job(Place.OTHER, "an array there and back, 64 MiB"),
          of(
              Place.OTHER,
              "OpenCL: the caller's time in a launch with 8 new arguments",
              "OpenClLaunchBenchmark.boxed",
              "the caller's time",
              "jni"),
          of(Place.SPEED, "One call into Java", "MethodBenchmark.virtual", ""),
          of(Place.SPEED, "One field write through a handle", "FieldBenchmark.write", ""),
          of(
              Place.HEADLINE,
              "One inline callback from a native thread",
              "CallbackBenchmark.inline",
              "",
              "handTuned",
              "lwjgl3",
              "ffm"),
          of(Place.OTHER, "Queued callbacks from 8 threads", "CallbackCrowdBenchmark.queued", ""),
          of(Place.COST, "Start and end an empty JVM", "StartUpBenchmark.emptyJvm", ""),
          of(Place.COST, "Start with 200 jars, 20 with manifests", "StartUpBenchmark.manyJars", ""),
          YIELD);

  static List<Published> in(Place... places) {
    return ALL.stream().filter(each -> List.of(places).contains(each.place)).toList();
  }

  /** Whether a published row needs this comparison. */
  static boolean needs(Case benchmark, Compare compare) {
    return ALL.stream()
        .filter(each -> each.benchmark.equals(benchmark.name()))
        .anyMatch(each -> each.peers.isEmpty() || each.peers.contains(compare.with()));
  }

  boolean shows(Row row) {
    return row.benchmark().equals(benchmark) && row.variant().equals(variant);
  }

  private static Published task(Place place, String work, String name) {
    return of(place, work, "TaskBenchmark.g1", name);
  }

  private static Published job(Place place, String name) {
    return of(place, "OpenCL: " + name, "OpenClJobBenchmark.prejni", name);
  }

  private static Published of(
      Place place, String work, String benchmark, String variant, String... peers) {
    return new Published(place, work, benchmark, variant, List.of(peers));
  }
}
