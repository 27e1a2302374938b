package org.prejni.benchmarks.tasks;

import com.sun.jna.Callback;
import com.sun.jna.Library;
import com.sun.jna.Memory;
import com.sun.jna.Native;
import com.sun.jna.Pointer;
import com.sun.jna.Structure;

/** Calls the C library through an interface, with strings, a structure and a callback. */
public final class JnaTask implements Task {
  private static final int CALLS = 1000;
  private static final int NUMBERS = 100;
  private static final int CLOCK_MONOTONIC = 1;

  /** A {@code struct timespec}. */
  @Structure.FieldOrder({"seconds", "nanos"})
  public static final class Time extends Structure {
    public long seconds;
    public long nanos;
  }

  /** What {@code qsort} calls. */
  public interface Order extends Callback {
    int invoke(Pointer first, Pointer second);
  }

  /** The functions that the task uses. */
  public interface Libc extends Library {
    long strlen(String text);

    int abs(int number);

    int clock_getres(int clock, Time resolution);

    void qsort(Pointer base, long count, long size, Order order);
  }

  private final Libc libc = Native.load("c", Libc.class);
  private final Memory numbers = new Memory((long) NUMBERS * Integer.BYTES);
  private final Order ascending = (first, second) -> first.getInt(0) - second.getInt(0);
  private final Time time = new Time();

  @Override
  public long run() {
    long sum = 0;
    for (int i = 0; i < CALLS; i++) {
      sum = sum * 31 + libc.strlen("/var/lib/" + i) + libc.abs(-i);
      sum += libc.clock_getres(CLOCK_MONOTONIC, time) + time.seconds;
    }
    for (int i = 0; i < NUMBERS; i++) {
      numbers.setInt((long) i * Integer.BYTES, i * 7919 % 101);
    }
    libc.qsort(numbers, NUMBERS, Integer.BYTES, ascending);
    return sum + numbers.getInt(numbers.size() / 2);
  }
}
