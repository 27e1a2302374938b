package org.prejni.opencl.internal.command;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.prejni.opencl.internal.driver.Daemons;

/**
 * One thread that looks in on each of its clients at that client's pace, and sleeps while it has
 * none. It allocates nothing, so it outlasts a lack of memory.
 */
final class Poller {
  private static final long MOST_REST_NANOS = TimeUnit.SECONDS.toNanos(1);

  /** A client rests this many times as long as its poll took. */
  private static final int REST_FACTOR = 20;

  private static final Object LOCK = new Object();
  private static final Thread THREAD = Daemons.newThread("prejni-opencl-poller", Poller::run);

  /** Guarded by the lock. */
  private static @Nullable Client first;

  abstract static class Client {
    private final long period;
    private volatile boolean isListed;

    // Guarded by the lock.
    private @Nullable Client next;
    private long dueAt;

    /** It is polled every 20 ms. */
    Client() {
      this(20);
    }

    Client(int periodMillis) {
      period = TimeUnit.MILLISECONDS.toNanos(periodMillis);
    }

    /** Returns whether to be polled again, as it also is if it throws. */
    abstract boolean poll();
  }

  private Poller() {}

  /** Starts the thread while there is memory for it. */
  static void start() {
    synchronized (LOCK) {
      if (THREAD.getState() == Thread.State.NEW) {
        THREAD.start();
      }
    }
  }

  static void add(Client client) {
    if (!client.isListed) {
      add(client, 0);
      LockSupport.unpark(THREAD);
    }
  }

  private static void add(Client client, long rest) {
    synchronized (LOCK) {
      if (!client.isListed) {
        // At a multiple of the period, so that one waking serves all clients which have it.
        long earliest = System.nanoTime() + Math.max(rest, client.period / 2);
        client.dueAt = earliest + Math.floorMod(-earliest, client.period);
        client.isListed = true;
        client.next = first;
        first = client;
      }
    }
  }

  private static void run() {
    while (true) {
      Thread.interrupted();
      long rest = nanosUntilDue();
      if (rest == Long.MAX_VALUE) {
        LockSupport.park();
      } else if (rest > 0) {
        LockSupport.parkNanos(rest);
      } else {
        pollAll(takeDue());
      }
    }
  }

  private static long nanosUntilDue() {
    long now = System.nanoTime();
    long least = Long.MAX_VALUE;
    synchronized (LOCK) {
      for (Client client = first; client != null; client = client.next) {
        least = Math.min(least, client.dueAt - now);
      }
    }
    return least;
  }

  private static @Nullable Client takeDue() {
    long now = System.nanoTime();
    Client due = null;
    synchronized (LOCK) {
      Client client = first;
      first = null;
      while (client != null) {
        Client next = client.next;
        if (client.dueAt - now <= 0) {
          client.next = due;
          due = client;
        } else {
          client.next = first;
          first = client;
        }
        client = next;
      }
    }
    return due;
  }

  private static void pollAll(@Nullable Client client) {
    while (client != null) {
      Client next = client.next;
      client.next = null;
      // First, so that what is watched from now on adds the client again itself.
      client.isListed = false;
      long start = System.nanoTime();
      boolean again;
      try {
        again = client.poll();
      } catch (RuntimeException | Error e) {
        again = true;
      }
      if (again) {
        add(client, Math.min(REST_FACTOR * (System.nanoTime() - start), MOST_REST_NANOS));
      }
      client = next;
    }
  }
}
