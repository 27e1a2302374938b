package org.prejni.tests.opencl;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicIntegerArray;
import org.prejni.opencl.CommandQueue;
import org.prejni.opencl.Context;
import org.prejni.opencl.DeviceBuffer;
import org.prejni.opencl.Dispatch;
import org.prejni.opencl.Event;
import org.prejni.opencl.Kernel;
import org.prejni.opencl.Range;

/** What the binding keeps or shares between commands changes no result. */
final class ReuseScenarios extends Scenarios {
  /** Few values, so that most arguments repeat, and a new buffer often has an old address. */
  public void argumentsThatRepeatMatchAModel() {
    Random random = new Random(14);
    Kernel put = kernel("put");
    Kernel putsSeven = put.withTrailing(7);
    DeviceBuffer[] buffers = {context.newBuffer(new int[2]), context.newBuffer(new int[2])};
    int[][] model = new int[2][2];
    for (int step = 0; step < 400; step++) {
      int which = random.nextInt(8) / 7;
      int index = random.nextInt(2);
      int value = random.nextInt(2) + 1;
      switch (random.nextInt(6)) {
        case 0 -> {
          assertArrayEquals(model[which], ints(buffers[which]));
          buffers[which].close();
          buffers[which] = context.newBuffer(new int[2]);
          model[which] = new int[2];
        }
        case 1 -> {
          queue.launch(putsSeven, Range.of(1), buffers[which], index);
          model[which][index] = 7;
        }
        case 2 -> {
          int[] array = new int[2];
          queue.launch(put, Range.of(1), array, index, value).await();
          assertEquals(List.of(value, 0), List.of(array[index], array[1 - index]));
        }
        default -> {
          queue.launch(put, Range.of(1), buffers[which], index, value);
          model[which][index] = value;
        }
      }
    }
    assertArrayEquals(model, new int[][] {ints(buffers[0]), ints(buffers[1])});
  }

  public void argumentsThatAnotherLibrarySetAreSetAgain() {
    Kernel put = kernel("put");
    DeviceBuffer buffer = context.newBuffer(new int[2]);
    Kernel other = context.wrapKernel(put.handle());
    for (Kernel last : List.of(put, other)) {
      queue.launch(last, Range.of(1), buffer, 0, 1);
      queue.launch(last == put ? other : put, Range.of(1), buffer, 0, 2);
      queue.launch(last, Range.of(1), buffer, 0, 1);
      assertEquals(1, ints(buffer)[0]);
    }
  }

  /** More are in flight than there are spare blocks, and sizes differ by less than a block. */
  public void stagingMemoryCarriesNothingOver() {
    Kernel put = kernel("put");
    Random random = new Random(14);
    for (int round = 0; round < 4; round++) {
      List<Runnable> checks = new ArrayList<>();
      for (int i = 0; i < 50; i++) {
        int[] expected = random.ints(1000 + random.nextInt(4)).toArray();
        IntBuffer host =
            i % 3 == 0
                ? ByteBuffer.allocateDirect(4 * expected.length)
                    .order(ByteOrder.nativeOrder())
                    .asIntBuffer()
                : IntBuffer.allocate(expected.length);
        queue.launch(put, Range.of(1), host.put(0, expected), expected.length - 1, i);
        expected[expected.length - 1] = i;
        checks.add(() -> assertEquals(IntBuffer.wrap(expected), host));
      }
      queue.finish();
      checks.forEach(Runnable::run);
    }
  }

  /** Several threads copy it, and it is no whole number of their pieces. */
  public void aLargeCopyTouchesOnlyItsPart() {
    int count = (9 << 18) + 3;
    int[] source = new Random(14).ints(count + 2).toArray();
    DeviceBuffer buffer = context.newBuffer(IntBuffer.wrap(source, 1, count));
    for (int round = 0; round < 3; round++) {
      int[] target = new int[count + 2];
      queue.readAsync(buffer, IntBuffer.wrap(target, 1, count)).await();
      assertEquals(List.of(0, 0), List.of(target[0], target[count + 1]));
      assertEquals(-1, Arrays.mismatch(source, 1, count + 1, target, 1, count + 1));
    }
    IntBuffer swapped = ByteBuffer.allocate(4 * count).order(ByteOrder.BIG_ENDIAN).asIntBuffer();
    queue.read(buffer, swapped);
    assertEquals(IntBuffer.wrap(source, 1, count), swapped);
  }

  /** On some drivers it is pinned, and is freed with the context. */
  public void largeStagingMemoryServesAChainOfLaunches() {
    int[] array = new int[1 << 17];
    try (Context own = Context.create(context.device())) {
      Kernel put = own.build(SOURCE).kernel("put");
      CommandQueue commands = own.newQueue();
      for (int i = 0; i < 5; i++) {
        commands.launch(put, Range.of(1), array, array.length - 1 - i, i + 1);
      }
    }
    assertArrayEquals(
        new int[] {0, 5, 4, 3, 2, 1}, Arrays.copyOfRange(array, array.length - 6, array.length));
  }

  public void aSegmentMayCutAnElement() {
    int[] array = {0x04030201, 0x08070605};
    byte[] bytes = new byte[5];
    DeviceBuffer buffer = context.newBuffer(Arena.slice(Arena.segmentOf(array), 1, 5));
    queue.read(buffer, bytes);
    assertArrayEquals(new byte[] {2, 3, 4, 5, 6}, bytes);
    queue.read(buffer, Arena.slice(Arena.segmentOf(array), 2, 5));
    assertArrayEquals(new int[] {0x03020201, 0x08060504}, array);
  }

  /** The command in the middle ends only once all before it have called back. */
  public void aCallbackNeverWaitsForALaterCommand() {
    assumeNativeKernels();
    assumeFalse(isOclgrind);
    int half = 300;
    CountDownLatch earlier = new CountDownLatch(half);
    CountDownLatch all = new CountDownLatch(2 * half + 1);
    AtomicIntegerArray calls = new AtomicIntegerArray(2 * half + 1);
    CountDownLatch enqueued = new CountDownLatch(1);
    queue.launchNative(buffers -> await(enqueued));
    for (int i = 0; i < calls.length(); i++) {
      int index = i;
      Event event = i == half ? queue.launchNative(buffers -> await(earlier)) : queue.marker();
      event.onComplete(
          i % 3 == 0 ? Dispatch.INLINE : Dispatch.QUEUED,
          ended -> {
            calls.addAndGet(index, ended.status() == Event.Status.COMPLETE ? 1 : 100);
            earlier.countDown();
            all.countDown();
          });
    }
    enqueued.countDown();
    await(all);
    for (int i = 0; i < calls.length(); i++) {
      assertEquals(1, calls.get(i));
    }
  }

  /** The second is queued behind the first, on the thread that quick callbacks share. */
  public void aBlockedCallbackHoldsUpNoOther() {
    Event ended = queue.marker();
    for (int round = 0; round < 40; round++) {
      CountDownLatch second = new CountDownLatch(1);
      CountDownLatch first = new CountDownLatch(1);
      Runnable blocking =
          () -> {
            ended.onComplete(event -> second.countDown());
            await(second);
            first.countDown();
          };
      afterQuickCallbacks(ended, 500, blocking);
      await(first);
    }
  }

  /** The waiting thread sees the end, but by then the future has a stage, which is the pool's. */
  public void aStageMayComeWhileAThreadJoins() throws Exception {
    for (int round = 0; round < 500; round++) {
      Event event = queue.marker();
      CompletableFuture<CompletableFuture<Event>> made = new CompletableFuture<>();
      CountDownLatch ran = new CountDownLatch(1);
      event.onComplete(
          Dispatch.INLINE,
          ended -> {
            var unused = made.thenCompose(future -> future.thenRun(ran::countDown));
          });
      made.complete(event.future());
      assertEquals(event, made.join().get(1, TimeUnit.MINUTES));
      await(ran);
    }
  }

  private static void afterQuickCallbacks(Event ended, int count, Runnable last) {
    if (count == 0) {
      last.run();
    } else {
      ended.onComplete(event -> afterQuickCallbacks(ended, count - 1, last));
    }
  }

  private static void await(CountDownLatch latch) {
    try {
      assertTrue(latch.await(1, TimeUnit.MINUTES), "it never happened");
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }
}
