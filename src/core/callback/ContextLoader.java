package org.prejni.internal;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;

/**
 * A context class loader that native code knows by a number, and so does not keep alive. See
 * context_loader.h, and boot_class.h before changing it.
 */
final class ContextLoader extends WeakReference<ClassLoader> {
  /** What {@link #install} did: nothing, or which loader it replaced. */
  private static final int UNCHANGED = 0;

  private static final int NO_LOADER = 1;
  private static final int SYSTEM_LOADER = 2;

  private static final ClassLoader SYSTEM = ClassLoader.getSystemClassLoader();

  /** A JNI global reference to this class, which every copy of the library uses. */
  private static long globalReference;

  /** Replaced, never changed, under the class's lock. */
  private static volatile ContextLoader[] known = {};

  private static long lastNumber;

  private final long number;

  private ContextLoader(ClassLoader loader, long number) {
    super(loader);
    this.number = number;
  }

  static long capture() {
    ClassLoader loader = Thread.currentThread().getContextClassLoader();
    return loader == null || loader == SYSTEM ? 0 : numberOf(loader);
  }

  private static synchronized long numberOf(ClassLoader loader) {
    for (ContextLoader each : known) {
      if (each.get() == loader) {
        return each.number;
      }
    }
    List<ContextLoader> alive = new ArrayList<>();
    alive.add(new ContextLoader(loader, ++lastNumber));
    for (ContextLoader each : known) {
      if (each.get() != null) {
        alive.add(each);
      }
    }
    known = alive.toArray(new ContextLoader[0]);
    return lastNumber;
  }

  static int install(long number) {
    ClassLoader own = Thread.currentThread().getContextClassLoader();
    if (own == null || own == SYSTEM) {
      for (ContextLoader each : known) {
        ClassLoader loader = each.number == number ? each.get() : null;
        if (loader != null && set(loader)) {
          return own == null ? NO_LOADER : SYSTEM_LOADER;
        }
      }
    }
    return UNCHANGED;
  }

  static void restore(int replaced) {
    set(replaced == SYSTEM_LOADER ? SYSTEM : null);
  }

  private static boolean set(ClassLoader loader) {
    try {
      Thread.currentThread().setContextClassLoader(loader);
      return true;
    } catch (SecurityException e) {
      // Some of the JDK's threads, such as a Cleaner's, take no loader.
      return false;
    }
  }
}
