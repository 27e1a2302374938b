package org.prejni.tests.safety;

import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.prejni.dispatch.Callback;
import org.prejni.dispatch.Dispatcher;

/** Ends the JVM while native threads call back in every way. The argument is an {@link Ending}. */
final class BusyExit implements Callback {
  enum Ending {
    RETURN(0),
    EXIT(7),
    SIGTERM(128 + 15);

    final int status;

    Ending(int status) {
      this.status = status;
    }
  }

  /** Halts from within an inline callback, whose thread the driver then waits for. */
  static final class Stuck {
    static final int STATUS = 9;

    private Stuck() {}

    public static void main(String[] arguments) throws InterruptedException {
      System.loadLibrary("safety_busy_driver");
      BusyExit target = new BusyExit();
      Callback halt =
          (first, second, third) -> {
            // Each of the other ways has had its first call, which must succeed.
            for (int way : new int[] {0, 2, 3, 4}) {
              target.arrivals.get(way).await();
            }
            Runtime.getRuntime().halt(STATUS);
            return 0;
          };
      target.start(DISPATCHER, DISPATCHER.inline(halt), DISPATCHER.queued(target));
      Thread.sleep(Long.MAX_VALUE);
    }
  }

  private static final Dispatcher DISPATCHER = new Dispatcher(BusyExit.class);

  /** Calls to wait for, for each of the driver's ways; the last way calls only once. */
  private final List<CountDownLatch> arrivals =
      Stream.of(20, 20, 20, 20, 1).map(CountDownLatch::new).toList();

  public static void main(String[] arguments) throws InterruptedException {
    Threads.failTogether();
    // On a busy machine, a callback may get no processor for longer than the default bound.
    System.setProperty("prejni.exitWaitSeconds", "3600");
    System.loadLibrary("safety_busy_driver");
    BusyExit target = new BusyExit();
    target.start(DISPATCHER, DISPATCHER.inline(target), DISPATCHER.queued(target));
    for (CountDownLatch way : target.arrivals) {
      way.await();
    }
    Ending ending = Ending.valueOf(arguments[0]);
    if (ending == Ending.EXIT) {
      System.exit(ending.status);
    } else if (ending == Ending.SIGTERM) {
      terminateSelf();
      Thread.sleep(Long.MAX_VALUE);
    }
  }

  @Override
  public long call(long way, long second, long third) {
    onCall(way);
    return 0;
  }

  void onCall(long way) {
    arrivals.get((int) way).countDown();
  }

  private native void start(Dispatcher dispatcher, long inline, long queued);

  private static native void terminateSelf();
}
