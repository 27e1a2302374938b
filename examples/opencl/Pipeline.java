import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.prejni.opencl.CommandQueue;
import org.prejni.opencl.Context;
import org.prejni.opencl.DeviceBuffer;
import org.prejni.opencl.Event;
import org.prejni.opencl.Kernel;
import org.prejni.opencl.Program;
import org.prejni.opencl.Range;

/**
 * Streams chunks through upload, kernel and download. Each lane owns a queue and a buffer, and
 * takes the next chunk when its future completes, so no thread waits until the end.
 */
public final class Pipeline {
  private static final int LANES = 3;
  private static final int CHUNKS = 60;
  private static final int CHUNK = 1 << 14;

  private static final String SOURCE =
      "kernel void square(global long *x) { size_t i = get_global_id(0); x[i] *= x[i]; }";

  private final AtomicInteger nextChunk = new AtomicInteger();
  private final Kernel square;

  private Pipeline(Program program) {
    square = program.kernel("square");
  }

  public static void main(String[] args) {
    try (Context context = Context.create()) {
      long sum =
          context
              .source(SOURCE)
              .buildAsync()
              .thenApply(Pipeline::new)
              .thenCompose(pipeline -> pipeline.run(context))
              .join();
      long n = (long) CHUNKS * CHUNK;
      if (sum != (n - 1) * n * (2 * n - 1) / 6) {
        throw new AssertionError("the sum is " + sum);
      }
      System.out.printf("the sum of %d squares, in %d chunks, verified%n", n, CHUNKS);
    }
  }

  private CompletableFuture<Long> run(Context context) {
    CompletableFuture<Long> total = CompletableFuture.completedFuture(0L);
    for (int i = 0; i < LANES; i++) {
      DeviceBuffer buffer = context.newBuffer((long) CHUNK * Long.BYTES);
      total = total.thenCombine(lane(context.newQueue(), buffer, 0), Long::sum);
    }
    return total;
  }

  private CompletableFuture<Long> lane(CommandQueue queue, DeviceBuffer buffer, long sum) {
    int chunk = nextChunk.getAndIncrement();
    if (chunk >= CHUNKS) {
      return CompletableFuture.completedFuture(sum);
    }
    long[] numbers = new long[CHUNK];
    Arrays.setAll(numbers, i -> (long) chunk * CHUNK + i);
    Event uploaded = queue.writeAsync(buffer, numbers);
    Event squared = queue.after(uploaded).launch(square, Range.of(CHUNK), buffer);
    return queue
        .after(squared)
        .readAsync(buffer, numbers)
        .future()
        .thenCompose(read -> lane(queue, buffer, sum + Arrays.stream(numbers).sum()));
  }
}
