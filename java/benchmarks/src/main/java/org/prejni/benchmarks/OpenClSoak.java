package org.prejni.benchmarks;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Semaphore;
import org.prejni.opencl.CommandQueue;
import org.prejni.opencl.Context;
import org.prejni.opencl.DeviceBuffer;
import org.prejni.opencl.Dispatch;
import org.prejni.opencl.Kernel;
import org.prejni.opencl.Range;

/**
 * Launches a kernel ten million times, or as often as the argument says, each time with a callback
 * and never closing an event. Prints the memory and the threads in use after each tenth. Run it
 * with a fixed, touched Java heap, so that the resident size shows the native heap alone.
 */
public final class OpenClSoak {
  private static final int IN_FLIGHT = 1000;

  private OpenClSoak() {}

  public static void main(String[] arguments) throws IOException {
    long tenth = (arguments.length == 0 ? 10_000_000 : Long.parseLong(arguments[0])) / 10;
    Semaphore room = new Semaphore(IN_FLIGHT);
    try (Context context = Context.create()) {
      CommandQueue queue = context.newQueue();
      Kernel tally =
          context.build("kernel void tally(global long *runs) { ++*runs; }").kernel("tally");
      DeviceBuffer runs = context.newBuffer(new long[1]);
      System.out.println("  launches  Java heap KiB  resident KiB  threads");
      for (int part = 1; part <= 10; part++) {
        for (long i = 0; i < tenth; i++) {
          room.acquireUninterruptibly();
          Dispatch dispatch = i % 2 == 0 ? Dispatch.QUEUED : Dispatch.INLINE;
          queue.launch(tally, Range.of(1), runs).onComplete(dispatch, event -> room.release());
        }
        room.acquireUninterruptibly(IN_FLIGHT);
        room.release(IN_FLIGHT);
        System.gc();
        long heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() / 1024;
        System.out.printf(
            "%10d  %13d  %12d  %7d%n", part * tenth, heap, status("VmRSS:"), status("Threads:"));
      }
      long[] counted = new long[1];
      queue.read(runs, counted);
      Work.check(10 * tenth, counted[0]);
    }
    Work.check(IN_FLIGHT, room.availablePermits());
  }

  private static long status(String key) throws IOException {
    String line =
        Files.readAllLines(Path.of("/proc/self/status")).stream()
            .filter(each -> each.startsWith(key))
            .findFirst()
            .orElseThrow();
    return Long.parseLong(line.replaceAll("\\D", ""));
  }
}
