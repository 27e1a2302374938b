package org.prejni.tests.opencl;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.prejni.opencl.DeviceBuffer;
import org.prejni.opencl.Dispatch;
import org.prejni.opencl.Event;
import org.prejni.opencl.Kernel;
import org.prejni.opencl.Mapping;
import org.prejni.opencl.MemoryFlag;
import org.prejni.opencl.Range;
import org.prejni.opencl.UserEvent;

/** Memory outside the heap stays valid while Java can reach it, and does not pile up. */
final class NativeMemoryScenarios extends Scenarios {
  /** So large that malloc returns it to the system, and a late use crashes. */
  private static final int LARGE = 40 << 20;

  private static final int BUDGET = 256 << 20;

  private static void touch(IntBuffer view) {
    System.gc();
    view.put(view.limit() - 1, 3);
    assertEquals(3, view.get(view.limit() - 1));
  }

  public void aViewOutlivesItsMappingBufferAndContext() {
    IntBuffer view;
    try (DeviceBuffer buffer = context.newBuffer(LARGE);
        Mapping mapping = queue.map(buffer, Mapping.Access.READ_WRITE)) {
      view = mapping.bytes().asIntBuffer();
    }
    queue.finish();
    touch(view);
    context.close();
    touch(view);
  }

  public void aViewOutlivesItsNativeKernel() {
    assumeNativeKernels();
    AtomicReference<IntBuffer> view = new AtomicReference<>();
    try (DeviceBuffer buffer = context.newBuffer(LARGE)) {
      queue.launchNative(buffers -> view.set(buffers.get(0).asIntBuffer()), buffer).await();
    }
    context.close();
    touch(view.get());
  }

  public void aMappingMayCloseUnderATransferIntoIt() {
    DeviceBuffer source = context.newBuffer(LARGE);
    UserEvent gate = context.newUserEvent();
    Event read;
    try (DeviceBuffer pinned = context.newBuffer(LARGE, Set.of(MemoryFlag.ALLOC_HOST_PTR));
        Mapping mapping = context.newQueue().map(pinned, Mapping.Access.READ_WRITE)) {
      read = queue.after(gate).readAsync(source, mapping.bytes());
    }
    System.gc();
    gate.complete();
    read.await();
    assertEquals(Event.Status.COMPLETE, read.status());
  }

  public void aMappedBufferIsFreedOnceItsViewsAreGone() throws InterruptedException {
    AtomicInteger destroyed = new AtomicInteger();
    try (DeviceBuffer buffer = context.newBuffer(new int[] {1});
        Mapping mapping = queue.map(buffer, Mapping.Access.READ)) {
      buffer.onDestroy(destroyed::incrementAndGet);
      assertEquals(1, mapping.bytes().asIntBuffer().get(0));
    }
    collectUntil(() -> destroyed.get() == 1);
  }

  public void aClosedArenaIsRefused() {
    Arena arena = Arena.confined();
    Object segment = arena.allocate(LARGE);
    ByteBuffer bytes = Arena.bytesOf(segment);
    arena.close();
    DeviceBuffer buffer = context.newBuffer(LARGE);
    for (Object host : new Object[] {bytes, segment}) {
      assertThrows(IllegalStateException.class, () -> queue.read(buffer, host));
      assertThrows(IllegalStateException.class, () -> queue.writeAsync(buffer, host));
      assertThrows(IllegalStateException.class, () -> context.newBuffer(host));
    }
    queue.finish();
  }

  public void anArenaStaysOpenWhileACommandUsesIt() {
    DeviceBuffer buffer = context.newBuffer(new int[] {7});
    for (int i = 0; i < 4; i++) {
      Arena arena = i < 2 ? Arena.shared() : Arena.confined();
      Object segment = arena.allocate(Integer.BYTES);
      ByteBuffer bytes = Arena.bytesOf(segment);
      UserEvent gate = context.newUserEvent();
      Event read = queue.after(gate).readAsync(buffer, i % 2 == 0 ? segment : bytes.asIntBuffer());
      assertThrows(IllegalStateException.class, arena::close);
      gate.complete();
      read.future().join();
      assertEquals(7, bytes.getInt(0));
      arena.close();
    }
  }

  public void anArenaStaysOpenWhileABufferLivesInIt() throws InterruptedException {
    Arena arena = Arena.shared();
    Object segment = arena.allocate(Integer.BYTES);
    Arena.bytesOf(segment).putInt(0, 7);
    try (DeviceBuffer buffer = context.newBuffer(segment, Set.of(MemoryFlag.USE_HOST_PTR))) {
      assertThrows(IllegalStateException.class, arena::close);
      assertArrayEquals(new int[] {7}, ints(buffer));
    }
    eventually(arena::tryClose);
  }

  public void segmentsAreHostData() {
    Arena arena = Arena.confined();
    Object offHeap = arena.allocate(8);
    float[] array = {1, 2, 3, 4};
    Object onHeap = Arena.slice(Arena.segmentOf(array), 4, 8);
    DeviceBuffer buffer = context.newBuffer(onHeap);
    queue.read(buffer, offHeap);
    assertEquals(3, Arena.bytesOf(offHeap).getFloat(4));
    Kernel saxpy = kernel("saxpy");
    queue.launch(saxpy, Range.of(2), 10f, onHeap, offHeap).await();
    assertEquals(33, Arena.bytesOf(offHeap).getFloat(4));
    queue.launch(saxpy, Range.of(2), 1f, offHeap, onHeap);
    // The array is the same under any name.
    queue.writeAsync(buffer, FloatBuffer.wrap(array, 2, 2));
    queue.read(buffer, Arena.slice(Arena.segmentOf(array), 0, 8));
    assertArrayEquals(new float[] {36, 4, 36, 4}, array);
    refused(
        IllegalArgumentException.class,
        () -> queue.read(buffer, Arena.readOnly(offHeap)),
        "read-only");
    arena.close();
  }

  public void directBuffersAreKernelArguments() {
    ByteBuffer bytes = ByteBuffer.allocateDirect(12).order(ByteOrder.nativeOrder());
    queue.launch(kernel("put"), Range.of(1), bytes.asIntBuffer().position(1), 1, 7).await();
    assertEquals(IntBuffer.wrap(new int[] {0, 0, 7}), bytes.asIntBuffer());
  }

  public void unclosedBuffersMakeTheCollectorRun() {
    assumeFalse(isOclgrind || isRusticl, "it writes to all of a new buffer");
    AtomicInteger live = new AtomicInteger();
    for (long made = 0; made < 8L * BUDGET; made += LARGE) {
      context.newBuffer(LARGE).onDestroy(Dispatch.INLINE, live::decrementAndGet);
      assertTrue((long) live.incrementAndGet() * LARGE < 4L * BUDGET, live + " buffers live");
    }
  }

  public void aProducerWaitsForTheDevice() throws InterruptedException {
    assumeTrue(isPocl, "one driver is enough for so much memory");
    byte[] array = new byte[LARGE];
    DeviceBuffer buffer = context.newBuffer(LARGE);
    CountDownLatch busy = new CountDownLatch(1);
    queue.launchNative(buffers -> busy.await());
    AtomicInteger writes = new AtomicInteger();
    int total = BUDGET / LARGE + 4;
    Thread producer =
        new Thread(
            () -> {
              while (writes.get() < total) {
                queue.writeAsync(buffer, array);
                writes.incrementAndGet();
              }
            });
    try {
      producer.start();
      eventually(() -> isWaiting(producer) || !producer.isAlive());
      assertTrue(writes.get() < total, "nothing slowed it");
    } finally {
      busy.countDown();
    }
    producer.join();
    assertEquals(total, writes.get());
  }

  public void aProducerDoesNotWaitForItsOwnUserEvent() {
    assumeTrue(isPocl, "one driver is enough for so much memory");
    byte[] array = new byte[LARGE];
    DeviceBuffer buffer = context.newBuffer(LARGE);
    UserEvent gate = context.newUserEvent();
    for (int i = 0; i < BUDGET / LARGE + 2; i++) {
      array[0]++;
      queue.after(gate).writeAsync(buffer, array);
    }
    gate.complete();
    byte[] first = new byte[1];
    queue.read(buffer, first);
    assertEquals(array[0], first[0]);
  }
}
