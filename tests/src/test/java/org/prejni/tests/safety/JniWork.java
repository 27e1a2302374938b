package org.prejni.tests.safety;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.LongSupplier;

/** A thread's share of unmodified JNI code: each kind of replaced function in turn, checked. */
final class JniWork implements Runnable {
  static final JniWork ON_NATIVE_THREAD = new JniWork();

  private static final int WORDS = 24;
  private static final int DEPTH = 30;

  /** Made once, so that unwinding starts soon after a pause. */
  @SuppressWarnings("StaticAssignmentOfThrowable")
  private static final RuntimeException FROM_THE_DEPTH = new IllegalStateException();

  /** Each holds an item. They live through collections, as references must to become stale. */
  private final Item[][] holders = new Item[256][];

  private final List<Runnable> kinds =
      List.of(
          this::checkData,
          JniWork::checkAllocation,
          () -> holdArrays(new int[WORDS], new int[WORDS], false),
          JniWork::checkCalls,
          () -> assertEquals(DEPTH, descend(DEPTH, false)),
          () -> assertSame(FROM_THE_DEPTH, thrownBy(() -> descend(DEPTH, true))),
          () -> assertThrows(StackOverflowError.class, () -> overflow(new Item())),
          () -> assertTrue(askVersion(Tool.versioned).startsWith("version ")));

  /** How many pieces of work are done. Only its own thread writes it. */
  volatile long done;

  static final class Item implements LongSupplier {
    static volatile Item shared = new Item();

    final String text;
    final int[] words;
    long number;
    Item next = this;

    Item() {
      this(0, new String(new char[] {'i', 't', 'e', 'm'}), countFrom(0));
    }

    Item(long number, String text, int[] words) {
      this.number = number;
      this.text = text;
      this.words = words;
    }

    Item mix(int step, Item other, double half) {
      other.number += (long) (2 * half * step);
      return other;
    }

    @Override
    public long getAsLong() {
      return number;
    }
  }

  static {
    System.loadLibrary("safety_jni_work");
  }

  @Override
  @SuppressWarnings("ThreadPriorityCheck") // The yield lets a virtual thread change its carrier.
  public void run() {
    while (true) {
      runEachKind();
      Thread.yield();
    }
  }

  void runEachKind() {
    for (Runnable kind : kinds) {
      kind.run();
      long count = done + 1;
      done = count;
    }
  }

  static void runOnNativeThread() {
    try {
      ON_NATIVE_THREAD.runEachKind();
    } catch (RuntimeException | Error e) {
      e.printStackTrace();
      throw e;
    }
  }

  /** Asks for a collection while a thread sleeps in a critical section. */
  static void collectWhileHeld() throws InterruptedException {
    Thread holder = Threads.startDaemon(() -> holdArrays(new int[WORDS], new int[WORDS], true));
    awaitHolder();
    System.gc();
    holder.join();
  }

  private void checkData() {
    int index = ThreadLocalRandom.current().nextInt(holders.length);
    if (holders[index] == null || ThreadLocalRandom.current().nextInt(8) == 0) {
      holders[index] = new Item[] {new Item()};
      Item.shared = holders[index][0];
    }
    Item[] holder = holders[index];
    long steps = touchData(holder);
    Item item = holder[0];
    assertEquals(steps, item.number);
    assertArrayEquals(countFrom((int) steps), item.words);
    System.arraycopy(countFrom(0), 0, item.words, 0, WORDS);
  }

  private static void checkAllocation() {
    Item[] items = allocate();
    for (int i = 0; i < items.length; i++) {
      assertEquals(i, items[i].number);
      assertEquals("made in C", items[i].text);
      assertEquals(i + WORDS - 1, items[i].words[WORDS - 1]);
    }
  }

  private static void checkCalls() {
    Item other = new Item();
    long sum = call(new Item(), other);
    assertEquals(sum, other.number);
  }

  static long descend(int depth, boolean throwing) {
    if (depth == 0) {
      if (throwing) {
        throw FROM_THE_DEPTH;
      }
      return 0;
    }
    Item item = new Item();
    try {
      return descendInC(item, depth, throwing);
    } finally {
      assertEquals(depth, item.next.number);
    }
  }

  private static Throwable thrownBy(Runnable body) {
    return assertThrows(Throwable.class, body::run);
  }

  private static int[] countFrom(int first) {
    int[] words = new int[WORDS];
    for (int i = 0; i < WORDS; i++) {
      words[i] = first + i;
    }
    return words;
  }

  /** The groups of functions that are the agent's, each after a space. */
  static native String replaced();

  static native void startNativeThread();

  /** Makes instances of the class, and returns the last one's {@code toString()}. */
  static native String askVersion(Class<?> versioned);

  private static native long touchData(Item[] holder);

  private static native Item[] allocate();

  private static native void holdArrays(int[] outer, int[] inner, boolean lingers);

  private static native void awaitHolder();

  private static native long call(Item item, Item other);

  private static native long descendInC(Item item, int depth, boolean throwing);

  private static native void overflow(Item item);
}
