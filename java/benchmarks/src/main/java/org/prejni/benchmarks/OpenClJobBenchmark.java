package org.prejni.benchmarks;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.IntConsumer;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.runner.IterationType;
import org.prejni.benchmarks.harness.Compare;
import org.prejni.benchmarks.harness.Label;
import org.prejni.benchmarks.harness.Timed;
import org.prejni.benchmarks.harness.WithoutAgent;
import org.prejni.benchmarks.opencl.Fixture;
import org.prejni.benchmarks.opencl.Jobs;
import org.prejni.benchmarks.opencl.Lwjgl3Jobs;
import org.prejni.benchmarks.opencl.PrejniJobs;
import org.prejni.opencl.Context;

/**
 * Whole jobs, from the first call until Java has the result, on one in-order queue. prejni is used
 * in its default way, with all arguments passed at each launch. LWJGL 3 is used at its best: it
 * sets arguments only when they change, keeps its buffers and one callback object, checks each
 * result code, and asks for an event only where it needs a callback.
 *
 * <ul>
 *   <li><b>Launch and join.</b> prejni: {@code launch(…).future().join()}. LWJGL: enqueue, set the
 *       callback, release the event, flush, and join a future that the callback completes.
 *   <li><b>A callback each.</b> A launch takes one of 1,000 permits, or the only one, and its
 *       callback looks at the status and gives the permit back. prejni: {@code onComplete}, in the
 *       pool or inline. LWJGL, for both: enqueue, set the callback and release the event; it
 *       flushes only before it waits, and its callback runs on the driver's thread.
 *   <li><b>Launches, then finish.</b> 1,000 launches and {@code finish}. LWJGL has no events.
 *   <li><b>An array there and back.</b> A kernel doubles a {@code float[]}. prejni: {@code
 *       launch(twice, range, array).future().join()}. LWJGL has two ways, which each wait once. It
 *       copies into pinned memory, writes without blocking, launches, reads and copies out. Or it
 *       copies into the mapped buffer, unmaps, launches, maps and copies out, which on a CPU device
 *       saves two copies.
 * </ul>
 *
 * <p>The other rows' kernel is one work-item that adds to a counter, which is checked after every
 * turn. Each array is checked whole once, and at three places after every launch.
 */
@State(Scope.Thread)
@Warmup(iterations = 4, time = 1, timeUnit = TimeUnit.SECONDS)
public class OpenClJobBenchmark {
  private static final int MANY = 1000;

  /** The JIT is done with a path after some 25,000 calls, more than a turn makes of a slow row. */
  private static final int CALLS_IN_A_WARM_UP = 10_000;

  /** A row with a smaller batch would take too long, and has the same path as one with a larger. */
  private static final int LEAST_BATCH_TO_WARM = 20;

  private final Context context = Fixture.newContext();
  private final Map<Integer, float[]> arrays = new HashMap<>();
  private Jobs jobs;
  private boolean isWarmingUp;
  private long launches;
  private int stamp;

  @Benchmark
  @Compare(with = "lwjgl3", rows = "join", must = 1, aim = 1.4)
  @Compare(with = "lwjgl3", rows = "default.*1,000", must = 1, aim = 1.5)
  @Compare(with = "lwjgl3", rows = "default.*one", must = 0.75, aim = 1)
  @Compare(with = "lwjgl3", rows = "inline", must = 1, aim = 1.3)
  @Compare(with = "lwjgl3", rows = "finish", must = 1, aim = 1.2)
  @Compare(with = "lwjgl3", rows = "4 KiB|1 MiB", must = 1, aim = 1.5)
  @Compare(with = "lwjgl3", rows = "64 MiB", must = 1.2, aim = 1.5)
  @Compare(with = "lwjgl3Mapping", rows = "4 KiB|1 MiB", must = 1, aim = 1.5)
  @Compare(with = "lwjgl3Mapping", rows = "64 MiB", must = 1.2, aim = 1.5)
  public void prejni() throws Exception {
    open(PrejniJobs::new);
    timeLaunches();
    timeArrays();
  }

  @Benchmark
  @WithoutAgent
  @Label("LWJGL 3")
  public void lwjgl3() throws Exception {
    open(shared -> new Lwjgl3Jobs(shared, false));
    timeLaunches();
    timeArrays();
  }

  @Benchmark
  @WithoutAgent
  @Label("LWJGL 3, mapping")
  public void lwjgl3Mapping() throws Exception {
    open(shared -> new Lwjgl3Jobs(shared, true));
    timeArrays();
  }

  @Setup(Level.Iteration)
  public void begin(IterationParams iteration) {
    isWarmingUp = iteration.getType() == IterationType.WARMUP;
  }

  @TearDown
  public void close() {
    context.close();
  }

  private void open(Function<Context, Jobs> maker) {
    if (jobs == null) {
      jobs = maker.apply(context);
    }
  }

  private void timeLaunches() throws Exception {
    launches += time("launch and join", 50, jobs::launchAndJoin);
    launches +=
        time("a default callback each, 1,000 in flight", 4 * MANY, n -> jobs.call(n, MANY, false));
    launches += time("a default callback each, one in flight", 50, n -> jobs.call(n, 1, false));
    launches +=
        time("an inline callback each, 1,000 in flight", 4 * MANY, n -> jobs.call(n, MANY, true));
    launches += time("launches, then finish", MANY, jobs::launchAndFinish);
    Work.check(launches * Jobs.STEP, jobs.counter());
  }

  private void timeArrays() throws Exception {
    timeArray("4 KiB", 4 << 10, 20);
    timeArray("1 MiB", 1 << 20, 2);
    timeArray("64 MiB", 64 << 20, 1);
  }

  private void timeArray(String size, int bytes, int batch) throws Exception {
    time(
        "an array there and back, " + size,
        batch,
        count -> {
          float[] array = arrays.computeIfAbsent(bytes / Float.BYTES, this::checkedArray);
          for (int i = 0; i < count; i++) {
            doubleStamps(array);
          }
        });
  }

  /** Zeroed after the check, so that doubling it again and again stays exact. */
  private float[] checkedArray(int length) {
    float[] array = new float[length];
    for (int i = 0; i < length; i++) {
      array[i] = i;
    }
    jobs.twice(array);
    for (int i = 0; i < length; i++) {
      Work.check(2L * i, (long) array[i]);
    }
    Arrays.fill(array, 0);
    return array;
  }

  private void doubleStamps(float[] array) {
    int step = (array.length - 1) / 2;
    stamp = stamp % MANY + 1;
    for (int i = 0; i < array.length; i += step) {
      array[i] = stamp;
    }
    jobs.twice(array);
    for (int i = 0; i < array.length; i += step) {
      Work.check(2L * stamp, (long) array[i]);
    }
  }

  private long time(String row, int batch, IntConsumer job) throws Exception {
    int count = isWarmingUp && batch >= LEAST_BATCH_TO_WARM ? CALLS_IN_A_WARM_UP / 2 : batch;
    return Timed.repeat(row, count, () -> job.accept(count));
  }
}
