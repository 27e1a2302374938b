package org.prejni.tests.safety;

import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.stream.Stream;

/** Takes objects that are only weakly reachable, through JNI, during a concurrent marking. */
final class Revival {
  private static final int OBJECTS = 2000;

  /** A chain, which keeps the marking busy. */
  static Object[] ballast = {};

  private Revival() {}

  public static void main(String[] arguments) {
    Threads.failTogether();
    System.loadLibrary("safety_revival");
    for (int i = 0; i < 300_000; i++) {
      ballast = new Object[] {ballast};
    }
    for (int revived = 0; revived < 60; ) {
      Reference<?>[] references = weaklyReachable();
      revived += Math.min(20, revive(references, Threads.startDaemon(System::gc)));
    }
  }

  private static Reference<?>[] weaklyReachable() {
    Object[] objects = Stream.generate(Object::new).limit(OBJECTS).toArray();
    Reference<?>[] references =
        Arrays.stream(objects).map(WeakReference::new).toArray(Reference<?>[]::new);
    watch(objects);
    Arrays.fill(objects, null);
    return references;
  }

  private static native void watch(Object[] objects);

  private static native int revive(Reference<?>[] references, Thread collector);
}
