package org.prejni.dispatch;

import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The callbacks behind a dispatcher's tokens. From the low end, a token holds {@link #QUEUED}
 * (which libprejni reads), {@link #ONCE}, its slot and a generation. Finding one takes no lock.
 */
final class Tokens {
  static final int QUEUED = 1;
  static final int ONCE = 2;

  private static final int FLAG_BITS = 2;
  private static final int SLOT_BITS = 24;
  private static final int MOST_SLOTS = 1 << SLOT_BITS;
  private static final long LAST_GENERATION = Long.MAX_VALUE >>> (FLAG_BITS + SLOT_BITS);

  /** A callback, and the context class loader that it runs with, if it brings one. */
  record Entry(long token, Callback callback, @Nullable WeakReference<ClassLoader> loader) {}

  /**
   * Changed under this object's lock. A reader that still holds an array from before it grew may
   * see a removed entry, but only if it began before the removal. Elements need no ordering of
   * their own: an entry's fields are final, and a token reaches its caller after it was added.
   */
  private volatile @Nullable Entry[] slots = new Entry[64];

  private int[] free = new int[64];
  private int freeCount;
  private int used;
  private long generation;

  /** Tokens mostly share a loader, and so a reference. */
  private WeakReference<ClassLoader> lastLoader = new WeakReference<>(null);

  synchronized long add(Callback callback, int flags) {
    Objects.requireNonNull(callback, "callback");
    ClassLoader loader = ContextLoaders.capture();
    if (loader != null && !lastLoader.refersTo(loader)) {
      lastLoader = new WeakReference<>(loader);
    }
    if (freeCount == 0 && used == free.length) {
      grow();
    }
    int slot = freeCount > 0 ? free[freeCount - 1] : used;
    generation = generation == LAST_GENERATION ? 1 : generation + 1;
    long token = (generation << SLOT_BITS | slot) << FLAG_BITS | flags;
    slots[slot] = new Entry(token, callback, loader == null ? null : lastLoader);
    if (freeCount > 0) {
      freeCount--;
    } else {
      used++;
    }
    return token;
  }

  /** What to run, or null if the token is spent. Spends a one-shot token. */
  @Nullable Entry claim(long token) {
    Entry entry = find(token);
    return entry == null || ((token & ONCE) != 0 && !remove(token)) ? null : entry;
  }

  synchronized boolean remove(long token) {
    if (find(token) == null) {
      return false;
    }
    slots[slotOf(token)] = null;
    free[freeCount++] = slotOf(token);
    return true;
  }

  synchronized int size() {
    return used - freeCount;
  }

  private @Nullable Entry find(long token) {
    @Nullable Entry[] current = slots;
    int slot = slotOf(token);
    Entry entry = slot < current.length ? current[slot] : null;
    return entry != null && entry.token == token ? entry : null;
  }

  private static int slotOf(long token) {
    return (int) (token >>> FLAG_BITS) & (MOST_SLOTS - 1);
  }

  private void grow() {
    if (used == MOST_SLOTS) {
      throw new IllegalStateException(
          "a dispatcher holds at most " + MOST_SLOTS + " callbacks; cancel those that are done");
    }
    int[] moreFree = new int[used * 2];
    slots = Arrays.copyOf(slots, moreFree.length);
    free = moreFree;
  }
}
