package org.prejni.tests.core;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;

/** The target of callbacks.c. */
final class Callbacks {
  private final AtomicLong total = new AtomicLong();
  private final Set<Thread> adders = ConcurrentHashMap.newKeySet();
  private volatile WeakReference<String> description;

  static void check() {
    WeakReference<Callbacks> target = run();
    System.gc();
    assertNull(target.get(), "a token outlived its set");
  }

  private static WeakReference<Callbacks> run() {
    List<Throwable> uncaught = new CopyOnWriteArrayList<>();
    Thread.setDefaultUncaughtExceptionHandler((thread, thrown) -> uncaught.add(thrown));
    Callbacks target = new Callbacks();
    target.exercise();
    Thread.setDefaultUncaughtExceptionHandler(null);

    assertEquals(101, target.total.get());
    assertEquals(List.of("as asked"), uncaught.stream().map(Throwable::getMessage).toList());
    assertEquals(2, target.adders.size(), "attached once, and once more after a stranger's detach");
    for (Thread thread : target.adders) {
      assertTrue(thread.isDaemon() && thread.getName().startsWith("prejni-"), thread::toString);
      assertFalse(thread.isAlive(), "the thread ended without detaching");
    }
    return new WeakReference<>(target);
  }

  long add(int amount) {
    if (amount != 0) {
      adders.add(Thread.currentThread());
    }
    if (amount != 0 && total.get() == 99) {
      System.gc();
      assertNull(description.get(), "a local reference stayed on the foreign thread");
    }
    return total.addAndGet(amount);
  }

  @SuppressWarnings("DoNotCallSuggester")
  void fail() {
    throw new IllegalStateException("as asked");
  }

  @Override
  public String toString() {
    String text = "total " + total;
    description = new WeakReference<>(text);
    return text;
  }

  private native void exercise();
}
