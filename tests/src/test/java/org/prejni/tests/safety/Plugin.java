package org.prejni.tests.safety;

import java.util.concurrent.Semaphore;
import java.util.function.LongConsumer;
import org.prejni.dispatch.Callback;
import org.prejni.dispatch.Dispatcher;

/** The Java half of the binding that {@link Reloading} loads, each time with a new loader. */
public final class Plugin implements Callback {
  private static final Dispatcher DISPATCHER = new Dispatcher(Plugin.class);

  static long shared = 1;
  long value = 2;
  private final Semaphore calls = new Semaphore(0);

  private Plugin() {}

  /**
   * Loads the library and uses all of it. The dispatcher stays open, with its tokens unspent.
   *
   * @param onTwoThreads runs a C function on each of two native threads
   * @return whether its fields were direct
   */
  public static boolean use(String library, long unloadSemaphore, LongConsumer onTwoThreads)
      throws InterruptedException {
    System.load(library);
    Plugin plugin = new Plugin();
    boolean direct = plugin.swapFields();
    if (plugin.value != 1 || shared != 2) {
      throw new AssertionError("the fields were not swapped");
    }
    long inline = DISPATCHER.inline(plugin);
    long queued = DISPATCHER.queued(plugin);
    onTwoThreads.accept(plugin.open(DISPATCHER, inline, queued, unloadSemaphore));
    plugin.calls.acquire(2 * 3);
    plugin.cancel();
    return direct;
  }

  @Override
  public long call(long first, long second, long third) {
    onCall();
    return 0;
  }

  void onCall() {
    calls.release();
  }

  /** Returns a C function that calls back in three ways. */
  private native long open(Dispatcher dispatcher, long inline, long queued, long unloadSemaphore);

  private native boolean swapFields();

  private native void cancel();
}
