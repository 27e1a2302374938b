package org.prejni.opencl;

import java.lang.ref.Reference;
import org.prejni.opencl.internal.command.EventState;

/** An event that the program ends, for commands to wait on. */
public final class UserEvent extends Event {
  UserEvent(Context context, EventState state) {
    super(context, state);
  }

  /** Lets the commands that wait for it run. */
  public void complete() {
    set(0);
  }

  /** Fails it, and with it the commands that wait for it. */
  public void fail(int negativeStatus) {
    if (negativeStatus >= 0) {
      throw new IllegalArgumentException("a failure's status is negative, not " + negativeStatus);
    }
    set(negativeStatus);
  }

  /** Also fails the event if it has not been set, since nobody could set it later. */
  @Override
  public void close() {
    super.close();
    context.engine.events.set(state, ErrorCode.CL_INVALID_EVENT.value);
  }

  private void set(int status) {
    try {
      if (!context.engine.events.set(open(), status)) {
        throw new IllegalStateException(
            "the user event has already been set, or its context is closed");
      }
    } finally {
      Reference.reachabilityFence(this);
    }
  }
}
