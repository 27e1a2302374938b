package org.prejni.benchmarks;

import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;

/**
 * Reaches the module benchmarks-lwjgl2. LWJGL 2 and 3 have classes of the same names, so the older
 * one is compiled apart and has a loader of its own.
 */
final class Lwjgl2 extends URLClassLoader {
  private static final String ROUTE = "org.prejni.benchmarks.lwjgl2.Lwjgl2Callbacks";
  private static final Path CLASSES =
      Path.of(System.getProperty("prejni.build"), "java/prejni-benchmarks-lwjgl2/classes");
  private static final Lwjgl2 LOADER = new Lwjgl2();

  private Lwjgl2() {
    super(new URL[] {url(CLASSES), url(Path.of("/usr/share/java/lwjgl.jar"))});
  }

  static CallbackRoute callbacks() {
    try {
      return LOADER.loadClass(ROUTE).asSubclass(CallbackRoute.class).getConstructor().newInstance();
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  protected synchronized Class<?> loadClass(String name, boolean resolve)
      throws ClassNotFoundException {
    if (!name.startsWith("org.lwjgl.")) {
      return super.loadClass(name, resolve);
    }
    Class<?> loaded = findLoadedClass(name);
    return loaded != null ? loaded : findClass(name);
  }

  private static URL url(Path path) {
    try {
      return path.toUri().toURL();
    } catch (MalformedURLException e) {
      throw new IllegalStateException(e);
    }
  }
}
