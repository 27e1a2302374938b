package org.prejni.opencl.internal.command;

import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The watched commands that the driver has from one in-order queue, oldest first. The driver calls
 * back for one of them at a time, the target, whose end is also that of all before it. While
 * commands are short and many, the target lies several ahead, so that they share one waking and one
 * round of locks. The graph's lock guards it, and it allocates nothing.
 */
final class WatchedRun {
  /** How long the commands up to a target should take together. */
  private static final long SPAN_NANOS = TimeUnit.MICROSECONDS.toNanos(250);

  /** If they take this long, each gets a callback of its own after all. */
  static final int OVERDUE_MILLIS = 1;

  private static final int LONGEST_STRIDE = 128;

  private @Nullable EventState first;
  private @Nullable EventState last;
  private int count;

  // In the graph's list of the runs that skip commands.
  boolean isListed;
  @Nullable WatchedRun nextSkipping;

  private @Nullable EventState target;
  private long aimedAt;

  /** How many commands, itself included, the target stands for. */
  private int stride;

  /**
   * Adds a command that the driver has, unless it is older than the last. Returns whether an
   * earlier command's callback leads to it, so that it needs none now.
   */
  boolean add(EventState state) {
    if (last == null) {
      first = state;
      aim(1);
    } else if (state.place > last.place) {
      last.nextWatched = state;
    } else {
      return false;
    }
    last = state;
    count++;
    return state != target;
  }

  /** Notes that a command has stopped. Returns the new target, if there is one. */
  @Nullable EventState stopped(EventState state) {
    if (state != target) {
      return null;
    }
    for (int i = 0; i < stride; i++) {
      removeFirst();
    }
    while (first != null && first.phase != EventState.SUBMITTED) {
      removeFirst();
    }
    // At most half of them, so that callbacks which enqueue more keep the device busy.
    int most = Math.min(count / 2, Math.min(2 * stride, LONGEST_STRIDE));
    long fitting = most < 2 ? 1 : SPAN_NANOS * stride / Math.max(1, System.nanoTime() - aimedAt);
    aim((int) Math.max(1, Math.min(fitting, most)));
    return target;
  }

  /** Tells whether some command has no callback but a later one's. */
  boolean skipsAny() {
    return stride > 1;
  }

  /** If the target is overdue, removes and returns a command before it. */
  @Nullable EventState takeOverdue() {
    EventState skipped = first;
    if (!skipsAny()
        || System.nanoTime() - aimedAt < TimeUnit.MILLISECONDS.toNanos(OVERDUE_MILLIS)) {
      return null;
    }
    removeFirst();
    stride--;
    return skipped;
  }

  private void aim(int most) {
    EventState next = first;
    target = next;
    stride = next == null ? 0 : 1;
    for (int i = 1; next != null && i <= most; i++, next = next.nextWatched) {
      // One that has stopped would never lead on to the rest.
      if (next.phase == EventState.SUBMITTED) {
        target = next;
        stride = i;
      }
    }
    aimedAt = System.nanoTime();
  }

  private void removeFirst() {
    EventState removed = first;
    if (removed != null) {
      first = removed.nextWatched;
      last = first == null ? null : last;
      removed.nextWatched = null;
      count--;
    }
  }
}
