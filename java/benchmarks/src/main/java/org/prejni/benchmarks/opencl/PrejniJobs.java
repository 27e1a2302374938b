package org.prejni.benchmarks.opencl;

import java.util.function.Consumer;
import org.prejni.opencl.CommandQueue;
import org.prejni.opencl.Context;
import org.prejni.opencl.DeviceBuffer;
import org.prejni.opencl.Dispatch;
import org.prejni.opencl.Event;
import org.prejni.opencl.Kernel;
import org.prejni.opencl.Program;
import org.prejni.opencl.Range;

/** The jobs as prejni's manual writes them. */
public final class PrejniJobs extends Jobs implements Consumer<Event> {
  private final CommandQueue queue;
  private final Kernel count;
  private final Kernel twice;
  private final DeviceBuffer counter;

  public PrejniJobs(Context context) {
    Program program = context.build(SOURCE);
    queue = context.newQueue();
    count = program.kernel("count");
    twice = program.kernel("twice");
    counter = context.newBuffer(new long[1]);
  }

  @Override
  public void launchAndJoin(int launches) {
    for (int i = 0; i < launches; i++) {
      launch().future().join();
    }
  }

  @Override
  public void launchAndFinish(int launches) {
    for (int i = 0; i < launches; i++) {
      launch();
    }
    queue.finish();
  }

  @Override
  public void twice(float[] array) {
    queue.launch(twice, Range.of(array.length), array).future().join();
  }

  @Override
  public long counter() {
    long[] value = new long[1];
    queue.read(counter, value);
    return value[0];
  }

  @Override
  void launchWithCallback(boolean inline) {
    if (inline) {
      launch().onComplete(Dispatch.INLINE, this);
    } else {
      launch().onComplete(this);
    }
  }

  @Override
  public void accept(Event event) {
    ended(event.status() == Event.Status.COMPLETE);
  }

  /** Adding a callback has flushed. */
  @Override
  void flush() {}

  private Event launch() {
    return queue.launch(count, Range.of(1), counter, STEP);
  }
}
