package org.prejni.tests.opencl.stub;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.prejni.opencl.CommandQueue;
import org.prejni.opencl.Context;
import org.prejni.opencl.DeviceBuffer;
import org.prejni.opencl.Event;
import org.prejni.opencl.Kernel;
import org.prejni.opencl.Program;
import org.prejni.opencl.Range;
import org.prejni.tests.opencl.stub.Stub.Delivery;

/** Commands share the driver's callbacks and memory, and each still gets its own outcome. */
class StubSharingTest {
  @Test
  void oneCallbackLeadsToAllOthers() {
    Scenario.run(Run.class, "PROMPT", "EARLY", "REPEATED", "MISSING", "WRONG_STATUS");
  }

  @Test
  void pinnedMemoryIsKeptForAWhile() {
    Scenario.run(Pinning.class);
  }

  static final class Pinning {
    public static void main(String[] arguments) throws InterruptedException {
      int[] values = IntStream.range(0, 1 << 17).toArray();
      for (boolean isBusy : List.of(false, true)) {
        try (Context context = Context.create()) {
          CommandQueue queue = context.newQueue();
          DeviceBuffer buffer = context.newBuffer(values);
          int before = Stub.liveNonEvents();
          int[] read = new int[values.length];
          Stub.setPaused(isBusy);
          Event event = queue.readAsync(buffer, read);
          Stub.setPaused(false);
          event.await();
          assertArrayEquals(values, read);
          // A queue for the map stays. A pinned buffer is there at first, unless its map was slow.
          Stub.await("the spare is freed", () -> Stub.liveNonEvents() == before + 1);
          queue.close();
          buffer.close();
        }
        Stub.awaitAllReleased();
      }
    }
  }

  static final class Run {
    private static final int COMMANDS = 500;

    public static void main(String[] arguments) throws InterruptedException {
      for (String delivery : arguments) {
        run(Delivery.valueOf(delivery));
      }
    }

    private static void run(Delivery delivery) throws InterruptedException {
      Stub.deliver(Delivery.PROMPT);
      try (Context context = Context.create()) {
        CommandQueue queue = context.newQueue();
        Program program = context.build("");
        Kernel idle = program.kernel("idle");
        Kernel fail = program.kernel("fail");
        AtomicReferenceArray<Event.Status> told = new AtomicReferenceArray<>(COMMANDS);
        Stub.deliver(delivery);
        Stub.setPaused(true);
        int before = Stub.eventCallbacks();
        for (int i = 0; i < COMMANDS; i++) {
          int index = i;
          queue
              .launch(fails(i) ? fail : idle, Range.of(1))
              .onComplete(event -> told.set(index, event.status()));
        }
        assertEquals(1, Stub.eventCallbacks() - before);

        Stub.setPaused(false);
        Stub.await(
            "all have called back",
            () -> IntStream.range(0, COMMANDS).allMatch(i -> told.get(i) != null));
        for (int i = 0; i < COMMANDS; i++) {
          assertEquals(fails(i) ? Event.Status.FAILED : Event.Status.COMPLETE, told.get(i));
        }
      }
      Stub.awaitAllReleased();
    }

    private static boolean fails(int index) {
      return index % 7 == 3;
    }
  }
}
