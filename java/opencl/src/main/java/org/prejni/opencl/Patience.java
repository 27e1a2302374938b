package org.prejni.opencl;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.concurrent.ForkJoinWorkerThread;
import org.jspecify.annotations.Nullable;
import org.prejni.opencl.internal.driver.Cl;
import org.prejni.opencl.internal.driver.Native;

/**
 * The start of a wait for one of a queue's commands, in two short steps that are cheaper than a
 * callback into Java. The thread first asks again for a moment, since being woken takes longer than
 * a short command; while commands outlast that moment, ever fewer waits try it. Then it naps.
 */
final class Patience {
  private static final boolean HAS_SPARE_CPU = Runtime.getRuntime().availableProcessors() > 1;
  private static final long MOMENT_NANOS = 100_000;

  /** A query takes the event's lock, which the driver needs too. */
  private static final long NANOS_BETWEEN_QUERIES = 500;

  private static final int MOST_SKIPS = 255;
  private static final int NAP_NANOS = 20_000_000;
  private static final @Nullable MethodHandle IS_VIRTUAL = findIsVirtual();

  // Hints, so threads may race for them.
  private int skipsAfterMiss;
  private int skipsLeft;

  /** Starts the command, and returns whether it is settled. */
  boolean outlasts(Command command) {
    command.flush();
    if (command.tracker.driver.synchronous) {
      return command.isSettled();
    }
    return spin(command) || nap(command);
  }

  private boolean spin(Command command) {
    if (!HAS_SPARE_CPU) {
      return false;
    }
    if (skipsLeft > 0) {
      skipsLeft--;
      return false;
    }
    long start = System.nanoTime();
    for (long asked = start; asked - start < MOMENT_NANOS; ) {
      Thread.onSpinWait();
      long now = System.nanoTime();
      if (now - asked >= NANOS_BETWEEN_QUERIES) {
        asked = now;
        if (command.refresh() <= Command.COMPLETE) {
          skipsAfterMiss /= 2;
          return true;
        }
      }
    }
    skipsLeft = skipsAfterMiss;
    skipsAfterMiss = Math.min(2 * skipsAfterMiss + 1, MOST_SKIPS);
    return false;
  }

  private static boolean nap(Command command) {
    Cl register = Cl.clSetEventCallback;
    if (command.tracker.driver.version < register.since
        || register.address == 0
        || lendsItsThread(Thread.currentThread())) {
      return false;
    }
    if (command.tryAcquire()) {
      try {
        Native.nap(register.address, command.raw, NAP_NANOS);
      } finally {
        command.release();
      }
    }
    return command.refresh() <= Command.COMPLETE;
  }

  /** Only a wait in Java frees a virtual thread's carrier, or makes a pool add a thread. */
  private static boolean lendsItsThread(Thread thread) {
    return thread instanceof ForkJoinWorkerThread || isVirtual(thread);
  }

  private static boolean isVirtual(Thread thread) {
    try {
      return IS_VIRTUAL != null && (boolean) IS_VIRTUAL.invokeExact(thread);
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable e) {
      throw new LinkageError("Thread.isVirtual threw", e);
    }
  }

  /** Null before JDK 19. */
  private static @Nullable MethodHandle findIsVirtual() {
    try {
      return MethodHandles.publicLookup()
          .findVirtual(Thread.class, "isVirtual", MethodType.methodType(boolean.class));
    } catch (ReflectiveOperationException e) {
      return null;
    }
  }
}
