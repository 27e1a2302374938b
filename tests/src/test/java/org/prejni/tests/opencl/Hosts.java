package org.prejni.tests.opencl;

import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.module.Configuration;
import java.lang.module.ModuleFinder;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Set;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Phaser;
import java.util.stream.Stream;

/** Programs that load the project of {@code tests/maven} as a plug-in, from a given class path. */
final class Hosts {
  private static final ClassLoader PLATFORM = ClassLoader.getPlatformClassLoader();

  private Hosts() {}

  /** Starts two copies at once, and holds each midway until the other is there too. */
  static final class TwoLoaders {
    enum Kind {
      SEPARATE,
      SHARED_DISPATCH,
      MODULE_LAYERS
    }

    public static void main(String[] arguments) throws Exception {
      List<Path> path = split(arguments[0]);
      Kind kind = Kind.valueOf(arguments[1]);
      List<Path> shared =
          path.stream()
              .filter(jar -> kind == Kind.SHARED_DISPATCH && jar.toString().contains("-dispatch-"))
              .toList();
      ClassLoader parent = new URLClassLoader(urls(shared), PLATFORM);
      Phaser both = new Phaser(2);
      for (FutureTask<Object> copy :
          Stream.of(1, 2)
              .map(
                  step ->
                      start(
                          kind == Kind.MODULE_LAYERS
                              ? layer(path)
                              : new URLClassLoader(urls(path), parent),
                          step,
                          both))
              .toList()) {
        System.out.println(copy.get());
      }
    }

    private static FutureTask<Object> start(ClassLoader loader, int step, Phaser both) {
      FutureTask<Object> task =
          new FutureTask<>(
              () -> {
                try {
                  both.arriveAndAwaitAdvance();
                  return run(loader, step, both::arriveAndAwaitAdvance);
                } finally {
                  both.arriveAndDeregister();
                }
              });
      new Thread(task).start();
      return task;
    }

    private static ClassLoader layer(List<Path> path) {
      ModuleFinder finder = ModuleFinder.of(path.toArray(Path[]::new));
      ModuleLayer boot = ModuleLayer.boot();
      Configuration modules =
          boot.configuration().resolve(finder, ModuleFinder.of(), Set.of("com.example.app"));
      return boot.defineModulesWithOneLoader(modules, PLATFORM).findLoader("com.example.app");
    }
  }

  /** One copy starts the driver after another has taken over the guard of the signal handlers. */
  static final class OverlappingGuards {
    public static void main(String[] arguments) throws Exception {
      ClassLoader first = new URLClassLoader(urls(split(arguments[0])), PLATFORM);
      ClassLoader second = new URLClassLoader(urls(split(arguments[0])), PLATFORM);
      for (ClassLoader copy : List.of(first, second)) {
        Class.forName("org.prejni.opencl.internal.driver.Native", true, copy);
      }
      System.out.println(run(first, 1, () -> {}));
      System.out.println(run(second, 1, () -> {}));
    }
  }

  /** Dies of SIGKILL with a context open, so no hook and no finally block cleans up. */
  static final class Killed {
    public static void main(String[] arguments) throws Exception {
      ProcessBuilder kill =
          new ProcessBuilder("sh", "-c", "kill -9 " + ProcessHandle.current().pid());
      run(
          new URLClassLoader(urls(split(arguments[0])), PLATFORM),
          1,
          () -> {
            try (Stream<String> maps = Files.lines(Path.of("/proc/self/maps"))) {
              maps.filter(line -> line.contains("libprejni-opencl")).forEach(System.out::println);
              kill.start().waitFor();
            } catch (IOException | InterruptedException e) {
              throw new IllegalStateException(e);
            }
          });
    }
  }

  /** Serves an empty library, and prints the mode of the folder that it is being copied to. */
  static final class Damaged {
    public static void main(String[] arguments) throws Exception {
      ClassLoader loader =
          new URLClassLoader(urls(split(arguments[0])), PLATFORM) {
            @Override
            public InputStream getResourceAsStream(String name) {
              return name.endsWith(".so") ? new Spy() : super.getResourceAsStream(name);
            }
          };
      run(loader, 1, () -> {});
    }

    private static final class Spy extends FilterInputStream {
      Spy() {
        super(new ByteArrayInputStream(new byte[0]));
      }

      @Override
      public int read(byte[] bytes, int start, int length) throws IOException {
        for (File folder : new File(System.getProperty("java.io.tmpdir")).listFiles()) {
          System.out.println(
              PosixFilePermissions.toString(Files.getPosixFilePermissions(folder.toPath())));
        }
        return super.read(bytes, start, length);
      }
    }
  }

  private static Object run(ClassLoader loader, int step, Runnable midway) throws Exception {
    return loader
        .loadClass("com.example.app.Main")
        .getMethod("run", int.class, Runnable.class)
        .invoke(null, step, midway);
  }

  private static List<Path> split(String classPath) {
    return Stream.of(classPath.split(File.pathSeparator)).map(Path::of).toList();
  }

  private static URL[] urls(List<Path> path) {
    URL[] urls = new URL[path.size()];
    for (int i = 0; i < urls.length; i++) {
      try {
        urls[i] = path.get(i).toUri().toURL();
      } catch (MalformedURLException e) {
        throw new IllegalArgumentException(e);
      }
    }
    return urls;
  }
}
