package org.prejni.tests.opencl.stub;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.prejni.opencl.Context;
import org.prejni.opencl.ContextError;
import org.prejni.opencl.OpenClException;
import org.prejni.opencl.Range;
import org.prejni.tests.opencl.stub.Stub.Delivery;
import org.prejni.tests.opencl.stub.Stub.Printf;
import org.prejni.tests.support.Jdk;
import org.prejni.tests.support.Jvm;
import org.prejni.tests.support.Outcome;

/** What a driver says through a context's printf and error callbacks. */
class StubMessagesTest {
  @Test
  void printfReachesItsOwnContextInOrder() {
    Scenario.run(Print.class, "ARM_PRINTF", "SET_PRINTF_CALLBACK");
  }

  @Test
  void printfThatCannotBeHadThrowsAndLeaksNothing() {
    Scenario.run(NoPrint.class);
  }

  @Test
  void errorsBringTheirTextAndPrivateData() {
    Scenario.run(Errors.class);
  }

  @Test
  void readyMadeLoggersWriteWhereTheySay() {
    Outcome outcome = Scenario.withStub(Jvm.on(Jdk.OLDEST)).run(Loggers.class).assertClean();
    assertEquals("to stdout\nstub driver: joined 1\n", outcome.out());
    assertTrue(outcome.err().startsWith("to stderr\n"), outcome::toString);
    assertTrue(outcome.err().endsWith(": to {0} the log\n"), outcome::toString);
  }

  private static void report(Context context, String text, byte... privateData) {
    Stub.reportError(context.handle(), text.getBytes(UTF_8), privateData);
  }

  static final class Print {
    public static void main(String[] arguments) throws InterruptedException {
      for (String mechanism : arguments) {
        System.out.println(mechanism);
        run(Printf.valueOf(mechanism));
      }
    }

    private static void run(Printf mechanism) throws InterruptedException {
      Stub.pose(12, mechanism);
      List<String> lines = IntStream.range(0, 500).mapToObj(i -> i + " größe 😀 %s\n").toList();
      List<String> printed = new CopyOnWriteArrayList<>();
      List<String> errors = new CopyOnWriteArrayList<>();
      List<Throwable> thrown = new CopyOnWriteArrayList<>();
      try (Context first =
              Context.builder().onPrintf(printed::add).onError(e -> errors.add(e.text())).create();
          Context second =
              Context.builder()
                  .onPrintf(
                      text -> {
                        throw new IllegalStateException(text);
                      })
                  .onException(thrown::add)
                  .create()) {
        first.newQueue().launch(first.build(String.join("", lines)).kernel("print"), Range.of(1));
        second.newQueue().launch(second.build("one\ntwo").kernel("print"), Range.of(1));
        report(first, "not printed");
        report(second, "nobody listens");
      }
      assertEquals(lines, printed);
      assertEquals(List.of("not printed"), errors);
      assertEquals(List.of("one\n", "two"), thrown.stream().map(Throwable::getMessage).toList());
      Stub.awaitAllReleased();
    }
  }

  static final class NoPrint {
    public static void main(String[] arguments) {
      Stub.pose(30, Printf.NONE);
      assertRefused("unsupported");
      Stub.pose(30, Printf.SET_PRINTF_CALLBACK);
      Stub.deliver(Delivery.REFUSED);
      assertRefused("CL_OUT_OF_RESOURCES");
    }

    private static void assertRefused(String words) {
      OpenClException refusal =
          assertThrows(OpenClException.class, () -> Context.builder().onPrintf(s -> {}).create());
      assertTrue(refusal.toString().contains(words), refusal::toString);
      assertEquals(0, Stub.liveObjects());
    }
  }

  static final class Errors {
    public static void main(String[] arguments) throws InterruptedException {
      List<ContextError> errors = new CopyOnWriteArrayList<>();
      byte[] data = {0, 1, -1, 0, 42};
      long stale;
      try (Context context = Context.builder().onError(errors::add).create()) {
        stale = context.handle();
        report(context, "Gerät 😀 failed", data);
        report(context, "");
        Stub.reportError(stale, new byte[] {'a', (byte) 0xff}, new byte[1 << 20]);
      }
      Stub.reportError(stale, "after the release".getBytes(UTF_8), data);

      // A driver may also explain why it makes no context.
      assertThrows(
          OpenClException.class,
          () -> Context.builder().onError(errors::add).property(0x7777, 1).create());
      Stub.await("the refusal is reported", () -> errors.size() >= 4);

      assertEquals(
          List.of("Gerät 😀 failed", "", "a\uFFFD", "unknown property"),
          errors.stream().map(ContextError::text).toList());
      assertEquals(ByteBuffer.wrap(data), errors.get(0).privateData());
      assertTrue(errors.get(0).privateData().isReadOnly());
      assertEquals(0, errors.get(1).privateData().remaining());
      assertEquals(ByteBuffer.allocate(1 << 20), errors.get(2).privateData());
      assertEquals(0x7777, errors.get(3).privateData().getLong(0));
      Stub.awaitAllReleased();
    }
  }

  static final class Loggers {
    public static void main(String[] arguments) {
      try (Context context = Context.builder().onError(ContextError.toStdout()).create()) {
        report(context, "to stdout");
      }
      try (Context context = Context.builder().onError(ContextError.toStderr()).create()) {
        report(context, "to stderr");
      }
      try (Context context = Context.builder().onError(ContextError.toSystemLog()).create()) {
        report(context, "to {0} the log");
      }
    }
  }
}
