package org.prejni.tests.opencl;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.prejni.opencl.CommandQueue;
import org.prejni.opencl.Context;
import org.prejni.opencl.DeviceBuffer;
import org.prejni.opencl.Event;
import org.prejni.opencl.Kernel;
import org.prejni.opencl.OpenClException;
import org.prejni.opencl.Range;
import org.prejni.opencl.UserEvent;

/** Commands that use one array take effect in the order of their calls. */
final class ArrayScenarios extends Scenarios {
  private static final int LENGTH = 20_000;

  private DeviceBuffer filledWith(int value, int length) {
    DeviceBuffer buffer = context.newBuffer((long) length * Integer.BYTES);
    queue.fill(buffer, value).await();
    return buffer;
  }

  public void chainedLaunchesSeeEachOthersResults() {
    Kernel saxpy = kernel("saxpy");
    for (int i = 0; i < 50; i++) {
      float[] xs = {1, 2, 3};
      Event first = queue.launch(saxpy, Range.of(3), 1f, xs, xs);
      queue.after(first).launch(saxpy, Range.of(3), 1f, xs, xs).await();
      assertArrayEquals(new float[] {4, 8, 12}, xs);
    }
  }

  public void theLaterOfTwoReadsWins() {
    DeviceBuffer older = filledWith(1, LENGTH);
    DeviceBuffer newer = filledWith(2, LENGTH);
    int[] expected = ints(newer);
    for (int i = 0; i < 50; i++) {
      int[] array = new int[LENGTH];
      queue.readAsync(older, array);
      if (i % 2 == 0) {
        queue.read(newer, array);
      } else {
        queue.readAsync(newer, array);
      }
      queue.finish();
      assertArrayEquals(expected, array);
    }
  }

  public void whateverFollowsAReadFindsItsArrayFilled() {
    DeviceBuffer ones = filledWith(1, LENGTH);
    CommandQueue other = context.newQueue();
    Map<String, Consumer<Event>> waits =
        Map.of(
            "a blocking read", read -> queue.read(ones, new int[1]),
            "a later read", read -> queue.readAsync(ones, new int[1]).await(),
            "a barrier's future", read -> queue.barrier().future().join(),
            "another queue's marker", read -> other.marker(read).await(),
            "another queue's read", read -> other.after(read).read(ones, new int[1]));
    waits.forEach(
        (name, wait) -> {
          for (int i = 0; i < 30; i++) {
            int[] array = new int[LENGTH];
            wait.accept(queue.readAsync(ones, array));
            assertEquals(1, array[LENGTH - 1], name);
          }
        });
  }

  public void aNativeKernelFindsEarlierReadsDone() {
    assumeNativeKernels();
    DeviceBuffer ones = filledWith(1, LENGTH);
    for (int i = 0; i < 100; i++) {
      int[] array = new int[LENGTH];
      queue.readAsync(ones, array);
      queue.launchNative(buffers -> assertEquals(1, array[LENGTH - 1])).await();
    }
  }

  public void aNewBufferHoldsWhatAnEarlierReadBrings() {
    DeviceBuffer ones = filledWith(1, LENGTH);
    for (int i = 0; i < 50; i++) {
      int[] array = new int[LENGTH];
      queue.readAsync(ones, array);
      try (DeviceBuffer copy = context.newBuffer(array)) {
        assertEquals(1, ints(copy)[LENGTH - 1]);
      }
    }
  }

  public void aFailedCommandCopiesNothingBack() {
    UserEvent gate = context.newUserEvent();
    int[] array = {-1};
    List<Event> behind =
        List.of(
            queue.after(gate).readAsync(filledElsewhere(), array),
            queue.after(gate).launch(kernel("put"), Range.of(1), array, 0, 7),
            queue.after(gate).launch(kernel("put"), Range.of(1), filledElsewhere(), 0, 7));
    // Its turn comes after theirs, but it does not share their fate.
    DeviceBuffer copy = context.newBuffer(new int[1]);
    Event write = context.newQueue().writeAsync(copy, array);
    gate.fail(-1);
    behind.forEach(event -> assertThrows(OpenClException.class, event::await));
    write.await();
    assertArrayEquals(new int[] {-1}, array);
    assertArrayEquals(new int[] {-1}, ints(copy));
  }

  private DeviceBuffer filledElsewhere() {
    return context.newBuffer(new int[] {5});
  }

  public void readersAndSeparatePartsDoNotWaitForEachOther() {
    int[] array = {1, 2, 3};
    UserEvent gate = context.newUserEvent();
    DeviceBuffer late = context.newBuffer(new int[1]);
    queue.after(gate).writeAsync(late, IntBuffer.wrap(array, 0, 1));
    Event stalled = queue.readAsync(filledElsewhere(), IntBuffer.wrap(array, 1, 1));
    CommandQueue other = context.newQueue();
    DeviceBuffer early = context.newBuffer(new int[1]);
    other.write(early, IntBuffer.wrap(array, 0, 1));
    other.read(early, IntBuffer.wrap(array, 2, 1));
    assertArrayEquals(new int[] {1, 2, 1}, array);
    array[0] = 9;
    gate.complete();
    stalled.await();
    assertArrayEquals(new int[] {9, 5, 1}, array);
    assertArrayEquals(new int[] {1}, ints(late));
  }

  public void viewsThatHideTheirArrayUseOnlyTheirPartOfIt() {
    for (ByteOrder order : List.of(ByteOrder.LITTLE_ENDIAN, ByteOrder.BIG_ENDIAN)) {
      IntBuffer view = ByteBuffer.allocate(13).position(1).order(order).asIntBuffer().put(1, 7);
      UserEvent gate = context.newUserEvent();
      Event stalled = queue.after(gate).readAsync(filledElsewhere(), view.slice(2, 1));
      DeviceBuffer buffer = context.newBuffer(4);
      CommandQueue other = context.newQueue();
      other.write(buffer, view.asReadOnlyBuffer().position(1).limit(2));
      other.read(buffer, view.slice(0, 1));
      gate.complete();
      stalled.await();
      assertEquals(IntBuffer.wrap(new int[] {7, 7, 5}), view);
    }
    char[] text = new char[2];
    queue.read(context.newBuffer(CharBuffer.wrap("abc", 1, 3)), text);
    assertEquals("bc", new String(text));
  }

  public void partsOfOneArrayAreKernelArguments() {
    float[] array = {1, 2, 10, 20, -1};
    FloatBuffer x = FloatBuffer.wrap(array, 0, 2);
    queue.launch(kernel("saxpy"), Range.of(2), 2f, x, FloatBuffer.wrap(array, 2, 2)).await();
    assertArrayEquals(new float[] {1, 2, 12, 24, -1}, array);
  }

  /** Some drivers start nothing until they are flushed. */
  public void askingForTheStatusIsEnough() throws InterruptedException {
    int[] array = new int[1];
    Event launch = queue.launch(kernel("put"), Range.of(1), array, 0, 7);
    eventually(() -> launch.status() == Event.Status.COMPLETE);
    assertEquals(7, array[0]);
  }

  public void otherLibrariesCommandsKeepTheirPlace() {
    assumeFalse(isOclgrind);
    DeviceBuffer buffer = context.newBuffer(new int[1]);
    for (boolean sharedFirst : List.of(true, false)) {
      CommandQueue ours = context.newQueue();
      long early = sharedFirst ? ours.handle() : 0;
      UserEvent gate = context.newUserEvent();
      ours.after(gate).fill(buffer, 1);
      try (Context library = Context.fromHandle(context.handle())) {
        CommandQueue theirs = library.wrapQueue(sharedFirst ? early : ours.handle());
        Event later = theirs.fill(library.wrapBuffer(buffer.handle()), 2);
        theirs.flush();
        assertFalse(later.future().isDone());
        gate.complete();
        later.await();
      }
      ours.finish();
      assertArrayEquals(new int[] {2}, ints(buffer));
    }
  }

  /**
   * A command starts and calls back while two other contexts are each midway in a copy. A busy
   * machine may miss that moment in a round. A binding that copies on the threads that all contexts
   * share, the dispatcher's and the poller's, misses it in all.
   */
  public void largeCopiesDelayNoOtherContextsCallbacks() {
    assumeTrue(isPocl, "it takes a driver that runs two reads at once");
    List<int[]> arrays = List.of(new int[1 << 24], new int[1 << 24]);
    boolean overtook = false;
    try (Context first = Context.create();
        Context second = Context.create()) {
      List<Supplier<Event>> reads =
          List.of(readsOnes(first, arrays.get(0)), readsOnes(second, arrays.get(1)));
      for (int round = 0; round < 1000 && !overtook; round++) {
        arrays.forEach(array -> Arrays.fill(array, 0));
        UserEvent gate = context.newUserEvent();
        CompletableFuture<Boolean> midway = new CompletableFuture<>();
        queue
            .marker(gate)
            .onComplete(
                event -> midway.complete(arrays.stream().allMatch(each -> filledEnds(each) == 1)));
        List<CompletableFuture<Event>> ends =
            reads.stream().map(read -> read.get().future()).toList();
        while (arrays.stream().anyMatch(array -> filledEnds(array) == 0)
            && ends.stream().noneMatch(CompletableFuture::isDone)) {
          LockSupport.parkNanos(50_000);
        }
        gate.complete();
        overtook = midway.join();
        ends.forEach(CompletableFuture::join);
      }
    }
    assertTrue(overtook);
  }

  private static Supplier<Event> readsOnes(Context context, int[] array) {
    CommandQueue queue = context.newQueue();
    DeviceBuffer ones = context.newBuffer((long) array.length * Integer.BYTES);
    queue.fill(ones, 1).await();
    return () -> queue.readAsync(ones, array);
  }

  /** Not the very ends, which memcpy may write first. */
  private static int filledEnds(int[] array) {
    VarHandle.fullFence();
    int margin = array.length / 16;
    return array[margin] + array[array.length - margin];
  }
}
