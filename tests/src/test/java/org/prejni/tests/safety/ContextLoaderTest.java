package org.prejni.tests.safety;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.ref.Cleaner;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Supplier;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.prejni.dispatch.Callback;
import org.prejni.dispatch.Dispatcher;
import org.prejni.tests.safety.Caller.On;
import org.prejni.tests.safety.Caller.Way;
import org.prejni.tests.support.Garbage;
import org.prejni.tests.support.Jdk;
import org.prejni.tests.support.Jvm;

/** Each way into Java has the context class loader that it was set up with, and keeps none. */
class ContextLoaderTest {
  @ParameterizedTest
  @MethodSource("org.prejni.tests.support.Jdk#all")
  void followsTheToken(Jdk jdk) {
    Jvm.on(jdk).options("-Xcheck:jni").run(Scenario.class).assertClean();
  }

  static final class Scenario {
    private static final ClassLoader SYSTEM = ClassLoader.getSystemClassLoader();
    private static final Dispatcher DISPATCHER = new Dispatcher(Scenario.class);
    private static final long HANDLE = Caller.open(DISPATCHER);
    private static final BlockingQueue<Optional<ClassLoader>> seen = new LinkedBlockingQueue<>();

    private record Tokens(long method, long inline, long queued) {
      static Tokens make() {
        Callback look =
            (first, second, third) -> {
              look();
              return 0;
            };
        return new Tokens(
            Caller.methodToken(Scenario::look), DISPATCHER.inline(look), DISPATCHER.queued(look));
      }

      void expectInline(On thread, ClassLoader loader) {
        assertEquals(1, thread.call(Way.METHOD, 0, method, 1));
        expect(loader, "a method on " + thread);
        assertEquals(1, thread.dispatch(HANDLE, inline, 1));
        expect(loader, "inline on " + thread);
      }

      void expectQueued(ClassLoader loader) {
        assertEquals(1, On.JAVA_THREAD.dispatch(HANDLE, queued, 1));
        expect(loader, "queued");
      }
    }

    private Scenario() {}

    public static void main(String[] arguments) {
      Threads.failTogether();
      Caller.scopeBody = Scenario::look;
      Tokens plain = Tokens.make();
      plain.expectInline(On.DRIVER_THREAD, SYSTEM);
      plain.expectQueued(SYSTEM);
      expectInScope(On.DRIVER_THREAD, SYSTEM);
      assertTrue(plain.method < 0 && plain.inline > 0, "one kind of token may pass for the other");

      Tokens[] outliving = new Tokens[1];
      assertTrue(Garbage.awaitCleared(useTwoLoaders(plain, outliving)), "a loader is kept alive");
      outliving[0].expectInline(On.DRIVER_THREAD, SYSTEM);
      outliving[0].expectQueued(SYSTEM);
      expectInScope(On.DRIVER_THREAD, SYSTEM);
    }

    private static List<WeakReference<ClassLoader>> useTwoLoaders(Tokens plain, Tokens[] out) {
      ClassLoader first = new ClassLoader("first", SYSTEM) {};
      ClassLoader second = new ClassLoader("second", SYSTEM) {};
      Tokens ofFirst = with(first, Tokens::make);
      Tokens ofSecond = with(second, Tokens::make);
      run(first, Caller::initScopes);
      run(second, Caller::initSecondScopes);

      for (On thread : On.values()) {
        ofFirst.expectInline(thread, first);
        ofSecond.expectInline(thread, second);
        expectInScope(thread, first);
      }
      Caller.enterSecondScope();
      expect(second, "the second binding's scope");
      ofFirst.expectQueued(first);
      ofSecond.expectQueued(second);

      // Each thread has its loader back.
      assertSame(SYSTEM, Thread.currentThread().getContextClassLoader());
      plain.expectInline(On.DRIVER_THREAD, SYSTEM);
      plain.expectQueued(SYSTEM);

      // A thread with a loader of its own keeps it.
      run(second, () -> ofFirst.expectInline(On.JAVA_THREAD, second));
      run(second, () -> plain.expectInline(On.JAVA_THREAD, second));
      run(second, () -> expectInScope(On.JAVA_THREAD, second));
      expectCleanerToKeepItsOwn(ofFirst);
      out[0] = ofFirst;
      return List.of(new WeakReference<>(first), new WeakReference<>(second));
    }

    /** A Cleaner's thread refuses any other loader, and its callbacks must still run. */
    private static void expectCleanerToKeepItsOwn(Tokens tokens) {
      CompletableFuture<Thread> cleaned = new CompletableFuture<>();
      Runnable action =
          () -> {
            try {
              Thread thread = Thread.currentThread();
              tokens.expectInline(On.JAVA_THREAD, thread.getContextClassLoader());
              cleaned.complete(thread);
            } catch (Throwable e) {
              cleaned.completeExceptionally(e);
            }
          };
      Cleaner.create().register(new Object(), action);
      System.gc();
      assertTrue(cleaned.join().getName().startsWith("Cleaner"));
    }

    private static void expectInScope(On thread, ClassLoader loader) {
      thread.call(Way.SCOPE, 0, 0, 1);
      expect(loader, "a scope on " + thread);
    }

    private static void look() {
      seen.add(Optional.ofNullable(Thread.currentThread().getContextClassLoader()));
    }

    private static void expect(ClassLoader loader, String where) {
      try {
        assertSame(loader, seen.take().orElse(null), where);
      } catch (InterruptedException e) {
        throw new IllegalStateException(e);
      }
    }

    private static void run(ClassLoader loader, Runnable body) {
      Thread.currentThread().setContextClassLoader(loader);
      body.run();
      assertSame(loader, Thread.currentThread().getContextClassLoader());
      Thread.currentThread().setContextClassLoader(SYSTEM);
    }

    private static Tokens with(ClassLoader loader, Supplier<Tokens> maker) {
      Tokens[] made = new Tokens[1];
      run(loader, () -> made[0] = maker.get());
      return made[0];
    }
  }
}
