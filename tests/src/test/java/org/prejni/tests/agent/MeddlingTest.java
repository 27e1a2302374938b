package org.prejni.tests.agent;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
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

  @ParameterizedTest
  @CsvSource({
    "17, -XX:+UseCompressedOops",
    "21, -XX:-UseCompressedOops",
    "25, -XX:+UseCompactObjectHeaders"
  })
  void theGateShutsIfTheKernelTakesItsBarrierAway(int jdk, String layout) {
    Jvm.on(new Jdk(jdk)).options(layout).agent("scan=off").run(Confine.class).assertClean();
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
    public static void main(String[] arguments) {
      // Binding a field starts the gate.
      Probe.askAgent(Child.class, "x", "J", false);
      Error pending = new Error();
      assertSame(pending, assertThrows(Error.class, () -> Probe.refusalWithPending(pending)));
      assertNull(Probe.refusal());

      Object[] boxes = {true, (byte) 2, 'c', (short) 4, 5, 6L, 7f, 8.0, "", null};
      int[] types = new int[boxes.length];
      // The first call opens this thread's gate.
      Probe.unbox(boxes, types);
      Probe.unbox(boxes, types);
      assertArrayEquals(new int[] {1, 2, 3, 4, 5, 6, 7, 8, 9, 0}, types);

      assertEquals(0, Meddler.forbidMembarrier());
      System.gc();
      assertNotNull(Probe.refusal());
      assertFalse(Probe.unbox(boxes, types));
    }
  }
}
