package org.prejni.tests.agent;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.prejni.tests.agent.Samples.Child;
import org.prejni.tests.agent.Samples.Parent;
import org.prejni.tests.support.Jdk;
import org.prejni.tests.support.Jvm;

/** The agent in a JVM that another tool suspends, changes or confines. */
class MeddlingTest {
  @Test
  void aSuspendedThreadHoldsUpNoOther() {
    // Asking for a compilation loads classes, and the thread could be suspended in the loader.
    Jvm.on(Jdk.NEWEST).options("-Xint").agent("scan=off").run(Suspend.class).assertClean();
  }

  @Test
  void aMethodThatWasRedefinedAwayIsNotFound(@TempDir Path folder) throws IOException {
    String json = "[{'name': '@Twins', 'allDeclaredMethods': true}]";
    Jvm.on(Jdk.OLDEST)
        .options("-XX:+AllowRedefinitionToAddDeleteMethods")
        .agent("manifest=" + Samples.manifest(folder.resolve("m.json"), json))
        .run(Redefine.class)
        .assertClean();
  }

  @Test
  void theFenceComesBackIfTheKernelTakesItsBarrierAway() {
    Jvm.on(Jdk.NEWEST).agent("scan=off").run(Confine.class).assertClean();
  }

  static final class Suspend {
    static volatile long rounds;

    @SuppressWarnings("NonAtomicVolatileUpdate") // One thread writes it.
    static void askForGood() {
      while (true) {
        ask();
        rounds++;
      }
    }

    static void ask() {
      Probe.askAgent(Child.class, "created", "J", true);
      Probe.askAgent(Parent.class, "run", "()V", false);
    }

    public static void main(String[] arguments) throws InterruptedException {
      ask();
      Thread other = new Thread(Suspend::askForGood);
      other.setDaemon(true);
      other.start();
      for (int i = 0; i < 150; i++) {
        for (long before = rounds; rounds == before; ) {
          Thread.sleep(1);
        }
        assertEquals(0, Meddler.setSuspended(other, true));
        // Lets it reach the place where it stops.
        Thread.sleep(1);
        ask();
        assertEquals(0, Meddler.setSuspended(other, false));
      }
    }
  }

  static final class Redefine {
    public static void main(String[] arguments) {
      Class<?> type = Samples.define(Map.of());
      Probe.askAgent(type, "early", "()V", true);
      assertEquals(0, Meddler.redefine(type, Samples.twins(Map.of("early", "later"))));
      assertThrows(NoSuchMethodError.class, () -> Probe.askJni(type, "early", "()V", true));
      assertThrows(NoSuchMethodError.class, () -> Probe.askAgent(type, "early", "()V", true));
      assertEquals(
          Probe.askJni(type, "later", "()V", true).id(),
          Probe.askAgent(type, "later", "()V", true).id());
    }
  }

  static final class Confine {
    public static void main(String[] arguments) throws InterruptedException {
      Error pending = new Error();
      assertSame(pending, assertThrows(Error.class, () -> Probe.refusalWithPending(pending)));
      while (!Probe.isUnfenced()) {
        Thread.sleep(1);
      }
      System.gc();
      assertTrue(Probe.isUnfenced());

      assertEquals(0, Meddler.forbidMembarrier());
      System.gc();
      assertFalse(Probe.isUnfenced());
      assertTrue(Probe.blocksReads());
      assertNull(Probe.refusal());
    }
  }
}
