package org.prejni.tests.safety;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntSupplier;

/** Drives to_caller.c, and checks where each exception ends up. */
final class ToCaller {
  private static final int ONCE = 1;
  private static final int TO_CALLER = 2;
  private static final int THREW = -1;
  private static final int SPENT = -2;

  private static final List<Throwable> handled = new ArrayList<>();

  private ToCaller() {}

  /** A callback that counts its runs, and throws {@code failure} unless that is null. */
  private static final class Callback implements IntSupplier {
    final int set;
    final int flags;
    final long token;
    RuntimeException failure = new ArithmeticException();
    int runs;

    Callback(int set, int flags) {
      this.set = set;
      this.flags = flags;
      token = add(set, this, flags);
    }

    @Override
    public int getAsInt() {
      runs++;
      if (failure != null) {
        throw failure;
      }
      return 7;
    }
  }

  /** What the model knows of one prejni_caller. */
  private static final class Expected {
    Throwable thrown;
    Callback thrower;
  }

  public static void main(String[] args) throws Exception {
    Threads.failTogether();
    System.loadLibrary("safety_to_caller");
    List<Callback> callbacks =
        List.of(new Callback(0, TO_CALLER), new Callback(1, TO_CALLER), new Callback(0, 0));
    assertEquals(callbacks.get(0).token, callbacks.get(1).token);
    Runnable all =
        () -> {
          Thread.currentThread().setUncaughtExceptionHandler((thread, thrown) -> handle(thrown));
          Random random = new Random(1);
          for (int round = 0; round < 300; round++) {
            followTheModel(random, callbacks, null, 0);
          }
          Thread.currentThread().setUncaughtExceptionHandler(null);
          WeakReference<Throwable> thrown = sortWithAComparatorThatThrows();
          System.gc();
          assertNull(thrown.get(), "a reference to the exception is left");
          callOnAnotherThread();
          throwTwice();
        };
    all.run();
    Threads.startVirtual(all).join();
  }

  private static WeakReference<Throwable> sortWithAComparatorThatThrows() {
    Callback comparator = new Callback(0, TO_CALLER);
    Throwable thrown = assertThrows(Throwable.class, () -> sort(comparator.token));
    assertSame(comparator.failure, thrown);
    assertEquals(1, comparator.runs);
    comparator.failure = null;
    sort(comparator.token);
    assertTrue(comparator.runs >= 100, "it runs again for the next caller");
    assertHandled(null);
    return new WeakReference<>(thrown);
  }

  private static void callOnAnotherThread() {
    Callback callback = new Callback(0, TO_CALLER);
    asCaller(
        () -> {
          assertEquals(THREW, callOnNativeThread(callback.token));
          assertFalse(hasException());
          return 0;
        });
    assertHandled(callback.failure);
  }

  /** The native method has an exception of its own by the end; or the same one again. */
  private static void throwTwice() {
    for (boolean isSame : new boolean[] {false, true}) {
      Callback once = new Callback(0, TO_CALLER | ONCE);
      RuntimeException own = isSame ? once.failure : new IllegalStateException();
      IntSupplier work =
          () -> {
            assertEquals(THREW, call(0, once.token, false));
            assertEquals(SPENT, call(0, once.token, false));
            throw own;
          };
      assertSame(once.failure, assertThrows(Throwable.class, () -> asCaller(work)));
      assertEquals(isSame ? List.of() : List.of(own), List.of(once.failure.getSuppressed()));
      assertHandled(null);
    }
  }

  /** {@code caller} is null outside any prejni_caller. */
  private static int followTheModel(
      Random random, List<Callback> callbacks, Expected caller, int depth) {
    for (int steps = random.nextInt(6); steps > 0; steps--) {
      int action = random.nextInt(depth < 3 ? 4 : 3);
      if (action == 3) {
        Expected inner = new Expected();
        Throwable thrown = null;
        try {
          asCaller(() -> followTheModel(random, callbacks, inner, depth + 1));
        } catch (ArithmeticException e) {
          thrown = e;
          assertEquals(List.of(), List.of(e.getSuppressed()), "a check failed within");
        }
        assertSame(inner.thrown, thrown);
      } else {
        step(random, callbacks.get(random.nextInt(callbacks.size())), action == 0, caller);
      }
      assertEquals(caller != null && caller.thrown != null, hasException());
    }
    return 0;
  }

  private static void step(Random random, Callback callback, boolean byScope, Expected caller) {
    callback.failure = random.nextBoolean() ? new ArithmeticException() : null;
    callback.runs = 0;
    boolean toCaller = callback.flags == TO_CALLER;
    boolean runs = byScope || caller == null || caller.thrower != callback;
    if (byScope) {
      callInScope(callback, toCaller);
    } else {
      int result = call(callback.set, callback.token, random.nextBoolean());
      assertEquals(runs && callback.failure == null ? 7 : THREW, result);
    }
    assertEquals(runs ? 1 : 0, callback.runs);
    boolean isKept = toCaller && caller != null && caller.thrown == null;
    if (isKept && callback.failure != null) {
      caller.thrown = callback.failure;
      caller.thrower = byScope ? null : callback;
    }
    assertHandled(runs && !isKept ? callback.failure : null);
  }

  private static void assertHandled(Throwable expected) {
    assertEquals(expected == null ? List.of() : List.of(expected), handled);
    handled.clear();
  }

  static void handle(Throwable thrown) {
    handled.add(thrown);
  }

  private static native long add(int set, IntSupplier target, int flags);

  private static native int call(int set, long token, boolean inScope);

  private static native int callOnNativeThread(long token);

  private static native void callInScope(IntSupplier target, boolean toCaller);

  private static native boolean hasException();

  private static native void asCaller(IntSupplier work);

  private static native void sort(long token);
}
