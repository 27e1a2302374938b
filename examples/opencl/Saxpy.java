import java.util.Arrays;
import java.util.concurrent.CountDownLatch;
import org.prejni.opencl.CommandQueue;
import org.prejni.opencl.Context;
import org.prejni.opencl.DeviceBuffer;
import org.prejni.opencl.Dispatch;
import org.prejni.opencl.Event;
import org.prejni.opencl.Kernel;
import org.prejni.opencl.Range;
import org.prejni.opencl.UserEvent;

/** Computes y = a * x + y, checks it, and times a callback. */
public final class Saxpy {
  private static final String SOURCE =
      """
      kernel void saxpy(float a, global const float *x, global float *y) {
        size_t i = get_global_id(0);
        y[i] = a * x[i] + y[i];
      }
      """;

  public static void main(String[] args) throws InterruptedException {
    float[] xs = new float[1 << 16];
    float[] ys = new float[xs.length];
    for (int i = 0; i < xs.length; i++) {
      xs[i] = i;
      ys[i] = 1;
    }

    try (Context context = Context.create()) {
      CommandQueue queue = context.newQueue();
      Kernel saxpy = context.build(SOURCE).kernel("saxpy");
      DeviceBuffer x = context.newBuffer(xs);
      DeviceBuffer y = context.newBuffer(ys);

      CountDownLatch callbacks = new CountDownLatch(2);
      Event done = queue.launch(saxpy, Range.of(xs.length), 2.0f, x, y);
      done.onComplete(event -> callbacks.countDown());
      done.onComplete(Dispatch.INLINE, event -> callbacks.countDown());
      done.future().join();
      callbacks.await();
      queue.read(y, ys);

      for (int i = 0; i < ys.length; i++) {
        if (ys[i] != 2 * xs[i] + 1) {
          throw new AssertionError("y[" + i + "] is " + ys[i]);
        }
      }
      System.out.printf("saxpy on %s: %d results verified%n", context.device(), ys.length);
      System.out.printf(
          "one inline callback, from completing an event to its lambda, driver included: %d ns%n",
          medianCallbackNanos(context));
    }
  }

  private static long medianCallbackNanos(Context context) {
    long[] samples = new long[50_000];
    for (int i = 0; i < samples.length; i++) {
      long[] arrived = new long[1];
      CountDownLatch called = new CountDownLatch(1);
      UserEvent event = context.newUserEvent();
      event.onComplete(
          Dispatch.INLINE,
          unused -> {
            arrived[0] = System.nanoTime();
            called.countDown();
          });
      long start = System.nanoTime();
      event.complete();
      while (called.getCount() > 0) {
        Thread.yield();
      }
      samples[i] = arrived[0] - start;
    }
    Arrays.sort(samples);
    return samples[samples.length / 2];
  }
}
