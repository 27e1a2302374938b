package org.prejni.opencl;

import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.time.Duration;
import org.prejni.opencl.internal.command.Callbacks;
import org.prejni.opencl.internal.command.EventState;
import org.prejni.opencl.internal.command.QueueState;

/** A device's queue. Closing it does not wait: its commands run on. */
public final class CommandQueue extends Commands implements AutoCloseable {
  private final Cleaner.Cleanable cleanable;

  CommandQueue(Context context, Device device, long raw, long properties, boolean isShared) {
    super(
        context,
        context.scope.add(
            new QueueState(context.scope, raw, device.handle.raw, properties, isShared)),
        device,
        EventState.NONE,
        null);
    this.cleanable = Resource.CLEANER.register(this, queue::close);
  }

  public Context context() {
    return context;
  }

  public Device device() {
    return device;
  }

  /** Sends the enqueued commands to the device. */
  public void flush() {
    try {
      queue.checked();
      queue.flush();
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  /**
   * Waits until the commands enqueued through this object have ended. If one has failed and nobody
   * has seen that, this throws its exception, once.
   *
   * @throws java.util.concurrent.CancellationException if the thread is interrupted, which it stays
   */
  public void finish() {
    Waits.block(
        "finish",
        () -> {
          finishWithin(Waits.FOREVER);
          return null;
        });
  }

  /** Like {@link #finish()}, but returns false if the time runs out first. */
  public boolean finish(Duration timeout) throws InterruptedException {
    Callbacks.checkMayBlock("finish");
    return finishWithin(Waits.nanos(timeout));
  }

  /** Returns the {@code cl_command_queue}, valid until this is closed. */
  public long handle() {
    try {
      context.engine.share(queue);
      return queue.raw;
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  private boolean finishWithin(long nanos) throws InterruptedException {
    flush();
    try {
      boolean ended = context.engine.finish(queue, nanos);
      if (ended) {
        Waits.check(context.engine.takeUnseenFailure(queue));
      }
      return ended;
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  @Override
  public void close() {
    queue.close();
    cleanable.clean();
  }
}
