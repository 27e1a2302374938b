package org.prejni.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;
import org.prejni.benchmarks.harness.Compare;
import org.prejni.benchmarks.harness.Settings;
import org.prejni.benchmarks.harness.Timed;
import org.prejni.benchmarks.tasks.DuckDbTask;
import org.prejni.benchmarks.tasks.Hdf5Task;
import org.prejni.benchmarks.tasks.JnaTask;
import org.prejni.benchmarks.tasks.RocksDbTask;
import org.prejni.benchmarks.tasks.SqliteFunctionTask;
import org.prejni.benchmarks.tasks.SqliteRowsTask;
import org.prejni.benchmarks.tasks.Task;
import org.prejni.benchmarks.tasks.TreeSitterTask;
import org.prejni.benchmarks.tasks.Z3Task;
import org.prejni.benchmarks.tasks.ZstdTask;
import org.rocksdb.RocksDBException;

/**
 * Whole tasks on libraries as Maven Central has them, and on Debian's HDF5 and Z3. They warm up
 * together for 12 s. In a turn, each runs once untimed and then for at least 12 ms.
 */
@Warmup(iterations = 4, time = 3)
public class TaskBenchmark extends Settings {
  /** Every run, in every setting, must give the checksum. */
  private record Entry(String name, Task task, long checksum) {
    void run() throws Exception {
      long actual = task.run();
      if (actual != checksum) {
        throw new IllegalStateException(
            "%s gave the checksum %x, not %x".formatted(name, actual, checksum));
      }
    }
  }

  private Path folder;
  private List<Entry> entries;

  @Setup
  public void open() throws IOException, SQLException, RocksDBException {
    folder = Files.createTempDirectory("prejni-tasks");
    // First: DuckDB has a C++ library of its own, and hangs in std::random_device if RocksDB has
    // loaded the system's before it.
    Task duckDb = new DuckDbTask();
    entries =
        List.of(
            new Entry("sqlite rows", new SqliteRowsTask(), 0xc2ccd46498c7ab8aL),
            new Entry("sqlite functions", new SqliteFunctionTask(), 0xa20e5L),
            new Entry(
                "RocksDB with a Java comparator",
                RocksDbTask.orderedInJava(folder.resolve("java")),
                0x9a4173eb68a2a42dL),
            new Entry("JNA", new JnaTask(), 0x58ab3265b1e2f146L),
            new Entry("zstd streams", new ZstdTask(), 0xac36e48dbc810f98L),
            new Entry(
                "RocksDB",
                RocksDbTask.orderedNatively(folder.resolve("native")),
                0x9a4173eb68a2a42dL),
            new Entry("DuckDB", duckDb, 0x15faeb372b1d0206L),
            new Entry("tree-sitter", new TreeSitterTask(folder), 0x6db9b0abcf44634cL),
            new Entry("HDF5", new Hdf5Task(folder.resolve("series.h5")), 0xc121c899515d9200L),
            new Entry("Z3", new Z3Task(), 0x72d8bc0bL));
  }

  @TearDown
  public void close() throws Exception {
    for (Entry entry : entries) {
      entry.task().close();
    }
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    }
  }

  @Benchmark
  @Compare(with = "g1Plain", rows = "sqlite rows", must = 1.4, aim = 1.7)
  @Compare(with = "g1Plain", rows = "sqlite functions", must = 1.5, aim = 2)
  @Compare(with = "g1Plain", rows = "comparator", must = 1.4, aim = 1.8)
  @Compare(with = "g1Plain", rows = "JNA", must = 1.25, aim = 1.6)
  @Compare(with = "g1Plain", rows = "zstd", must = 1.15, aim = 1.35)
  @Compare(with = "g1Plain", rows = "RocksDB$", must = 1.1, aim = 1.2)
  @Compare(with = "g1Plain", rows = "DuckDB", must = 1.1, aim = 1.3)
  @Compare(with = "g1Plain", rows = "tree-sitter", must = 4.5, aim = 5.5)
  @Compare(with = "g1Plain", rows = "HDF5|Z3", must = NO_SLOWER)
  public void g1() throws Exception {
    timeRows();
  }

  @Override
  protected void timeRows() throws Exception {
    for (Entry entry : entries) {
      Timed.repeat(entry.name(), 1, entry::run);
    }
  }
}
