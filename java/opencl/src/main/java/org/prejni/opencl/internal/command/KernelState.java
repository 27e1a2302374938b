package org.prejni.opencl.internal.command;

import org.jspecify.annotations.Nullable;

/**
 * The arguments that a {@code cl_kernel} holds, so that a launch sets only those that differ. Its
 * lock is held from setting them until the launch is enqueued.
 */
public final class KernelState {
  /** The words of the last launch, or null if what the kernel holds is unknown. */
  private long @Nullable [] words;

  private int generation;
  private boolean isShared;

  /** From now on, other libraries may set its arguments. */
  public synchronized void share() {
    isShared = true;
    words = null;
  }

  /**
   * Returns a bit for each of the first 64 arguments that needs no setting, and forgets them all. A
   * new object may have the address of a released one, so nothing counts from an earlier {@code
   * generation} of the context's objects.
   */
  long takeUnchanged(long[] next, int count, int generation) {
    long[] last = words;
    words = null;
    long unchanged = 0;
    for (int i = 0; last != null && generation == this.generation && i < Math.min(count, 64); i++) {
      int at = Launch.RANGE_WORDS + 2 * i;
      boolean isInWords = (next[at] & ((1 << Launch.KIND_BITS) - 1)) != Launch.AT_WORD;
      if (isInWords && next[at] == last[at] && next[at + 1] == last[at + 1]) {
        unchanged |= 1L << i;
      }
    }
    return unchanged;
  }

  /** The kernel holds these words, which do not change any more. */
  void remember(long[] words, int generation) {
    this.words = isShared ? null : words;
    this.generation = generation;
  }
}
