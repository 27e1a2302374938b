package org.prejni.tests.opencl;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.prejni.opencl.CommandQueue;
import org.prejni.opencl.Commands;
import org.prejni.opencl.Context;
import org.prejni.opencl.DeviceBuffer;
import org.prejni.opencl.Event;
import org.prejni.opencl.Kernel;
import org.prejni.opencl.MemoryFlag;
import org.prejni.opencl.OpenClException;
import org.prejni.opencl.Range;
import org.prejni.opencl.UserEvent;

/** Closing, collection, and who keeps what alive. */
final class LifetimeScenarios extends Scenarios {
  private final AtomicInteger destroyed = new AtomicInteger();

  private DeviceBuffer counted(Context owner) {
    DeviceBuffer buffer = owner.newBuffer(new int[] {1});
    buffer.onDestroy(destroyed::incrementAndGet);
    return buffer;
  }

  public void destructorsRunInReverseOrder() throws InterruptedException {
    List<Integer> order = new CopyOnWriteArrayList<>();
    DeviceBuffer buffer = context.newBuffer(4);
    IntStream.range(0, 3).forEach(i -> buffer.onDestroy(() -> order.add(i)));
    buffer.close();
    buffer.close();
    eventually(() -> order.size() >= 3);
    assertEquals(List.of(2, 1, 0), order);
    refused(IllegalStateException.class, () -> buffer.onDestroy(() -> order.add(9)), "closed");
  }

  public void closingRacesWithUseAndWithItself() throws InterruptedException {
    List<DeviceBuffer> buffers = Stream.generate(() -> counted(context)).limit(500).toList();
    together(
        4,
        thread -> {
          for (DeviceBuffer buffer : buffers) {
            if (thread % 2 == 0) {
              buffer.close();
            } else {
              try {
                assertArrayEquals(new int[] {1}, ints(buffer));
              } catch (IllegalStateException e) {
                assertEquals("the buffer is closed", e.getMessage());
              }
            }
          }
        });
    System.gc();
    eventually(() -> destroyed.get() >= buffers.size());
    context.close();
    assertEquals(buffers.size(), destroyed.get());
  }

  public void closingTheContextClosesItsChildren() throws InterruptedException {
    DeviceBuffer buffer = counted(context);
    Kernel put = kernel("put");
    Event launched = queue.launch(put, Range.of(1), buffer, 0, 0);
    AtomicInteger gone = new AtomicInteger();
    boolean hasDestructor = context.device().platform().supports(3, 0);
    if (hasDestructor) {
      context.onDestroy(gone::incrementAndGet);
    } else {
      refused(
          OpenClException.class,
          () -> context.onDestroy(gone::incrementAndGet),
          "needs OpenCL 3.0");
    }
    context.close();
    assertEquals(Event.Status.COMPLETE, launched.status());
    refused(IllegalStateException.class, queue::marker, "the queue is closed");
    refused(IllegalStateException.class, buffer::handle, "the buffer is closed");
    refused(IllegalStateException.class, () -> context.newBuffer(4), "the context is closed");
    refused(IllegalStateException.class, context::newUserEvent, "the context is closed");
    buffer.close();
    put.close();
    eventually(() -> destroyed.get() == 1 && gone.get() == (hasDestructor ? 1 : 0));
  }

  public void theCleanerIsTheBackstop() throws InterruptedException {
    counted(context);
    collectUntil(() -> destroyed.get() == 1);
    useAndDropAContext();
    collectUntil(() -> destroyed.get() == 2);
  }

  private void useAndDropAContext() {
    Context dropped = Context.create();
    dropped.newQueue().after(dropped.newUserEvent()).fill(counted(dropped), 0);
  }

  public void aTemporaryBufferLivesUntilItsCommandEnds() throws InterruptedException {
    UserEvent gate = context.newUserEvent();
    int[] out = new int[1];
    DeviceBuffer temporary = counted(context);
    Event done = queue.after(gate).launch(kernel("swap"), Range.of(1), out, temporary);
    temporary.close();
    queue.close();
    System.gc();
    assertEquals(0, destroyed.get());
    gate.complete();
    done.await();
    assertEquals(1, out[0]);
    eventually(() -> destroyed.get() == 1);
  }

  public void hostMemoryLivesAsLongAsItsTransfer() throws InterruptedException {
    DeviceBuffer buffer = context.newBuffer(4);
    UserEvent gate = context.newUserEvent();
    WeakReference<ByteBuffer> host = startWrite(queue.after(gate), buffer);
    System.gc();
    assertFalse(host.refersTo(null));
    gate.complete();
    assertArrayEquals(new int[] {8}, ints(buffer));
    collectUntil(() -> host.refersTo(null));
  }

  private static WeakReference<ByteBuffer> startWrite(Commands commands, DeviceBuffer buffer) {
    ByteBuffer host = ByteBuffer.allocateDirect(4).order(ByteOrder.nativeOrder()).putInt(0, 8);
    commands.writeAsync(buffer, host).close();
    return new WeakReference<>(host);
  }

  public void sharedHostMemoryLivesAsLongAsItsBuffer() throws InterruptedException {
    ByteBuffer memory = ByteBuffer.allocateDirect(4).order(ByteOrder.nativeOrder()).putInt(0, 8);
    WeakReference<ByteBuffer> host = new WeakReference<>(memory);
    DeviceBuffer buffer = context.newBuffer(memory, Set.of(MemoryFlag.USE_HOST_PTR));
    memory = null;
    System.gc();
    assertFalse(host.refersTo(null));
    assertArrayEquals(new int[] {8}, ints(buffer));
    buffer.close();
    collectUntil(() -> host.refersTo(null));
  }

  public void rawHandlesGoOutAndComeBackRetained() throws InterruptedException {
    DeviceBuffer buffer = counted(context);
    try (Context twin = Context.fromHandle(context.handle())) {
      CommandQueue sameQueue = twin.wrapQueue(queue.handle());
      DeviceBuffer same = twin.wrapBuffer(buffer.handle());
      Kernel put = twin.wrapProgram(context.build(SOURCE).handle()).kernel("put");
      buffer.close();
      int[] out = new int[1];
      Event launched = sameQueue.launch(put, Range.of(1), same, 0, 4);
      Event wrapped = context.wrapEvent(launched.handle());
      sameQueue.read(same, out);
      wrapped.await();
      assertEquals(List.of(4, 0), List.of(out[0], destroyed.get()));
      Event retired = sameQueue.marker();
      retired.await();
      assertEquals(Event.Status.COMPLETE, context.wrapEvent(retired.handle()).status());
      retired.close();
      launched.close();
      refused(IllegalStateException.class, launched::handle, "the event is closed");
    }
    eventually(() -> destroyed.get() == 1);
    refused(IllegalArgumentException.class, () -> context.wrapBuffer(0), "NULL");
  }
}
