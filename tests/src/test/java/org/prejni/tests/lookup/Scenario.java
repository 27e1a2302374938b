package org.prejni.tests.lookup;

import static org.prejni.tests.lookup.World.pick;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.prejni.tests.support.Build;

/**
 * Random look-ups in random worlds. It prints all that can be observed: every answer and exception,
 * every initialiser that runs and every question to a loader. Public for the generated classes.
 */
public final class Scenario {
  private static final int STEPS = 4000;
  private static final List<String> OTHER_CLASSES =
      List.of(
          "g/Caller",
          "g/None",
          "g.C1",
          "[Lg/C4;",
          "[[Lg/I1;",
          "[I",
          "java/lang/Long",
          "java/sql/Date",
          "",
          "g/" + "long".repeat(300));

  private static final StringBuilder trace = new StringBuilder();

  private Scenario() {}

  /** Takes a seed, a folder for copies of a library, and whether to break JNI's rules. */
  public static void main(String[] arguments) throws IOException, ReflectiveOperationException {
    Random random = new Random(Long.parseLong(arguments[0]));
    Path folder = Files.createTempDirectory(Path.of(arguments[1]), "libraries");
    boolean breaksRules = Boolean.parseBoolean(arguments[2]);
    List<World> worlds = new ArrayList<>();
    for (int step = 0; step < STEPS; step++) {
      if (worlds.size() < 2) {
        worlds.add(new World("w" + step, random.nextLong(), Scenario::log));
      }
      World world = pick(random, worlds);
      int choice = random.nextInt(1000);
      if (choice < 5) {
        worlds.remove(world);
        world = null;
        System.gc();
      } else if (choice < 8) {
        log("redefined: " + world.redefine(pick(random, World.CLASSES)));
      } else if (choice < 12) {
        Path library = Build.testLibrary("lookup_on_load");
        world.loadLibrary(Files.copy(library, folder.resolve(step + ".so")).toString());
      } else if (choice < 22) {
        // Enough calls for the native method to be compiled.
        for (int i = 0; i < 400; i++) {
          world.ask(Asker.CLASS, null, "g/Caller", null, null);
        }
      } else {
        if (breaksRules && choice < 30) {
          log("as descriptor: " + words(world.ask(Asker.CLASS, null, "Lg/C2;", null, null)));
        }
        Throwable pending = breaksRules && choice < 40 ? new Error("pending") : null;
        lookUp(random, world, choice >= 960, pending);
      }
    }
    System.out.write(trace.toString().getBytes(StandardCharsets.UTF_8));
    System.out.flush();
  }

  /** Every generated class's initialiser. It may look things up, and may then fail. */
  public static void initialise(Class<?> type) throws ReflectiveOperationException {
    World world = (World) type.getClassLoader();
    Random fate = world.fateOf(type);
    log("initialising " + words(type));
    if (fate.nextBoolean()) {
      String name = type.getName().replace('.', '/');
      log("itself: " + words(world.ask(Asker.CLASS, null, name, null, null)));
      log("as array: " + words(world.ask(Asker.CLASS, null, "[L" + name + ";", null, null)));
      for (String member : World.MEMBERS) {
        log("own field: " + words(world.ask(Asker.FIELD, type, member, "I", null)));
        log("own method: " + words(world.ask(Asker.METHOD, type, member, "()V", null)));
      }
      lookUp(fate, world, false, null);
    }
    if (fate.nextInt(8) == 0) {
      throw new IllegalStateException("failing " + words(type));
    }
  }

  static void foundOnLoad(Object answer) {
    log("on load: " + words(answer));
  }

  private static void lookUp(Random random, World world, boolean attached, Throwable pending)
      throws ReflectiveOperationException {
    int function = random.nextInt(Asker.CLASS + 1);
    Class<?> type = null;
    String name;
    String descriptor = null;
    if (function == Asker.CLASS) {
      name = pick(random, random.nextBoolean() ? World.CLASSES : OTHER_CLASSES);
    } else {
      type = world.type(pick(random, World.CLASSES));
      name = pick(random, World.MEMBERS);
      descriptor = pick(random, function < Asker.METHOD ? World.FIELD_TYPES : World.METHOD_TYPES);
      if (function >= Asker.METHOD && random.nextInt(5) == 0) {
        name = pick(random, List.of("<init>", "<clinit>", "notify"));
        // HotSpot crashes if an array is asked for a constructor.
        if (name.equals("notify")) {
          type = pick(random, List.of(type, type.arrayType()));
        }
      }
    }
    for (int repeats = 1 + random.nextInt(2); repeats > 0; repeats--) {
      Object answer =
          attached
              ? Asker.askAttached(function, type, name, descriptor)
              : world.ask(function, type, name, descriptor, pending);
      String asker = attached ? "attached" : world.getName();
      log(String.join(" ", asker, "" + function, words(type), name, descriptor, words(answer)));
    }
  }

  private static String words(Object answer) {
    if (answer instanceof Class<?> type) {
      ClassLoader loader = type.getClassLoader();
      return type.getName() + "@" + (loader == null ? "boot" : loader.getName());
    }
    if (answer instanceof Object[] member) {
      return "member " + words(member[0]) + " " + member[1];
    }
    return String.valueOf(answer);
  }

  private static void log(String line) {
    trace.append(line).append('\n');
  }
}
