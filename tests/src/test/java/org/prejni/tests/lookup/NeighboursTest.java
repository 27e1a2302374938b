package org.prejni.tests.lookup;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;

import com.sun.jdi.Bootstrap;
import com.sun.jdi.VirtualMachine;
import com.sun.jdi.connect.Connector;
import com.sun.jdi.connect.ListeningConnector;
import com.sun.jdi.event.AccessWatchpointEvent;
import com.sun.jdi.event.ClassPrepareEvent;
import com.sun.jdi.event.Event;
import com.sun.jdi.event.EventSet;
import com.sun.jdi.event.VMDisconnectEvent;
import com.sun.jdi.request.ClassPrepareRequest;
import com.sun.jdi.request.EventRequestManager;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.prejni.tests.support.Build;
import org.prejni.tests.support.Jdk;
import org.prejni.tests.support.Jvm;
import org.prejni.tests.support.Outcome;

/** The agent beside a debugger, and beside another agent that replaces JNI functions. */
class NeighboursTest {
  @ParameterizedTest
  @CsvSource({
    "17, true, late, 99",
    "21, false, late, 99",
    "25, false, early, 99",
    "17, true, early, 0",
    "25, true, early, 0"
  })
  void anotherAgentSeesEveryLookUp(int jdk, boolean isFirst, String when, int served) {
    String other = "-agentpath:" + Build.testLibrary("lookup_other_agent") + "=" + when;
    Jvm jvm = Jvm.on(new Jdk(jdk));
    Outcome outcome =
        (isFirst ? jvm.options(other).agent("report") : jvm.agent("report").options(other))
            .run(Watched.class)
            .assertClean()
            .assertPrinted("the other agent saw 100 look-ups and 0 strange IDs")
            .assertPrinted(served == 0 ? "another agent replaced JNI functions first" : "entries");
    assertEquals(served, servedOfWatched(outcome));
  }

  @ParameterizedTest
  @MethodSource("org.prejni.tests.lookup.CacheTest#supported")
  void aDebuggersWatchpointSeesOnlyTheProgram(Jdk jdk) throws Exception {
    ListeningConnector connector =
        Bootstrap.virtualMachineManager().listeningConnectors().stream()
            .filter(each -> each.name().equals("com.sun.jdi.SocketListen"))
            .findFirst()
            .orElseThrow();
    Map<String, Connector.Argument> settings = connector.defaultArguments();
    Map.of("localAddress", "127.0.0.1", "port", "0", "timeout", "" + Outcome.PATIENCE.toMillis())
        .forEach((name, value) -> Objects.requireNonNull(settings.get(name)).setValue(value));
    String port = connector.startListening(settings).replaceAll(".*:", "");
    try {
      ProcessBuilder process =
          Jvm.on(jdk)
              .options("-agentlib:jdwp=transport=dt_socket,address=127.0.0.1:" + port)
              .agent("report")
              .process(Watched.class.getName());
      CompletableFuture<Outcome> outcome = CompletableFuture.supplyAsync(() -> Outcome.of(process));
      assertEquals(100, countReads(connector.accept(settings)));
      assertEquals(99, servedOfWatched(outcome.join().assertClean()));
    } finally {
      connector.stopListening(settings);
    }
  }

  private static long servedOfWatched(Outcome outcome) {
    return new Report(outcome.err()).number(" 100 +(\\d+) .* watched J");
  }

  private static int countReads(VirtualMachine debugged) throws InterruptedException {
    EventRequestManager requests = debugged.eventRequestManager();
    ClassPrepareRequest prepared = requests.createClassPrepareRequest();
    prepared.addClassFilter(Sample.class.getName());
    prepared.enable();
    int reads = 0;
    while (true) {
      EventSet events = debugged.eventQueue().remove();
      for (Event event : events) {
        if (event instanceof VMDisconnectEvent) {
          return reads;
        }
        if (event instanceof ClassPrepareEvent ready) {
          requests
              .createAccessWatchpointRequest(ready.referenceType().fieldByName("watched"))
              .enable();
        }
        reads += event instanceof AccessWatchpointEvent ? 1 : 0;
      }
      if (events.suspendPolicy() != ClassPrepareRequest.SUSPEND_NONE) {
        events.resume();
      }
    }
  }

  static final class Watched {
    public static void main(String[] arguments) {
      Sample sample = new Sample();
      for (int i = 0; i < 100; i++) {
        assertSame(Sample.class, Asker.holderOf(Asker.FIELD, Sample.class, "watched", "J"));
        assertEquals(0, sample.watched);
      }
    }
  }
}
