package org.prejni.opencl.internal.command;

import org.jspecify.annotations.Nullable;
import org.prejni.opencl.internal.driver.Cl;
import org.prejni.opencl.internal.driver.Driver;
import org.prejni.opencl.internal.driver.Handle;
import org.prejni.opencl.internal.driver.Status;

/**
 * The life of one command or event. As a {@link Handle} it owns the driver's events, which it
 * releases when it retires. The lock of its {@link CommandGraph} guards the plain fields.
 */
public final class EventState extends Handle {
  public static final EventState[] NONE = {};

  enum Kind {
    COMMAND,
    /** Set by the program, or failed when the context closes. */
    USER,
    /** Set by the binding. */
    INTERNAL,
    /** Another library's {@code cl_event}. */
    WRAPPED
  }

  /** The driver does not have it yet. */
  static final int HELD = 0;

  /** A thread is giving it to the driver. */
  static final int STARTING = 1;

  static final int SUBMITTED = 2;

  /** The driver is done with it, or will never get it. */
  static final int STOPPED = 3;

  /** It has ended, as has all that is ordered before it, and has left the graph. */
  static final int RETIRED = 4;

  public final String name;
  final Kind kind;
  final Driver driver;

  /** Null unless it is a command. */
  final @Nullable QueueState queue;

  /** Null once it has retired. */
  @Nullable Command command;

  volatile int phase;

  /** Set before the phase becomes {@link #SUBMITTED}; 0 if the driver has none. */
  long event;

  /** The kernel's event, where {@link #event} only copies its arrays back; else the same. */
  long timedEvent;

  /** The driver's last answer. Threads may race for it. */
  int progress = Status.QUEUED;

  /** When queries began to fail, or 0. Threads may race for it. */
  long unansweredSince;

  // Its place in the graph.
  long place;
  @Nullable EventState nextWatched;
  @Nullable Dependency predecessors;
  @Nullable Dependency firstFollower;
  @Nullable Dependency lastFollower;
  @Nullable EventState older;
  @Nullable EventState newer;
  @Nullable Placeholder placeholder;
  int blockersOfStart;
  int blockersOfEnd;

  /** Whether the driver will run later commands of its queue after all that this one follows. */
  boolean keepsOrder;

  boolean neverRan;
  boolean noHostWorkBefore;
  boolean waitsForHostWork;

  // The work that is due for it.
  @Nullable EventState nextDue;
  @Nullable EventState nextFailed;
  CommandGraph.@Nullable Step step;
  boolean isDue;
  boolean wantsCallback;
  long queuedToken;
  long inlineToken;

  /**
   * Whether it has been asked for a callback, whatever the driver said, or is left to another's.
   */
  boolean askedForCallback;

  boolean joinedRun;

  /** Whether it is left to another command's callback. See {@link WatchedRun}. */
  boolean sharesCallback;

  /** The thread that is registering a callback, which the driver may make before it returns. */
  @Nullable Thread registrar;

  /** Whether a waiting thread is about to ask about it, so that a callback need not. */
  volatile boolean hasWaiter;

  boolean wantsInlineCallback;
  @Nullable Listener firstListener;
  @Nullable Listener lastListener;

  /** What runs once the driver has it. */
  @Nullable Runnable whenSubmitted;

  // Its outcome, which writing "ended" publishes.
  volatile boolean ended;
  int failure;
  @Nullable EventState origin;
  @Nullable Throwable cause;
  boolean wasRefused;
  long @Nullable [] timestamps;
  int whyNoTimestamps = Status.PROFILING_INFO_NOT_AVAILABLE;

  // See UnseenFailures.
  boolean isObserved;
  @Nullable EventState report;
  @Nullable EventState earlierReport;

  EventState(Driver driver, String name, Kind kind) {
    super("event", 0);
    this.driver = driver;
    this.name = name;
    this.kind = kind;
    this.queue = null;
  }

  EventState(QueueState queue, Command command) {
    super("event", 0);
    this.driver = queue.driver;
    this.name = command.name;
    this.kind = Kind.COMMAND;
    this.queue = queue;
    this.command = command;
  }

  @Override
  protected void free() {
    if (event != 0) {
      driver.callIgnoringError(Cl.clReleaseEvent, event, 0);
    }
    if (timedEvent != event) {
      driver.callIgnoringError(Cl.clReleaseEvent, timedEvent, 0);
    }
  }

  public boolean hasEnded() {
    return ended;
  }

  /** Returns what was last learnt, as OpenCL's execution status. */
  public int status() {
    return ended ? failure : Math.max(progress, Status.RUNNING);
  }

  /** Once it has failed: the event at which the failure began, which may be this one. */
  public EventState origin() {
    return origin == null ? this : origin;
  }

  /** The code of its failure; for an {@link #origin}, valid even before it has ended. */
  public int failureCode() {
    return failure;
  }

  /** What was thrown, if that is why it failed. */
  public @Nullable Throwable cause() {
    return cause;
  }

  /** Tells whether {@link #cause} is the whole story, such as the driver's refusal. */
  public boolean wasRefused() {
    return wasRefused;
  }

  /** Once it has ended: when it was queued, submitted, started and ended. Throws if unknown. */
  public long[] timestamps() {
    if (timestamps == null) {
      throw driver.failure(Cl.clGetEventProfilingInfo.name(), whyNoTimestamps);
    }
    return timestamps.clone();
  }
}
