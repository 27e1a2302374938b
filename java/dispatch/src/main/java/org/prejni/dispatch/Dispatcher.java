package org.prejni.dispatch;

import java.lang.ref.WeakReference;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * Turns callbacks into tokens that native code can call from any thread.
 *
 * <p>A binding keeps a dispatcher in a static field and hands it to {@code prejni_dispatcher_open}.
 * A token is positive, fits a {@code void *}, and keeps its callback alive until it is spent. A
 * call on a spent token does nothing. All methods are thread-safe.
 *
 * <p><em>Queued</em> callbacks run on the dispatcher's own daemon thread, one at a time, in the
 * order of their calls; one that blocks holds up the rest. <em>Inline</em> callbacks run on the
 * calling thread and can return a value.
 *
 * <p>A callback runs with the context class loader of the thread that made its token, unless the
 * running thread has one of its own other than the system's. A token does not keep that loader
 * alive.
 */
public final class Dispatcher {
  /** Words in a queued record: the token and three arguments. Mirrors {@code pj_record}. */
  private static final int RECORD_WORDS = 4;

  private final Tokens tokens = new Tokens();

  @SuppressWarnings("UnusedVariable") // libprejni reads it, to learn whether the binding can unload
  private final Class<?> owner;

  private final Consumer<Throwable> handler;

  /** Creates a dispatcher that hands exceptions to the running thread's uncaught handler. */
  public Dispatcher(Class<?> owner) {
    this(owner, Dispatcher::reportUncaught);
  }

  /**
   * Creates a dispatcher.
   *
   * @param owner the class that loads the binding's native library
   * @param handler gets whatever a callback throws, on the callback's thread
   */
  public Dispatcher(Class<?> owner, Consumer<Throwable> handler) {
    this.owner = Objects.requireNonNull(owner, "owner");
    this.handler = Objects.requireNonNull(handler, "handler");
  }

  /** Returns a token for a queued callback that runs until it is cancelled. */
  public long queued(Callback callback) {
    return tokens.add(callback, Tokens.QUEUED);
  }

  /** Returns a token for a queued callback; its first delivery spends it. */
  public long queuedOnce(Callback callback) {
    return tokens.add(callback, Tokens.QUEUED | Tokens.ONCE);
  }

  /** Returns a token for an inline callback that runs until it is cancelled. */
  public long inline(Callback callback) {
    return tokens.add(callback, 0);
  }

  /** Returns a token for an inline callback; its first call spends it. */
  public long inlineOnce(Callback callback) {
    return tokens.add(callback, Tokens.ONCE);
  }

  /**
   * Spends a token. Calls that are still queued are dropped; one that has begun runs on.
   *
   * @return whether this call spent it; if so, a one-shot callback has not run and never will
   */
  public boolean cancel(long token) {
    return tokens.remove(token);
  }

  /** Returns the number of tokens that are not spent. */
  public int pending() {
    return tokens.size();
  }

  /** Called by libprejni. What the callback throws goes to the handler. */
  long call(long token, long first, long second, long third) {
    Tokens.Entry entry = tokens.claim(token);
    if (entry == null) {
      return 0;
    }
    WeakReference<ClassLoader> reference = entry.loader();
    ClassLoader loader = reference == null ? null : reference.get();
    ClassLoader replaced = loader == null ? null : ContextLoaders.install(loader);
    try {
      return entry.callback().call(first, second, third);
    } catch (Throwable thrown) {
      handle(thrown);
      return 0;
    } finally {
      if (replaced != loader) {
        ContextLoaders.restore(replaced);
      }
    }
  }

  /**
   * Called by libprejni on the dispatcher's thread. It clears each record's token, so that a batch
   * can be offered again after an error, and the JVM's exit can count what has not begun.
   */
  void drain(long[] records, int count) {
    for (int i = 0; i < count * RECORD_WORDS; i += RECORD_WORDS) {
      long token = records[i];
      records[i] = 0;
      call(token, records[i + 1], records[i + 2], records[i + 3]);
      // One callback's interrupt must not break the next one's wait.
      Thread.interrupted();
    }
  }

  /** Bindings that link libprejni 0.1.0 cannot open a dispatcher without it; 0 means "use JNI". */
  long upcallStub() {
    return 0;
  }

  private void handle(Throwable thrown) {
    try {
      handler.accept(thrown);
    } catch (Throwable fromHandler) {
      try {
        reportUncaught(fromHandler);
      } catch (Throwable ignored) {
        // The JVM, too, drops what an uncaught-exception handler throws.
      }
    }
  }

  private static void reportUncaught(Throwable thrown) {
    Thread thread = Thread.currentThread();
    thread.getUncaughtExceptionHandler().uncaughtException(thread, thrown);
  }
}
