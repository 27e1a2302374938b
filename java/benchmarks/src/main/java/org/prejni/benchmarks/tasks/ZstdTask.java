package org.prejni.benchmarks.tasks;

import com.github.luben.zstd.RecyclingBufferPool;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import com.github.luben.zstd.ZstdOutputStreamNoFinalizer;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.stream.IntStream;

/** Compresses batches of small records through a stream and reads them back, as Kafka does. */
public final class ZstdTask implements Task {
  private static final int BATCHES = 20;

  private final List<byte[]> batch = IntStream.range(0, 150).mapToObj(Records::bytes).toList();

  @Override
  public long run() throws IOException {
    long sum = 0;
    byte[] read = new byte[200];
    for (int i = 0; i < BATCHES; i++) {
      try (InputStream in =
          new ZstdInputStreamNoFinalizer(
              new ByteArrayInputStream(compress()), RecyclingBufferPool.INSTANCE)) {
        for (byte[] written : batch) {
          sum = sum * 31 + in.readNBytes(read, 0, written.length) + read[7];
        }
      }
    }
    return sum;
  }

  private byte[] compress() throws IOException {
    ByteArrayOutputStream compressed = new ByteArrayOutputStream();
    try (OutputStream out =
        new ZstdOutputStreamNoFinalizer(compressed, RecyclingBufferPool.INSTANCE)) {
      for (byte[] bytes : batch) {
        out.write(bytes);
      }
    }
    return compressed.toByteArray();
  }
}
