package org.prejni.opencl.internal.command;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * One thread that looks in on its clients every 20 ms, and sleeps while it has none. It allocates
 * nothing, so it outlasts a lack of memory.
 */
final class Poller {
  private static final long LEAST_REST_NANOS = TimeUnit.MILLISECONDS.toNanos(20);
  private static final long MOST_REST_NANOS = TimeUnit.SECONDS.toNanos(1);

  /** It rests this many times as long as it worked. */
  private static final int REST_FACTOR = 20;

  private static final Object LOCK = new Object();
  private static final Thread THREAD = newThread("prejni-opencl-poller", Poller::run);

  /** Guarded by the lock. */
  private static @Nullable Client first;

  abstract static class Client {
    private volatile boolean isListed;
    private @Nullable Client next;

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
      synchronized (LOCK) {
        if (!client.isListed) {
          client.isListed = true;
          client.next = first;
          first = client;
        }
      }
      LockSupport.unpark(THREAD);
    }
  }

  /** Returns a daemon thread that keeps nothing of its creator's alive. */
  static Thread newThread(String name, Runnable task) {
    Thread thread = new Thread(null, task, name, 0, false);
    thread.setDaemon(true);
    thread.setContextClassLoader(Poller.class.getClassLoader());
    return thread;
  }

  private static void run() {
    long rest = LEAST_REST_NANOS;
    while (true) {
      while (isIdle()) {
        Thread.interrupted();
        LockSupport.park();
      }
      long start = System.nanoTime() + rest;
      for (long left = rest; left > 0; left = start - System.nanoTime()) {
        Thread.interrupted();
        LockSupport.parkNanos(left);
      }
      pollAll();
      long wanted = REST_FACTOR * (System.nanoTime() - start);
      rest = Math.max(LEAST_REST_NANOS, Math.min(wanted, MOST_REST_NANOS));
    }
  }

  private static boolean isIdle() {
    synchronized (LOCK) {
      return first == null;
    }
  }

  private static void pollAll() {
    Client client;
    synchronized (LOCK) {
      client = first;
      first = null;
    }
    while (client != null) {
      Client next = client.next;
      client.next = null;
      // First, so that what is watched from now on adds the client again itself.
      client.isListed = false;
      boolean again;
      try {
        again = client.poll();
      } catch (RuntimeException | Error e) {
        again = true;
      }
      if (again) {
        add(client);
      }
      client = next;
    }
  }
}
