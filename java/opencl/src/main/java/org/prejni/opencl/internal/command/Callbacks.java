package org.prejni.opencl.internal.command;

import java.util.Objects;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;
import org.prejni.opencl.internal.driver.Native;

/**
 * Runs one context's user code, with the context class loader of the thread that registered it, and
 * hands what it throws to the context's handler.
 */
public final class Callbacks {
  public static final System.Logger LOG = System.getLogger("org.prejni.opencl");

  private static final ThreadLocal<int[]> INLINE_DEPTH = ThreadLocal.withInitial(() -> new int[1]);
  private static final AtomicIntegerFieldUpdater<Task> STATE =
      AtomicIntegerFieldUpdater.newUpdater(Task.class, "state");

  private final Consumer<? super Throwable> handler;
  private final @Nullable ClassLoader creatorsLoader = currentLoader();
  private final AtomicLong queued = new AtomicLong();
  private final AtomicLong finished = new AtomicLong();

  /** Its callbacks that are inside a {@code Context.close()}. */
  private final AtomicInteger closing = new AtomicInteger();

  /** The task that was last queued in order, until it has run. Guarded by this. */
  private @Nullable Task lastInOrder;

  public Callbacks(Consumer<? super Throwable> handler) {
    this.handler = handler;
    Poller.start();
  }

  public static void log(Throwable thrown) {
    LOG.log(System.Logger.Level.ERROR, "An OpenCL callback threw", thrown);
  }

  public static void checkMayBlock(String call) {
    if (inlineDepth() > 0) {
      throw new IllegalStateException(
          call
              + " blocks, which an inline callback or a native kernel must not; use a queued"
              + " callback");
    }
  }

  static int inlineDepth() {
    return INLINE_DEPTH.get()[0];
  }

  /** Returns a task that runs the code once. */
  public Task task(boolean inline, Runnable code) {
    return new Task(inline, code, null, currentLoader());
  }

  /** Returns a queued task that is tried again while lack of memory keeps the future pending. */
  Task completing(Future<?> future, Runnable code) {
    return new Task(false, code, future, currentLoader());
  }

  public void queue(Runnable code) {
    task(false, code).eventEnded();
  }

  /** Queues code that keeps its thread for long, such as a build. */
  public void queueBlocking(Runnable code) {
    queue(() -> CallbackPool.runWithSpare(code));
  }

  /** Runs one of the context's own listeners, after all that was queued in order before. */
  public void queueInOrder(Runnable code) {
    queueInOrder(new Task(false, code, null, creatorsLoader));
  }

  /** Registers a destructor callback; {@code register} gets the token. */
  public void onDestroy(boolean inline, Runnable callback, LongConsumer register) {
    Task task = task(inline, Objects.requireNonNull(callback, "callback"));
    // Inline for both, so that Context.close() knows of a callback that its releases set off.
    long token =
        Native.DISPATCHER.inlineOnce(
            (a, b, c) -> {
              if (inline) {
                task.eventEnded();
              } else {
                queueInOrder(task);
              }
              return 0;
            });
    try {
      register.accept(token);
    } catch (RuntimeException e) {
      Native.DISPATCHER.cancel(token);
      throw e;
    }
  }

  /** Tells whether all have run, but those that are closing a context and might wait for us. */
  boolean isIdle() {
    long done = finished.get() + closing.get();
    return queued.get() <= done;
  }

  long finished() {
    return finished.get();
  }

  /** Counts the callback that this thread is running, if any, as closing a context or not. */
  static void countAsClosing(int change) {
    if (Thread.currentThread() instanceof CallbackPool.Worker worker
        && worker.serving instanceof Callbacks owner) {
      owner.closing.addAndGet(change);
    }
  }

  private void queueInOrder(Task task) {
    task.isInOrder = true;
    synchronized (this) {
      Task before = lastInOrder;
      lastInOrder = task;
      if (before != null) {
        before.nextInOrder = task;
        return;
      }
    }
    task.eventEnded();
  }

  private static @Nullable ClassLoader currentLoader() {
    return Thread.currentThread().getContextClassLoader();
  }

  /** One call of user code. Nothing allocates on its way that is not tried again. */
  public final class Task extends CallbackQueue.Entry {
    private static final int NEW = 0;
    private static final int TAKEN = 1;

    private final boolean inline;
    private final Runnable code;
    private final @Nullable Future<?> completes;
    private final @Nullable ClassLoader loader;
    private boolean isInOrder;
    private @Nullable Task nextInOrder;
    volatile int state;

    private Task(
        boolean inline,
        Runnable code,
        @Nullable Future<?> completes,
        @Nullable ClassLoader loader) {
      this.inline = inline;
      this.code = code;
      this.completes = completes;
      this.loader = loader;
    }

    /** Runs or queues the code, the first time that it is called. */
    @Override
    void eventEnded() {
      if (inline) {
        int[] depth = INLINE_DEPTH.get();
        if (STATE.compareAndSet(this, NEW, TAKEN)) {
          depth[0]++;
          try {
            runCode();
          } finally {
            depth[0]--;
          }
        }
      } else if (STATE.compareAndSet(this, NEW, TAKEN)) {
        queued.incrementAndGet();
        CallbackQueue.SHARED.add(this);
      }
    }

    @Override
    void run() {
      CallbackPool.Worker worker = (CallbackPool.Worker) Thread.currentThread();
      Object outer = worker.serving;
      worker.serving = Callbacks.this;
      boolean isDone = runCode();
      worker.serving = outer;
      // One callback's interrupt must not break the next one's wait.
      Thread.interrupted();
      if (!isDone) {
        CallbackQueue.SHARED.addLater(this);
        return;
      }
      if (isInOrder) {
        queueNextInOrder();
      }
      finished.incrementAndGet();
    }

    private void queueNextInOrder() {
      synchronized (Callbacks.this) {
        lastInOrder = nextInOrder == null ? null : lastInOrder;
      }
      if (nextInOrder != null) {
        nextInOrder.eventEnded();
      }
    }

    /** Returns false if it is to be tried again. */
    private boolean runCode() {
      Thread thread = Thread.currentThread();
      ClassLoader outer = thread.getContextClassLoader();
      boolean switches = outer != loader;
      try {
        if (switches) {
          thread.setContextClassLoader(loader);
        }
        code.run();
      } catch (Throwable thrown) {
        if (thrown instanceof OutOfMemoryError && completes != null && !completes.isDone()) {
          return false;
        }
        handle(thrown);
      } finally {
        if (switches) {
          thread.setContextClassLoader(outer);
        }
      }
      return true;
    }

    private void handle(Throwable thrown) {
      try {
        try {
          handler.accept(thrown);
        } catch (Throwable fromHandler) {
          log(fromHandler);
        }
      } catch (Throwable ignored) {
        // There is nobody left to tell.
      }
    }
  }
}
