package org.prejni.agent;

import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * The entry points of {@code prejni-agent.jar}, which only the JVM calls. They load the native
 * agent and hand it the options.
 */
public final class Agent {
  // What start() returns; agent/agent.c has the same numbers.
  private static final int STARTED = 0;
  private static final int PRINTED_HELP = 1;
  private static final int REFUSED = 2;
  private static final int UNAVAILABLE = -1;

  /** JNI_OnLoad reads it: if it is set, the agent waits for {@link #start} and its options. */
  private static volatile boolean isLoading;

  private static boolean isLoaded;

  private Agent() {}

  /**
   * For {@code -javaagent}. A bad option ends the JVM; a system that the agent lacks does not.
   *
   * @param options as for {@code -agentpath}
   */
  public static void premain(@Nullable String options) {
    int result = loadAndStart(options, true);
    if (result == PRINTED_HELP || result == REFUSED) {
      // An exception would make the JVM abort, with a core dump.
      Runtime.getRuntime().halt(result == REFUSED ? 1 : 0);
    }
  }

  /**
   * For attaching to a JVM that runs, and goes on running whatever happens.
   *
   * @param options as for {@code -agentpath}
   */
  public static void agentmain(@Nullable String options) {
    int result = loadAndStart(options, false);
    if (result != STARTED && result != PRINTED_HELP) {
      // Nothing else tells the process that attached.
      throw new IllegalStateException("prejni's agent was not loaded; its line above says why");
    }
  }

  private static synchronized int loadAndStart(@Nullable String options, boolean isAtLaunch) {
    String text = (options == null ? "" : options) + '\0';
    if (isGarbled(text)) {
      System.err.println(
          "prejni: the JVM garbles a Java agent's options if they have a character above U+FFFF,"
              + " such as an emoji; use another path, or -agentpath");
      return REFUSED;
    }
    try {
      if (!isLoaded) {
        isLoading = true;
        new NativeLibrary("agent").load();
        isLoaded = true;
      }
    } catch (LinkageError | RuntimeException e) {
      return unavailable(e instanceof UnsatisfiedLinkError ? e.getMessage() : e.toString());
    } finally {
      isLoading = false;
    }
    try {
      return start(text.getBytes(StandardCharsets.UTF_8), isAtLaunch);
    } catch (UnsatisfiedLinkError e) {
      return unavailable("an older libprejni-agent.so is loaded, and takes no options from it");
    }
  }

  /** The JVM makes a character of each of the four bytes, and cuts the text short to make up. */
  private static boolean isGarbled(String text) {
    for (int at = text.indexOf(0xf0); at >= 0; at = text.indexOf(0xf0, at + 1)) {
      if (text.charAt(at + 1) >= 0x90 && text.charAt(at + 1) <= 0xbf) {
        return true;
      }
    }
    return false;
  }

  private static int unavailable(@Nullable String cause) {
    System.err.println("prejni: going on without the agent's jar: " + cause);
    return UNAVAILABLE;
  }

  /** Registered by JNI_OnLoad. The options end with a zero byte. */
  private static native int start(byte[] options, boolean isAtLaunch);
}
