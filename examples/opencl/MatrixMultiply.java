import java.util.Random;
import org.prejni.opencl.CommandQueue;
import org.prejni.opencl.Context;
import org.prejni.opencl.Event;
import org.prejni.opencl.Kernel;
import org.prejni.opencl.QueueOption;
import org.prejni.opencl.Range;
import org.prejni.opencl.Value;

/**
 * Multiplies two matrices in tiles of local memory, checks the product, and profiles the kernel.
 */
public final class MatrixMultiply {
  private static final int N = 256;
  private static final int TILE = 8;

  private static final String SOURCE =
      """
      kernel void multiply(int n, global const float *a, global const float *b, global float *c,
                           local float *tileA, local float *tileB) {
        int x = get_local_id(0), y = get_local_id(1);
        int column = get_global_id(0), row = get_global_id(1);
        float sum = 0;
        for (int start = 0; start < n; start += TILE) {
          tileA[y * TILE + x] = a[row * n + start + x];
          tileB[y * TILE + x] = b[(start + y) * n + column];
          barrier(CLK_LOCAL_MEM_FENCE);
          for (int k = 0; k < TILE; k++) {
            sum += tileA[y * TILE + k] * tileB[k * TILE + x];
          }
          barrier(CLK_LOCAL_MEM_FENCE);
        }
        c[row * n + column] = sum;
      }
      """;

  public static void main(String[] args) {
    float[] a = smallIntegers(1);
    float[] b = smallIntegers(2);
    float[] c = new float[N * N];

    try (Context context = Context.create()) {
      CommandQueue queue = context.newQueue(QueueOption.PROFILING);
      Value tile = Value.local(TILE * TILE * Float.BYTES);
      Kernel multiply =
          context.build(SOURCE, "-D TILE=" + TILE).kernel("multiply").withTrailing(tile, tile);

      // Arrays as arguments are copied in, and c is copied back.
      Event done = queue.launch(multiply, Range.of(N, N).local(TILE, TILE), N, a, b, c);
      done.await();
      check(a, b, c);
      long nanos = done.profile().running().toNanos();
      System.out.printf(
          "%d x %d product verified: %.2f ms, %.1f GFLOP/s%n",
          N, N, nanos / 1e6, 2.0 * N * N * N / nanos);
    }
  }

  /** Their products add up exactly, in any order. */
  private static float[] smallIntegers(long seed) {
    Random random = new Random(seed);
    float[] matrix = new float[N * N];
    for (int i = 0; i < matrix.length; i++) {
      matrix[i] = random.nextInt(19) - 9;
    }
    return matrix;
  }

  private static void check(float[] a, float[] b, float[] c) {
    for (int i = 0; i < c.length; i++) {
      float sum = 0;
      for (int k = 0; k < N; k++) {
        sum += a[i / N * N + k] * b[k * N + i % N];
      }
      if (c[i] != sum) {
        throw new AssertionError("c[" + i + "] is " + c[i] + ", not " + sum);
      }
    }
  }
}
