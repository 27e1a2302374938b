package org.prejni.opencl.internal.driver;

import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The binding's own threads, which keep nothing of their creator's alive. */
public final class Daemons {
  private Daemons() {}

  public static Thread newThread(String name, Runnable task) {
    Thread thread = new Thread(null, task, name, 0, false);
    thread.setDaemon(true);
    thread.setContextClassLoader(Daemons.class.getClassLoader());
    return thread;
  }

  /** Its threads end when idle. While the most are busy, it drops further tasks. */
  public static Executor newPool(String name, int mostThreads) {
    return new ThreadPoolExecutor(
        0,
        mostThreads,
        1,
        TimeUnit.MINUTES,
        new SynchronousQueue<>(),
        task -> newThread(name, task),
        new ThreadPoolExecutor.DiscardPolicy());
  }
}
