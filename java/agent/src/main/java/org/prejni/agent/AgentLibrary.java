package org.prejni.agent;

import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Collections;

/**
 * Loads libprejni-agent.so without the JVM's check of native access, which {@code -agentpath} does
 * not have either. An agent's jar is on the class path, so passing the check would take {@code
 * --enable-native-access=ALL-UNNAMED}. That gives access to the application too, and JDK 8 and 11
 * refuse the flag.
 */
final class AgentLibrary extends NativeLibrary {
  private static final int FIRST_JDK_WITH_CHECK = 24;

  private final Instrumentation instrumentation;

  AgentLibrary(Instrumentation instrumentation) {
    super("agent");
    this.instrumentation = instrumentation;
  }

  @Override
  void loadFile(String path) {
    String jdk = System.getProperty("java.specification.version");
    if (jdk.equals("1.8") || Integer.parseInt(jdk) < FIRST_JDK_WITH_CHECK) {
      super.loadFile(path);
      return;
    }
    Method load;
    try {
      load = uncheckedLoad();
    } catch (ReflectiveOperationException | IOException e) {
      // A later JDK may lack the method. It will warn, then.
      super.loadFile(path);
      return;
    }
    try {
      load.invoke(Runtime.getRuntime(), Agent.class, path);
    } catch (InvocationTargetException | IllegalAccessException e) {
      if (e.getCause() instanceof LinkageError) {
        throw (LinkageError) e.getCause();
      }
      throw new IllegalStateException(e);
    }
  }

  /**
   * Opens java.lang to a class loader that holds nothing else, so the application gains no access.
   */
  private Method uncheckedLoad() throws ReflectiveOperationException, IOException {
    URL jar = Agent.class.getProtectionDomain().getCodeSource().getLocation();
    try (URLClassLoader loader = new URLClassLoader(new URL[] {jar}, null)) {
      Class<?> opener = loader.loadClass(Opener.class.getName());
      instrumentation.redefineModule(
          Runtime.class.getModule(),
          Collections.emptySet(),
          Collections.emptyMap(),
          Collections.singletonMap("java.lang", Collections.singleton(opener.getModule())),
          Collections.emptySet(),
          Collections.emptyMap());
      return (Method) opener.getMethod("open").invoke(null);
    }
  }

  /** Works only as the copy in that class loader. */
  public static final class Opener {
    private Opener() {}

    /** Returns what {@code System.load} calls after its check. */
    public static Method open() throws NoSuchMethodException {
      Method load = Runtime.class.getDeclaredMethod("load0", Class.class, String.class);
      load.setAccessible(true);
      return load;
    }
  }
}
