package org.prejni.tests.safety;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.concurrent.atomic.AtomicLong;

/**
 * One thread opens a peer and closes it, over and over, while another does nothing but close it.
 * The two arguments say, for each, whether it goes the direct way.
 */
final class PeerRace {
  private static final int MIN_ROUNDS = 500_000;
  private static final int MIN_WINS = 200;

  long peer;
  private volatile boolean over;

  /** What one thread took. */
  private final class Closer {
    final boolean direct;
    final AtomicLong wins = new AtomicLong();
    long sum;

    Closer(String path) {
      direct = path.equals("direct");
    }

    void close() {
      long serial = take(direct);
      if (serial != 0) {
        sum += serial;
        wins.incrementAndGet();
      }
    }

    void closeUntilOver() {
      while (!over) {
        close();
      }
    }
  }

  public static void main(String[] paths) throws Exception {
    Threads.failTogether();
    System.loadLibrary("safety_peer_race");
    System.out.println("direct: " + isDirect());
    new PeerRace().race(paths[0], paths[1]);
  }

  private void race(String ownerPath, String rivalPath) throws Exception {
    Closer owner = new Closer(ownerPath);
    Closer rival = new Closer(rivalPath);
    Thread thread = Threads.startVirtual(rival::closeUntilOver);
    long opened = 0;
    while (opened < MIN_ROUNDS || Math.min(owner.wins.get(), rival.wins.get()) < MIN_WINS) {
      open(++opened);
      for (long pause = opened % 4; pause > 0; pause--) {
        Thread.onSpinWait();
      }
      owner.close();
      if (opened % 100_000 == 0) {
        System.gc();
      }
    }
    over = true;
    thread.join();
    assertEquals(opened, owner.wins.get() + rival.wins.get(), "pointers taken");
    assertEquals(opened * (opened + 1) / 2, owner.sum + rival.sum, "sum of the pointers taken");
    assertEquals(0, peer);
  }

  private static native boolean isDirect();

  private native void open(long serial);

  private native long take(boolean direct);
}
