package org.prejni.tests.opencl.stub;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.prejni.opencl.CommandQueue;
import org.prejni.opencl.Context;
import org.prejni.opencl.DeviceBuffer;
import org.prejni.opencl.UserEvent;

/** The binding does nothing that OpenCL leaves undefined; the stub would end the process. */
class StubSpecificationTest {
  @Test
  void nothingIsReleasedWhileACommandWaitsForAUserEvent() {
    Scenario.run(Releases.class);
  }

  @Test
  void noCommandMeetsAMappingThatTheProgramDidNotMake() {
    Scenario.run(LargeTransfers.class);
  }

  static final class Releases {
    public static void main(String[] arguments) throws InterruptedException {
      for (boolean isShared : List.of(false, true)) {
        try (Context context = Context.create()) {
          CommandQueue queue = context.newQueue();
          if (isShared) {
            assertNotEquals(0, queue.handle());
          }
          UserEvent gate = context.newUserEvent();
          int[] read = new int[1];
          try (DeviceBuffer buffer = context.newBuffer(new int[] {7})) {
            queue.after(gate).readAsync(buffer, read);
          }
          context.newBuffer(4).close();
          context.newQueue().close();
          context.build("").close();
          gate.complete();
          queue.finish();
          assertArrayEquals(new int[] {7}, read);
          // A shared queue has a second one beside it.
          int left = isShared ? 3 : 2;
          Stub.await(
              "only the context and its queues are left", () -> Stub.liveNonEvents() == left);
          queue.marker(context.newUserEvent());
        }
        Stub.awaitAllReleased();
      }
    }
  }

  static final class LargeTransfers {
    public static void main(String[] arguments) {
      int[] values = new int[1 << 20];
      Arrays.fill(values, 7);
      try (Context context = Context.create()) {
        CommandQueue queue = context.newQueue();
        DeviceBuffer buffer = context.newBuffer(values);
        CompletableFuture<Void> writer =
            CompletableFuture.runAsync(
                () -> {
                  for (int i = 0; i < 30; i++) {
                    queue.write(buffer, values);
                  }
                });
        for (int[] read = new int[1]; !writer.isDone(); ) {
          queue.read(buffer, read);
          assertArrayEquals(new int[] {7}, read);
          context.newBuffer(4).close();
        }
        writer.join();
      }
    }
  }
}
