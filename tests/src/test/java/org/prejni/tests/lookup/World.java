package org.prejni.tests.lookup;

import static java.lang.reflect.Modifier.ABSTRACT;
import static java.lang.reflect.Modifier.FINAL;
import static java.lang.reflect.Modifier.INTERFACE;
import static java.lang.reflect.Modifier.NATIVE;
import static java.lang.reflect.Modifier.PRIVATE;
import static java.lang.reflect.Modifier.PUBLIC;
import static java.lang.reflect.Modifier.STATIC;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;

/** A loader with a random class hierarchy. All worlds use the same few names, differently. */
final class World extends ClassLoader {
  /** Also on the class path, where a thread with no Java frame finds it. */
  static final class Shadowed {}

  static final List<String> CLASSES =
      List.of(
          "g/I0",
          "g/I1",
          "g/Ï2",
          "g/C1",
          "g/C2",
          "g/类3",
          "g/C4",
          "org/prejni/tests/lookup/World$Shadowed");
  static final List<String> MEMBERS = List.of("a", "größe", "\uD835\uDC65\0");
  static final List<String> FIELD_TYPES = List.of("I", "Lg/C1;");
  static final List<String> METHOD_TYPES = List.of("()V", "(J)V");

  private static final int INTERFACES = 3;

  private final long seed;
  private final Consumer<String> log;
  private final Class<?> caller;
  private final Method ask;
  private int edition;

  World(String name, long seed, Consumer<String> log) throws ReflectiveOperationException {
    super(name, World.class.getClassLoader());
    this.seed = seed;
    this.log = log;
    byte[] bytes = callerBytes();
    caller = defineClass(null, bytes, 0, bytes.length);
    Asker.lendAsk(caller, Asker.ASK_DESCRIPTOR);
    ask =
        caller.getMethod(
            "ask", int.class, Class.class, String.class, String.class, Throwable.class);
  }

  static <T> T pick(Random random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  /** As {@link Asker#ask}, from a native method of this loader's. */
  Object ask(int function, Class<?> type, String name, String descriptor, Throwable pending)
      throws ReflectiveOperationException {
    return ask.invoke(null, function, type, name, descriptor, pending);
  }

  void loadLibrary(String path) throws ReflectiveOperationException {
    caller.getMethod("load", String.class).invoke(null, path);
  }

  /** Loaded, but neither linked nor initialised. */
  Class<?> type(String name) throws ClassNotFoundException {
    return Class.forName(name.replace('/', '.'), false, this);
  }

  int redefine(String name) throws ClassNotFoundException {
    edition++;
    return Asker.redefine(type(name), bytes(CLASSES.indexOf(name)))
        + Asker.redefine(caller, callerBytes());
  }

  /** Decides what a class's initialiser does. */
  Random fateOf(Class<?> type) {
    return new Random(seed * type.getName().hashCode());
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    log.accept(getName() + " is asked for " + name);
    int index = CLASSES.indexOf(name.replace('.', '/'));
    if (index < 0 || findLoadedClass(name) != null) {
      return super.loadClass(name, resolve);
    }
    byte[] bytes = bytes(index);
    return defineClass(name, bytes, 0, bytes.length);
  }

  private byte[] callerBytes() {
    return new ClassBytes("g/Caller")
        .method(PUBLIC | STATIC | NATIVE, "ask", Asker.ASK_DESCRIPTOR, 0)
        .libraryLoader()
        .toArray();
  }

  private byte[] bytes(int index) {
    Random random = new Random(new Random(seed + index).nextLong());
    boolean isInterface = index < INTERFACES;
    List<String> interfaces = new ArrayList<>(CLASSES.subList(0, Math.min(index, INTERFACES)));
    interfaces.removeIf(each -> random.nextBoolean());
    String parent =
        index <= INTERFACES ? "java/lang/Object" : pick(random, CLASSES.subList(INTERFACES, index));
    int access = PUBLIC | ABSTRACT | (isInterface ? INTERFACE : 0);
    ClassBytes file = new ClassBytes(access, CLASSES.get(index), parent, interfaces);
    List<Integer> fieldKinds =
        isInterface ? List.of(PUBLIC | STATIC | FINAL) : List.of(PUBLIC, PRIVATE, STATIC);
    List<Integer> methodKinds =
        List.of(PUBLIC, PUBLIC, PUBLIC | ABSTRACT, PUBLIC | STATIC, PRIVATE);
    for (String name : MEMBERS) {
      for (int i = 0; i < 2; i++) {
        if (random.nextBoolean()) {
          file.field(pick(random, fieldKinds), name, FIELD_TYPES.get(i));
        }
        if (random.nextBoolean()) {
          file.method(pick(random, methodKinds), name, METHOD_TYPES.get(i), edition);
        }
      }
    }
    if (!isInterface) {
      file.method(PUBLIC, "<init>", pick(random, METHOD_TYPES), edition);
    }
    return file.initialiser(Scenario.class, "initialise").toArray();
  }
}
