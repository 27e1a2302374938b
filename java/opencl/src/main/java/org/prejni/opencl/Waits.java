package org.prejni.opencl;

import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.prejni.opencl.internal.command.Callbacks;
import org.prejni.opencl.internal.command.EventState;

/** Turns the end of a wait into what the public methods return or throw. */
final class Waits {
  static final long FOREVER = Long.MAX_VALUE;

  /** Returns the command that failed, or null. */
  interface Wait {
    @Nullable EventState run() throws InterruptedException;
  }

  private Waits() {}

  /** For a method that cannot throw InterruptedException. */
  static void block(String call, Wait wait) {
    Callbacks.checkMayBlock(call);
    try {
      check(wait.run());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      CancellationException cancelled = new CancellationException(call + " was interrupted");
      cancelled.initCause(e);
      throw cancelled;
    }
  }

  static long nanos(Duration timeout) {
    return Math.max(0, TimeUnit.NANOSECONDS.convert(timeout));
  }

  static void check(@Nullable EventState failed) {
    if (failed != null) {
      throw failureOf(failed);
    }
  }

  /** Returns a new exception for an event that has failed. */
  static OpenClException failureOf(EventState state) {
    int code = state.failureCode();
    Throwable cause = state.cause();
    if (state.origin() != state) {
      return new OpenClException(
          code, state.name + " failed: " + ErrorCode.explain(code), failureOf(state.origin()));
    } else if (cause == null) {
      return OpenClException.ofStatus(state.name, code);
    } else if (state.wasRefused() && cause instanceof OpenClException refusal) {
      return new OpenClException(refusal.code(), String.valueOf(refusal.getMessage()));
    }
    return new OpenClException(code, state.name + " threw " + cause, cause);
  }
}
