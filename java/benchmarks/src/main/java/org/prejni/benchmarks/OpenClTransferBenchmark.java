package org.prejni.benchmarks;

import java.nio.IntBuffer;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;
import org.prejni.benchmarks.harness.Compare;
import org.prejni.benchmarks.harness.Label;
import org.prejni.benchmarks.harness.Since;
import org.prejni.benchmarks.harness.Timed;
import org.prejni.benchmarks.harness.WithoutAgent;
import org.prejni.benchmarks.opencl.CPeer;
import org.prejni.benchmarks.opencl.FfmPeer;
import org.prejni.benchmarks.opencl.Fixture;
import org.prejni.benchmarks.opencl.JniPeer;
import org.prejni.benchmarks.opencl.JoclTransfers;
import org.prejni.benchmarks.opencl.Lwjgl3Peer;
import org.prejni.benchmarks.opencl.PrejniPeer;
import org.prejni.benchmarks.opencl.Transfers;
import org.prejni.opencl.Dispatch;

/**
 * Blocking writes and reads. JOCL pins an array across the driver's call, which holds up the
 * collector, so its array rows set no target. The other peers copy an array through a direct buffer
 * that they keep. C has no arrays: its rows for them use native memory.
 *
 * <p>A direct buffer's transfer is the same copy in PoCL for all, so those rows are ties. Small
 * transfers are mostly the waking of threads, which prejni can save by spinning for a moment.
 */
@State(Scope.Thread)
@Warmup(iterations = 1, time = 1, timeUnit = TimeUnit.MILLISECONDS)
public class OpenClTransferBenchmark {
  private static final int LARGEST = 64 << 20;

  /** Rounds of all but the largest size, which would leave the JIT too few calls. */
  private static final int WARM_UP = 25;

  private static final class Size {
    final String name;
    final int[] array;
    final int repeats;

    Size(String name, int bytes, int repeats) {
      this.name = name;
      this.array = new int[bytes / Integer.BYTES];
      this.repeats = repeats;
    }
  }

  private final List<Size> sizes =
      List.of(
          new Size("64 B", 64, 100),
          new Size("64 KiB", 64 << 10, 25),
          new Size("1 MiB", 1 << 20, 8),
          new Size("64 MiB", LARGEST, 1));
  private final Fixture fixture = new Fixture(LARGEST);
  private Transfers peer;
  private int stamp;
  private long writing;
  private long reading;

  @Benchmark
  @Compare(with = "lwjgl3", must = 1)
  @Compare(with = "ffm", must = 1)
  @Compare(with = "jni", must = 1)
  @Compare(with = "jocl", rows = "direct", must = 1)
  @Compare(with = "jocl", rows = "array")
  @Compare(with = "c", rows = "64 MiB", must = 0.9)
  @Compare(with = "c", rows = "^(?!.*64 MiB)")
  public void prejni() {
    run(objects -> new PrejniPeer(Dispatch.INLINE, false).on(objects));
  }

  @Benchmark
  @WithoutAgent
  @Label("LWJGL 3")
  public void lwjgl3() {
    run(objects -> new Lwjgl3Peer().on(objects));
  }

  @Benchmark
  @WithoutAgent
  @Label("JOCL")
  public void jocl() {
    run(JoclTransfers::new);
  }

  @Benchmark
  @WithoutAgent
  @Since(22)
  @Label("FFM")
  public void ffm() {
    run(objects -> new FfmPeer().on(objects));
  }

  @Benchmark
  @WithoutAgent
  @Label("hand-tuned JNI")
  public void jni() {
    run(objects -> new JniPeer().on(objects));
  }

  @Benchmark
  @WithoutAgent
  @Label("C")
  public void c() {
    run(objects -> new CPeer().on(objects));
  }

  @TearDown
  public void close() {
    fixture.close();
  }

  private void run(Function<Fixture, Transfers> maker) {
    if (peer == null) {
      peer = maker.apply(fixture);
      for (int i = 0; i < WARM_UP; i++) {
        measure(sizes.subList(0, sizes.size() - 1));
      }
    }
    measure(sizes);
  }

  private void measure(List<Size> some) {
    for (Size size : some) {
      measure(size, "direct buffer", false);
      measure(size, "array", !(peer instanceof CPeer));
    }
  }

  private void measure(Size size, String kind, boolean fromArray) {
    writing = 0;
    reading = 0;
    for (int i = 0; i < size.repeats; i++) {
      thereAndBack(size.array, fromArray);
    }
    Timed.record("write " + size.name + ", " + kind, writing, size.repeats);
    Timed.record("read " + size.name + ", " + kind, reading, size.repeats);
  }

  /** A new stamp at both ends of the data has to come back from the device. */
  private void thereAndBack(int[] array, boolean fromArray) {
    IntBuffer direct = fixture.direct.limit(array.length);
    IntBuffer host = fromArray ? IntBuffer.wrap(array) : direct;
    int last = array.length - 1;
    stamp++;
    host.put(0, stamp).put(last, stamp);
    writing += time(array, fromArray, false);
    host.put(0, 0).put(last, 0);
    // Some peers copy an array through it.
    direct.put(0, 0).put(last, 0);
    reading += time(array, fromArray, true);
    Work.check(stamp, host.get(0));
    Work.check(stamp, host.get(last));
  }

  private long time(int[] array, boolean fromArray, boolean read) {
    long start = System.nanoTime();
    if (fromArray) {
      peer.transfer(array, read);
    } else {
      peer.transfer(fixture.direct, read);
    }
    return System.nanoTime() - start;
  }
}
