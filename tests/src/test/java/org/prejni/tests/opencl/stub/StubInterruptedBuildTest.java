package org.prejni.tests.opencl.stub;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.concurrent.CancellationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.prejni.opencl.Context;
import org.prejni.opencl.Program;

/** An interrupt ends the wait for a build that the driver runs on a thread of its own. */
class StubInterruptedBuildTest {
  @Test
  void theWaitEndsAndTheProgramIsReleasedLater() {
    Scenario.run(Interrupted.class);
  }

  static final class Interrupted {
    public static void main(String[] arguments) throws InterruptedException {
      try (Context context = Context.create()) {
        Program part = context.source("").compile();
        Stub.setPaused(true);
        interrupt(() -> context.build(""));
        interrupt(context.source("").header("a.h", "")::build);
        interrupt(context.link(part)::build);
        part.close();
        // The context, three programs under way, and their inputs: a header and the part.
        assertEquals(6, Stub.liveObjects());
        Stub.setPaused(false);
        Stub.await("only the context is left", () -> Stub.liveObjects() == 1);
        context.build("").kernel("idle").close();
      }
      Stub.awaitAllReleased();
    }

    private static void interrupt(Executable build) {
      Thread.currentThread().interrupt();
      assertThrows(CancellationException.class, build);
      assertTrue(Thread.interrupted());
    }
  }
}
