package org.prejni.tests.safety;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.concurrent.Phaser;

/** Two threads are each inside an initialiser when they load the library, and then both use it. */
final class Initialisers {
  private static final Phaser BOTH_INSIDE = new Phaser(2);

  static final class Left {
    static int value = load(40);

    private Left() {}
  }

  static final class Right {
    static int value = load(2);

    private Right() {}
  }

  private Initialisers() {}

  public static void main(String[] arguments) throws InterruptedException {
    Threads.failTogether();
    Thread other = Threads.startDaemon(() -> assertEquals(Left.value + 2, sum()));
    assertEquals(Right.value + 40, sum());
    other.join();
    System.out.println("sum: " + sum());
  }

  private static int load(int value) {
    BOTH_INSIDE.arriveAndAwaitAdvance();
    System.loadLibrary("safety_initialisers");
    return value;
  }

  private static native int sum();
}
