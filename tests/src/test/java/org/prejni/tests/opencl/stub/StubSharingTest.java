package org.prejni.tests.opencl.stub;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.prejni.opencl.CommandQueue;
import org.prejni.opencl.Context;
import org.prejni.opencl.Event;
import org.prejni.opencl.Kernel;
import org.prejni.opencl.Program;
import org.prejni.opencl.Range;
import org.prejni.tests.opencl.stub.Stub.Delivery;

/** Commands in order share the driver's callback, and each still gets its own outcome. */
class StubSharingTest {
  @Test
  void oneCallbackLeadsToAllOthers() {
    Scenario.run(Run.class, "PROMPT", "EARLY", "REPEATED", "MISSING", "WRONG_STATUS");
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
