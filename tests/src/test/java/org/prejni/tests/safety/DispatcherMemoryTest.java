package org.prejni.tests.safety;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.ref.WeakReference;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.prejni.dispatch.Dispatcher;
import org.prejni.tests.safety.Caller.On;
import org.prejni.tests.support.Garbage;
import org.prejni.tests.support.Jdk;
import org.prejni.tests.support.Jvm;

/** A dispatcher works in a full heap, and is freed once it is closed. */
class DispatcherMemoryTest {
  @Test
  void callbacksRunInAFullHeap() {
    Jvm.on(Jdk.NEWEST).options("-Xmx16m", "-XX:+UseSerialGC").run(FullHeap.class).assertClean();
  }

  @Test
  void aClosedDispatcherIsCollected() {
    Jvm.on(Jdk.NEWEST).run(Closed.class).assertClean();
  }

  static final class FullHeap {
    /** Enough to pass the count at which the JDK specialises a method handle. */
    private static final int CALLS = 300;

    private static Object[] filler;

    private FullHeap() {}

    public static void main(String[] arguments) {
      Dispatcher dispatcher = new Dispatcher(FullHeap.class);
      long handle = Caller.open(dispatcher);
      AtomicLong ran = new AtomicLong();
      long inline = dispatcher.inline((first, second, third) -> ran.incrementAndGet());
      long queued = dispatcher.queued((first, second, third) -> ran.incrementAndGet());
      long accepted = On.DRIVER_THREAD.dispatch(handle, inline, 1);
      for (int size = 1 << 18; size > 0; size >>= 2) {
        fill(size);
      }
      accepted += On.DRIVER_THREAD.dispatch(handle, inline, CALLS);
      accepted += On.DRIVER_THREAD.dispatch(handle, queued, CALLS);
      while (ran.get() < accepted) {
        Thread.onSpinWait();
      }
      filler = null;
      Caller.close(handle);
      assertEquals(1 + 2 * CALLS, ran.get());
    }

    private static void fill(int size) {
      // Links what main uses while the heap is full.
      Thread.onSpinWait();
      try {
        while (true) {
          Object[] more = new Object[size];
          more[0] = filler;
          filler = more;
        }
      } catch (OutOfMemoryError e) {
        // The next size is smaller.
      }
    }
  }

  static final class Closed {
    private Closed() {}

    public static void main(String[] arguments) {
      assertTrue(Garbage.awaitCleared(List.of(openAndClose())), "it is still reachable");
    }

    private static WeakReference<Dispatcher> openAndClose() {
      Dispatcher dispatcher = new Dispatcher(Closed.class);
      long handle = Caller.open(dispatcher);
      On.DRIVER_THREAD.dispatch(handle, dispatcher.inline((first, second, third) -> 0), 1);
      On.DRIVER_THREAD.dispatch(handle, dispatcher.queued((first, second, third) -> 0), 1);
      Caller.close(handle);
      return new WeakReference<>(dispatcher);
    }
  }
}
