package org.prejni.tests.agent;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

/** Collects while another thread is stopped inside a read. */
final class StoppedRead {
  static final String NOT_INLINE = "reads go through JNI here";

  private static final int MILLIS_FOR_THE_GATE = 30_000;

  enum Kind {
    FIELD,
    PEER,
    STRUCT
  }

  long value;
  long peer = 1;

  private StoppedRead() {}

  @SuppressWarnings("EnumOrdinal") // C has the same list.
  public static void main(String[] arguments) throws InterruptedException {
    System.loadLibrary("agent_stopped_read");
    StoppedRead sample = new StoppedRead();
    for (int waited = 0; !sample.readsInline(); waited++) {
      if (waited == MILLIS_FOR_THE_GATE) {
        System.out.println(NOT_INLINE);
        return;
      }
      Thread.sleep(1);
    }
    for (Kind kind : Kind.values()) {
      Thread collector = new Thread(StoppedRead::collectOnceStopped);
      collector.start();
      long found = read(kind.ordinal());
      assertNotEquals(-1, found, kind + ": the collection waited for the read");
      assertEquals(0x1111_1111_1111_1111L, found, kind + ": the read missed the move");
      collector.join();
    }
  }

  private static void collectOnceStopped() {
    awaitStop();
    System.gc();
    resume();
  }

  private native boolean readsInline();

  /** What was read, or -1 if no collection ended meanwhile. */
  private static native long read(int kind);

  private static native void awaitStop();

  private static native void resume();
}
