package org.prejni.dispatch;

import org.jspecify.annotations.Nullable;

/**
 * The current thread's context class loader. A thread that denies access, as a {@code Cleaner}'s or
 * one under a security manager may, keeps the loader that it has.
 */
final class ContextLoaders {
  private static final @Nullable ClassLoader SYSTEM = systemLoader();

  private ContextLoaders() {}

  /** The loader for a new token: null if the thread has none, or the system's. */
  static @Nullable ClassLoader capture() {
    try {
      ClassLoader loader = Thread.currentThread().getContextClassLoader();
      return loader == SYSTEM ? null : loader;
    } catch (SecurityException e) {
      return null;
    }
  }

  /**
   * Gives the thread this loader, if it has none or the system's. Returns what to pass to {@link
   * #restore}, or {@code loader} itself if nothing changed.
   */
  static @Nullable ClassLoader install(ClassLoader loader) {
    try {
      Thread thread = Thread.currentThread();
      ClassLoader own = thread.getContextClassLoader();
      if (own == null || own == SYSTEM) {
        thread.setContextClassLoader(loader);
        return own;
      }
      return loader;
    } catch (SecurityException e) {
      return loader;
    }
  }

  static void restore(@Nullable ClassLoader replaced) {
    Thread.currentThread().setContextClassLoader(replaced);
  }

  private static @Nullable ClassLoader systemLoader() {
    try {
      return ClassLoader.getSystemClassLoader();
    } catch (SecurityException e) {
      return null;
    }
  }
}
