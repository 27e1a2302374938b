package org.prejni.tests.safety;

import java.sql.SQLException;
import java.util.function.LongConsumer;

/** The Java half of counted_peer.c. */
final class CountedPeer {
  /** Hears of each destructor's call, and of which of the two destructors it was. */
  interface Destructor {
    void destroy(long pointer, boolean otherwise);
  }

  static volatile Destructor destructor;

  static {
    System.loadLibrary("safety_counted_peer");
  }

  volatile long pointer;

  CountedPeer(long pointer) {
    this.pointer = pointer;
  }

  static void destroyed(long pointer, boolean otherwise) {
    destructor.destroy(pointer, otherwise);
  }

  native boolean close(boolean otherwise);

  native void throwAndClose(Throwable thrown);

  native long acquire() throws SQLException;

  static native void release(long pointer);

  native void use(LongConsumer user) throws SQLException;

  native void misuse(int way);

  native long acquireInterrupted(int nth, LongConsumer action) throws SQLException;
}
