package org.prejni.tests.agent;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.lang.ref.WeakReference;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.prejni.tests.agent.Probe.Answer;
import org.prejni.tests.agent.Samples.Child;
import org.prejni.tests.agent.Samples.Named;
import org.prejni.tests.agent.Samples.Parent;
import org.prejni.tests.support.Build;
import org.prejni.tests.support.Jdk;
import org.prejni.tests.support.Jvm;
import org.prejni.tests.support.Outcome;

/** The agent's answers are JNI's, whether it resolved them ahead or on demand. */
class ResolvedMembersTest {
  private static final String UNSAFE = "--add-opens=java.base/jdk.internal.misc=ALL-UNNAMED";
  private static final String EVERYTHING =
      "'allDeclaredFields': true, 'allDeclaredMethods': true, 'allDeclaredConstructors': true";

  private static String manifest(Path folder, Stream<String> classes) throws IOException {
    String json =
        classes
            .map(name -> "{'name': '" + name + "', " + EVERYTHING + "}")
            .collect(Collectors.joining(",", "[", "]"));
    return "manifest=" + Samples.manifest(folder.resolve("m.json"), json);
  }

  private static String samples(Path folder) throws IOException {
    return manifest(folder, Stream.of("@Named", "@Parent", "@Child", "@Twins", "@Untouched"));
  }

  @ParameterizedTest
  @MethodSource("org.prejni.tests.support.Jdk#all")
  void answersAsJniDoes(Jdk jdk, @TempDir Path folder) throws IOException {
    String manifest = samples(folder);
    Outcome ahead =
        Jvm.on(jdk).options(UNSAFE).agent(manifest, "report").run(Compare.class, "direct");
    ahead.assertClean();
    assertFalse(ahead.output().contains("Untouched was initialised"), ahead::toString);
    assertTrue(ahead.err().matches("(?s).*Untouched\n[^\n]* ahead .*"), ahead::toString);

    Jvm.on(jdk).options(UNSAFE).agent().run(Compare.class, "direct").assertClean();
    Jvm.on(jdk).options("-Xcheck:jni").agent(manifest).run(Compare.class, "jni").assertClean();
  }

  @Test
  void directOffHandsOutNoDirectHandle(@TempDir Path folder) throws IOException {
    Jvm.on(Jdk.OLDEST).agent(samples(folder), "direct=off").run(Compare.class, "jni").assertClean();
    Jvm.on(Jdk.OLDEST).agent().agent("direct=off").run(Compare.class, "jni").assertClean();
  }

  @Test
  void aSecondCopysOptionsReachTheFirst(@TempDir Path folder) throws IOException {
    Path copy = Files.copy(Build.agent(), folder.resolve("copy.so"));
    Jvm jvm = Jvm.on(Jdk.OLDEST).agent().options("-agentpath:" + copy + "=direct=off");
    jvm.run(Compare.class, "jni").assertClean();
  }

  @Test
  void tellsApartClassesWithOneIdentityHash(@TempDir Path folder) throws IOException {
    Jvm.on(Jdk.OLDEST)
        .options(UNSAFE, "-XX:+UnlockExperimentalVMOptions", "-XX:hashCode=2")
        .agent(samples(folder))
        .run(Compare.class, "direct")
        .assertClean();
  }

  /** Many of them are prepared before the agent can look, and the self-test uses some. */
  @ParameterizedTest
  @MethodSource("org.prejni.tests.support.Jdk#all")
  void resolvesTheJdksOwnClasses(Jdk jdk, @TempDir Path folder) throws IOException {
    Stream<String> classes =
        Files.readAllLines(jdk.home().resolve("lib/classlist")).stream()
            .filter(line -> line.matches("\\w\\S+( id: \\d+)?"))
            .map(line -> line.replaceAll(" .*", ""));
    String manifest = manifest(folder, classes);
    Jvm.on(jdk).options("-Xcheck:jni").agent(manifest).run(Compare.class, "jni").assertClean();
    Outcome outcome =
        Jvm.on(jdk).options(UNSAFE).agent(manifest, "report").run(Compare.class, "direct");
    outcome.assertClean();
    assertTrue(outcome.err().matches("(?s).* ahead +direct +int hash\n.*"));
    assertFalse(outcome.err().contains("no offset"), outcome::err);
  }

  @ParameterizedTest
  @MethodSource("org.prejni.tests.support.Jdk#all")
  void dropsUnloadedClasses(Jdk jdk, @TempDir Path folder) throws IOException {
    Jvm.on(jdk)
        .agent(manifest(folder, Stream.of("@Twins")), "report", "scan=off")
        .run(Reload.class)
        .assertClean()
        .assertPrinted("0 loaded, 1000 unloaded")
        .assertPrinted("0 resolved ahead, 0 on demand");
  }

  static final class Compare {
    private static boolean direct;

    public static void main(String[] arguments) throws ReflectiveOperationException {
      direct = arguments[0].equals("direct");
      assertEquals(direct, Probe.refusal() == null, Probe.refusal());
      // Links the class without initialising it.
      assertEquals(1, Samples.Untouched.class.getDeclaredFields().length);

      Class<?> twins = Samples.define(Map.of("twinB", "twinA"));
      for (Class<?> type : List.of(Named.class, Parent.class, Child.class, twins, int[].class)) {
        // The second round finds what the first has stored.
        askEverything(type);
        askEverything(type);
      }

      checkField(Child.class, "x", "J", Child.class);
      checkField(Child.class, "x", "I", Parent.class);
      checkField(Child.class, "hidden", "I", Child.class);
      checkField(Parent.class, "hidden", "I", Parent.class);
      checkField(Child.class, "created", "J", Parent.class);
      checkField(Child.class, "SHARED", "I", Named.class);
      checkField(Child.class, "größe", "B", Child.class);
      checkField(twins, "twinA", "I", twins);
      checkField(twins, "twinA", "J", twins);
      assertFalse(Probe.askAgent(Child.class, "flag", "J", false).direct());
      assertFalse(Probe.askAgent(Child.class, "values", "[I", false).direct());

      // One name, two loaders, two layouts.
      Class<?> one = Samples.define(Map.of());
      Class<?> other = Samples.define(Map.of("twinB", "other", "\0\1J", "\0\1B"));
      checkField(one, "twinA", "I", one);
      checkField(other, "twinA", "I", other);
      assertNotEquals(
          Probe.askAgent(one, "twinA", "I", true).id(),
          Probe.askAgent(other, "twinA", "I", true).id());
      assertThrows(NoSuchFieldError.class, () -> Probe.askAgent(other, "twinB", "J", true));
    }

    private static void askEverything(Class<?> type) {
      for (String name : List.of("x", "hidden", "mixed", "created", "SHARED", "flag", "twinA")) {
        for (String descriptor : List.of("I", "J", "[I", "", "nonsense")) {
          compare(type, name, descriptor);
        }
      }
      for (String name :
          List.of("run", "secret", "make", "label", "helper", "toString", "<init>", "<clinit>")) {
        for (String descriptor :
            List.of("()V", "(I)V", "()Ljava/lang/String;", "(I[Ljava/lang/String;)V", "(")) {
          compare(type, name, descriptor);
        }
      }
    }

    private static void compare(Class<?> type, String name, String descriptor) {
      for (boolean isStatic : new boolean[] {false, true}) {
        assertEquals(
            describe(() -> Probe.askJni(type, name, descriptor, isStatic)),
            describe(() -> Probe.askAgent(type, name, descriptor, isStatic)),
            () -> type + " " + name + " " + descriptor + " " + isStatic);
      }
    }

    private static String describe(Supplier<Answer> question) {
      try {
        Answer answer = question.get();
        return answer.id() + " " + ((answer.handle() & ~Probe.DIRECT) >>> 32);
      } catch (LinkageError e) {
        return e.toString();
      }
    }

    private static void checkField(Class<?> asked, String name, String descriptor, Class<?> holder)
        throws ReflectiveOperationException {
      Field field =
          Stream.of(holder.getDeclaredFields())
              .filter(f -> f.getName().equals(name))
              .filter(f -> f.getType().descriptorString().equals(descriptor))
              .findFirst()
              .orElseThrow();
      boolean isStatic = Modifier.isStatic(field.getModifiers());
      Answer answer = Probe.askAgent(asked, name, descriptor, isStatic);
      assertEquals(Probe.askJni(asked, name, descriptor, isStatic).id(), answer.id());
      assertEquals(direct, answer.direct(), field::toString);
      assertEquals(direct && isStatic ? Optional.of(holder) : Optional.empty(), answer.holder());
      if (direct) {
        Class<?> unsafe = Class.forName("jdk.internal.misc.Unsafe");
        Object offset =
            unsafe
                .getMethod(isStatic ? "staticFieldOffset" : "objectFieldOffset", Field.class)
                .invoke(unsafe.getMethod("getUnsafe").invoke(null), field);
        assertEquals(offset, answer.offset(), field::toString);
      }
    }
  }

  static final class Reload {
    public static void main(String[] arguments) throws InterruptedException {
      List<WeakReference<Class<?>>> classes =
          new ArrayList<>(IntStream.range(0, 1000).parallel().mapToObj(Reload::once).toList());
      while (!classes.isEmpty()) {
        System.gc();
        classes.removeIf(reference -> reference.get() == null);
        Thread.sleep(10);
      }
    }

    private static WeakReference<Class<?>> once(int round) {
      Class<?> type = Samples.define(Map.of());
      assertEquals(
          Probe.askJni(type, "twinA", "I", true).id(),
          Probe.askAgent(type, "twinA", "I", true).id());
      assertEquals(
          Probe.askJni(type, "<init>", "()V", false).id(),
          Probe.askAgent(type, "<init>", "()V", false).id());
      if (round % 100 == 0) {
        System.gc();
      }
      return new WeakReference<>(type);
    }
  }
}
