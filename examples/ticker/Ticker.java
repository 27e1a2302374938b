import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.prejni.dispatch.Dispatcher;

/** The Java half of ticker.c. */
@SuppressWarnings("DefaultPackage")
public final class Ticker {
  private static final int TICKS = 10;
  private static final Dispatcher DISPATCHER = new Dispatcher(Ticker.class);

  static {
    System.loadLibrary("ticker");
    open(DISPATCHER);
  }

  private Ticker() {}

  private static native void open(Dispatcher dispatcher);

  private static native boolean run(long onTick, long goOn);

  public static void main(String[] args) throws InterruptedException {
    BlockingQueue<Long> seen = new LinkedBlockingQueue<>();
    long onTick =
        DISPATCHER.queued(
            (count, second, third) -> {
              seen.add(count);
              return 0;
            });
    long goOn = DISPATCHER.inline((count, second, third) -> count < TICKS ? 1 : 0);
    if (!run(onTick, goOn)) {
      throw new IllegalStateException("cannot start the ticker's thread");
    }
    for (long expected = 1; expected <= TICKS; expected++) {
      if (seen.take() != expected) {
        throw new AssertionError("tick " + expected + " came out of order");
      }
    }
    DISPATCHER.cancel(onTick);
    DISPATCHER.cancel(goOn);
    System.out.println(TICKS + " ticks arrived in order");
  }
}
