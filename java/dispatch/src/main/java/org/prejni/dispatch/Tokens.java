package org.prejni.dispatch;

import java.lang.ref.WeakReference;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The callbacks behind a dispatcher's tokens. From the low end, a token holds {@link #QUEUED}
 * (which libprejni reads), {@link #ONCE} and a serial number, whose low bits are its slot. Finding
 * one takes no lock.
 */
final class Tokens {
  static final int QUEUED = 1;
  static final int ONCE = 2;

  private static final int FLAG_BITS = 2;
  private static final int MOST_TOKENS = 1 << 24;

  /** A token is positive as a pointer too. After this number, they start again. */
  private static final long LAST_NUMBER =
      (System.getProperty("os.arch", "").contains("64") ? Long.MAX_VALUE : Integer.MAX_VALUE)
          >>> FLAG_BITS;

  /** A callback, and the context class loader that it runs with, if it brings one. */
  record Entry(long token, Callback callback, @Nullable WeakReference<ClassLoader> loader) {}

  /**
   * At most half full, and changed under this object's lock. A reader that still holds an array
   * from before it grew may see a removed entry, but only if it began before the removal. Elements
   * need no ordering of their own: an entry's fields are final, and a token reaches its caller
   * after it was added.
   */
  private volatile @Nullable Entry[] slots = new Entry[64];

  private int count;
  private long number;

  /** Tokens mostly share a loader, and so a reference. */
  private WeakReference<ClassLoader> lastLoader = new WeakReference<>(null);

  synchronized long add(Callback callback, int flags) {
    Objects.requireNonNull(callback, "callback");
    ClassLoader loader = ContextLoaders.capture();
    if (loader != null && !lastLoader.refersTo(loader)) {
      lastLoader = new WeakReference<>(loader);
    }
    if (count == slots.length / 2) {
      grow();
    }
    @Nullable Entry[] current = slots;
    long token;
    do {
      number = number == LAST_NUMBER ? 1 : number + 1;
      token = number << FLAG_BITS | flags;
    } while (current[slotOf(token, current)] != null);
    current[slotOf(token, current)] =
        new Entry(token, callback, loader == null ? null : lastLoader);
    count++;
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
    slots[slotOf(token, slots)] = null;
    count--;
    return true;
  }

  synchronized int size() {
    return count;
  }

  private @Nullable Entry find(long token) {
    @Nullable Entry[] current = slots;
    Entry entry = current[slotOf(token, current)];
    return entry != null && entry.token == token ? entry : null;
  }

  private static int slotOf(long token, @Nullable Entry[] slots) {
    return (int) (token >>> FLAG_BITS) & (slots.length - 1);
  }

  /** Tokens in different slots stay so: a slot only gains a bit. */
  private void grow() {
    if (count == MOST_TOKENS) {
      throw new IllegalStateException(
          "a dispatcher holds at most " + MOST_TOKENS + " callbacks; cancel those that are done");
    }
    @Nullable Entry[] more = new Entry[slots.length * 2];
    for (Entry entry : slots) {
      if (entry != null) {
        more[slotOf(entry.token, more)] = entry;
      }
    }
    slots = more;
  }
}
