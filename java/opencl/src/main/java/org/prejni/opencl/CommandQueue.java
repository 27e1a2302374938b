package org.prejni.opencl;

import java.lang.ref.Cleaner;
import java.lang.ref.Reference;

/** A device's queue. Closing it does not wait: its commands run on. */
public final class CommandQueue extends Commands implements AutoCloseable {
  private final Cleaner.Cleanable cleanable;

  CommandQueue(Context context, Device device, long raw, long properties) {
    super(
        context,
        context.scope.add(new QueueHandle(context.scope, context.tracker, raw, properties)),
        device,
        QueueHandle.NO_WAITS,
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

  /** Waits until the commands enqueued through this object have ended, well or badly. */
  public void finish() {
    Callbacks.checkMayBlock("finish");
    flush();
    Command[] commands = context.tracker.snapshot();
    try {
      // Newest first: in order, that is the only one to wait for.
      for (int i = commands.length - 1; i >= 0; i--) {
        if (commands[i].queue == queue) {
          commands[i].awaitSettled();
        }
      }
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  /** Returns the {@code cl_command_queue}, valid until this is closed. */
  public long handle() {
    return queue.checked();
  }

  @Override
  public void close() {
    queue.close();
    cleanable.clean();
  }
}
