package org.prejni.opencl.internal.command;

import org.jspecify.annotations.Nullable;

/** One command follows another command, or an event. It is in a list of each. */
final class Dependency {
  final EventState from;
  final EventState to;

  /** The follower cannot start until the other has retired, not just been submitted. */
  final boolean needsEnd;

  /** The driver does not know of this order unless it is in the follower's wait list. */
  final boolean needsEvent;

  final Reason reason;
  final @Nullable Dependency nextPredecessor;

  // Guarded by the graph.
  @Nullable Dependency nextFollower;
  boolean blocksStart;

  enum Reason {
    /** Any failure passes to the follower. */
    WAIT_LIST,
    /** The follower fails if the other never runs. */
    QUEUE,
    /** No failure passes. */
    ORDER_ONLY
  }

  Dependency(EventState from, EventState to, Reason reason, boolean needsEnd, boolean needsEvent) {
    this.from = from;
    this.to = to;
    this.reason = reason;
    this.needsEnd = needsEnd;
    this.needsEvent = needsEvent;
    this.nextPredecessor = to.predecessors;
  }

  boolean allowsStart() {
    return from.phase == EventState.RETIRED
        || (!needsEnd && from.keepsOrder && (!needsEvent || from.event != 0));
  }

  /** A command that fails need not wait for the other events in its wait list. */
  boolean blocksEnd() {
    return from.kind == EventState.Kind.COMMAND;
  }
}
