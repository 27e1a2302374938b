package org.prejni.tests.support;

import java.nio.file.Path;

/** Where the build put things. Also valid inside a JVM that {@link Jvm} started. */
public final class Build {
  private Build() {}

  /** CMake's build folder. */
  public static Path folder() {
    return Path.of(System.getProperty("prejni.build")).toAbsolutePath().normalize();
  }

  /** The checkout. */
  public static Path source() {
    return Path.of(System.getProperty("prejni.source")).toAbsolutePath().normalize();
  }

  /** Where {@code scripts/test} installs JDKs and drivers that the system lacks. */
  public static Path toolCache() {
    String cache = System.getenv("XDG_CACHE_HOME");
    return cache == null || cache.isEmpty()
        ? Path.of(System.getenv("HOME"), ".cache", "prejni")
        : Path.of(cache, "prejni");
  }

  public static Path agent() {
    return folder().resolve("lib/libprejni-agent.so");
  }

  /** A library that {@code tests/CMakeLists.txt} builds. */
  public static Path testLibrary(String name) {
    return folder().resolve("tests/lib").resolve(System.mapLibraryName(name));
  }
}
