package org.prejni.opencl;

import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;
import org.prejni.opencl.internal.driver.Cl;
import org.prejni.opencl.internal.driver.Driver;

/**
 * A context's commands that have not ended. Sweeping them as more arrive keeps memory flat when
 * nobody closes events, with no help from the collector. Polling them stands in for callbacks that
 * a driver loses.
 */
final class Tracker {
  private static final int FEWEST_TO_SWEEP = 64;
  private static final int ROOM_KEPT = 1024;
  private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

  /** The poller rests this many times as long as it worked. */
  private static final int REST_FACTOR = 20;

  private static final ScheduledThreadPoolExecutor POLLER = newPoller();

  final Driver driver;
  final Callbacks callbacks;
  final EventReleases releases;

  /** Keeps a user event from failing between the check of a wait list and the enqueue. */
  final ReentrantLock waitLists = new ReentrantLock();

  /** Queues of a synchronous driver whose flush waits for a user event. */
  final Set<QueueHandle> stalled = ConcurrentHashMap.newKeySet();

  private final AtomicBoolean polling = new AtomicBoolean();

  /**
   * Oldest first; guarded by this. Those that have ended leave at the next {@link #snapshot}, so
   * that a driver's thread never competes for the lock with one that enqueues.
   */
  private Command[] commands = new Command[FEWEST_TO_SWEEP];

  private int size;
  private int sweepAt = FEWEST_TO_SWEEP;

  /** Written under the lock. */
  private volatile boolean sweepIsDue;

  Tracker(Driver driver, Callbacks callbacks) {
    this.driver = driver;
    this.callbacks = callbacks;
    this.releases = new EventReleases(driver);
  }

  synchronized Command add(Command command) {
    if (size == commands.length) {
      commands = Arrays.copyOf(commands, 2 * size);
    }
    commands[size++] = command;
    if (size >= sweepAt) {
      sweepAt = Integer.MAX_VALUE;
      sweepIsDue = true;
    }
    return command;
  }

  boolean isEmpty() {
    return snapshot().length == 0;
  }

  /** Returns the commands that have not ended, oldest first. */
  synchronized Command[] snapshot() {
    dropEnded();
    return Arrays.copyOf(commands, size);
  }

  private void dropEnded() {
    int open = 0;
    while (open < size && !commands[open].isClosed()) {
      open++;
    }
    for (int i = open + 1; i < size; i++) {
      if (!commands[i].isClosed()) {
        commands[open++] = commands[i];
      }
    }
    Arrays.fill(commands, open, size, null);
    size = open;
    if (commands.length > Math.max(ROOM_KEPT, 4 * size)) {
      commands = Arrays.copyOf(commands, Math.max(ROOM_KEPT, 2 * size));
    }
    if (sweepAt != Integer.MAX_VALUE) {
      sweepAt = Math.min(sweepAt, nextSweep());
    }
  }

  private int nextSweep() {
    return Math.max(FEWEST_TO_SWEEP, 2 * size);
  }

  /** Sweeps whenever the list has doubled, so each command pays for two queries at most. */
  void sweepIfDue() {
    if (sweepIsDue && claimSweep()) {
      try {
        QueueHandle busy = null;
        for (Command command : snapshot()) {
          QueueHandle queue = command.queue;
          // In order, nothing ends before a command that is still under way.
          boolean mayHaveEnded = queue == null || queue != busy;
          if (mayHaveEnded
              && !command.isWatched()
              && command.refresh() > Command.COMPLETE
              && queue != null
              && queue.inOrder) {
            busy = queue;
          }
        }
      } finally {
        synchronized (this) {
          dropEnded();
          sweepAt = nextSweep();
        }
      }
    }
  }

  private synchronized boolean claimSweep() {
    boolean claimed = sweepIsDue;
    sweepIsDue = false;
    return claimed;
  }

  /** Polls for as long as any command is watched. */
  void poll() {
    pollAfter(POLL_NANOS);
  }

  int setStatus(Command userEvent, int result) {
    if (result == Command.COMPLETE) {
      return driver.callUnchecked(Cl.clSetUserEventStatus, userEvent.raw, result, 0, 0);
    }
    releases.putOff();
    driver.enter();
    waitLists.lock();
    try {
      return driver.callUnchecked(Cl.clSetUserEventStatus, userEvent.raw, result, 0, 0);
    } finally {
      waitLists.unlock();
      driver.leave();
      releases.catchUp();
    }
  }

  void resumeStalled() {
    if (driver.synchronous) {
      stalled.forEach(QueueHandle::resume);
    }
  }

  /** Fails the user events, which nobody may set any more, and starts everything else. */
  void beginClosing() {
    for (Command command : snapshot()) {
      if (command.isUser) {
        command.signal(ErrorCode.CL_INVALID_CONTEXT.value);
      }
    }
    for (Command command : snapshot()) {
      command.flush();
    }
  }

  void refreshAll() {
    for (Command command : snapshot()) {
      command.refresh();
    }
  }

  void abandonAll() {
    refreshAll();
    for (Command command : snapshot()) {
      command.abandon();
    }
  }

  private void pollAfter(long nanos) {
    if (!polling.get() && polling.compareAndSet(false, true)) {
      var unused = POLLER.schedule(this::pollOnce, nanos, TimeUnit.NANOSECONDS);
    }
  }

  private void pollOnce() {
    // First, so that a command that is watched from now on schedules the next round itself.
    polling.set(false);
    long start = System.nanoTime();
    Command[] all = snapshot();
    boolean again = false;
    try {
      for (Command command : all) {
        if (command.isWatched()) {
          again = true;
          command.refresh();
        }
      }
    } finally {
      if (again) {
        long rest = REST_FACTOR * (System.nanoTime() - start);
        pollAfter(Math.max(POLL_NANOS, Math.min(rest, TimeUnit.SECONDS.toNanos(1))));
      }
    }
  }

  private static ScheduledThreadPoolExecutor newPoller() {
    ScheduledThreadPoolExecutor poller =
        new ScheduledThreadPoolExecutor(
            1,
            task -> {
              Thread thread = new Thread(null, task, "prejni-opencl-poller", 0, false);
              thread.setDaemon(true);
              return thread;
            });
    poller.setKeepAliveTime(1, TimeUnit.MINUTES);
    poller.allowCoreThreadTimeOut(true);
    return poller;
  }
}
