package org.prejni.opencl.internal.command;

import org.jspecify.annotations.Nullable;

/**
 * The failures on one queue that the program has not been told of. Commands that fail for one
 * reason share a report, which is the first of them. The graph's lock guards it, and it allocates
 * nothing.
 */
final class UnseenFailures {
  /** Further failures join the newest report. */
  private static final int MOST_REPORTS = 100;

  private @Nullable EventState newest;
  private int count;

  void add(EventState failed) {
    while (newest != null && newest.isObserved) {
      dropNewest(newest);
    }
    if (newest == null || (newest.origin() != failed.origin() && count < MOST_REPORTS)) {
      failed.earlierReport = newest;
      newest = failed;
      count++;
    }
    failed.report = newest;
    newest.isObserved |= failed.isObserved;
  }

  static void markObserved(EventState state) {
    state.isObserved = true;
    if (state.report != null) {
      state.report.isObserved = true;
    }
  }

  /** Returns the oldest, and forgets them all. */
  @Nullable EventState take() {
    EventState oldest = null;
    while (newest != null) {
      if (!newest.isObserved) {
        oldest = newest;
      }
      dropNewest(newest);
    }
    return oldest;
  }

  private void dropNewest(EventState report) {
    newest = report.earlierReport;
    report.earlierReport = null;
    count--;
  }
}
