package org.prejni.benchmarks.tasks;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.rocksdb.AbstractComparator;
import org.rocksdb.ColumnFamilyDescriptor;
import org.rocksdb.ColumnFamilyHandle;
import org.rocksdb.ColumnFamilyOptions;
import org.rocksdb.ComparatorOptions;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;

/** Uses RocksDB as a store of state: a batch of puts, single and multiple gets, and a scan. */
public final class RocksDbTask implements Task {
  static {
    RocksDB.loadLibrary();
  }

  private static final int PUTS = 100;
  private static final int GETS = 1000;
  private static final int KEYS_PER_MULTI_GET = 50;
  private static final int SCANNED = 2000;

  private static final class JavaOrder extends AbstractComparator {
    JavaOrder() {
      super(new ComparatorOptions());
    }

    @Override
    public String name() {
      return "java";
    }

    @Override
    public int compare(ByteBuffer first, ByteBuffer second) {
      return first.compareTo(second);
    }
  }

  private final List<byte[]> keys = new ArrayList<>();
  private final List<byte[]> values = new ArrayList<>();
  private final WriteOptions unlogged = new WriteOptions().setDisableWAL(true);
  private final RocksDB database;

  /** Takes the puts, so that what is read stays the same. It is too large to be flushed. */
  private final ColumnFamilyHandle changes;

  private RocksDbTask(Path folder, Options options) throws RocksDBException {
    options.setCreateIfMissing(true).setAvoidFlushDuringShutdown(true);
    database = RocksDB.open(options, folder.toString());
    changes =
        database.createColumnFamily(
            new ColumnFamilyDescriptor(
                ascii("changes"), new ColumnFamilyOptions().setWriteBufferSize(1 << 28)));
    for (int id = 0; id < Records.COUNT; id++) {
      keys.add(ascii(String.format(Locale.ROOT, "key%08d", id * 7919 % Records.COUNT)));
      values.add(Records.bytes(id));
      database.put(unlogged, keys.get(id), values.get(id));
    }
  }

  public static RocksDbTask orderedNatively(Path folder) throws RocksDBException {
    return new RocksDbTask(folder, new Options());
  }

  public static RocksDbTask orderedInJava(Path folder) throws RocksDBException {
    return new RocksDbTask(folder, new Options().setComparator(new JavaOrder()));
  }

  @Override
  public long run() throws RocksDBException {
    try (WriteBatch batch = new WriteBatch()) {
      for (int i = 0; i < PUTS; i++) {
        batch.put(changes, keys.get(i), values.get(i));
      }
      database.write(unlogged, batch);
    }
    long sum = 0;
    for (int i = 0; i < GETS; i++) {
      sum += database.get(keys.get(i))[7];
    }
    for (int i = 0; i < GETS; i += KEYS_PER_MULTI_GET) {
      for (byte[] value : database.multiGetAsList(keys.subList(i, i + KEYS_PER_MULTI_GET))) {
        sum += value.length;
      }
    }
    try (RocksIterator scan = database.newIterator()) {
      scan.seekToFirst();
      for (int i = 0; i < SCANNED && scan.isValid(); i++) {
        sum = sum * 31 + scan.key()[10] + scan.value().length;
        scan.next();
      }
    }
    return sum;
  }

  @Override
  public void close() {
    changes.close();
    database.close();
  }

  private static byte[] ascii(String text) {
    return text.getBytes(StandardCharsets.US_ASCII);
  }
}
