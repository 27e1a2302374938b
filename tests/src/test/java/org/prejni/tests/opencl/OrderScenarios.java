package org.prejni.tests.opencl;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.prejni.opencl.CommandQueue;
import org.prejni.opencl.DeviceBuffer;
import org.prejni.opencl.Event;
import org.prejni.opencl.Kernel;
import org.prejni.opencl.Mapping;
import org.prejni.opencl.OpenClException;
import org.prejni.opencl.QueueOption;
import org.prejni.opencl.Range;
import org.prejni.opencl.UserEvent;

/** The order that OpenCL promises, where the binding does not pass a command on as it is. */
final class OrderScenarios extends Scenarios {
  private static void awaitEnd(Event event) throws InterruptedException {
    eventually(event.future()::isDone);
    assertEquals(Event.Status.COMPLETE, event.status());
  }

  /** {@code -Dprejni.programs=N} runs more, and {@code -Dprejni.seed=N} starts elsewhere. */
  public void randomProgramsMatchASequentialModel() {
    Kernel mixIn = context.build(RandomProgram.SOURCE).kernel("mix_in");
    int programs = Integer.getInteger("prejni.programs", isPocl ? 200 : 100);
    int first = Integer.getInteger("prejni.seed", 0);
    AtomicInteger next = new AtomicInteger(first);
    List<Integer> wrong = new CopyOnWriteArrayList<>();
    // The programs share only the context, whose work any of their threads may come to do.
    together(
        3,
        thread -> {
          for (int seed; (seed = next.getAndIncrement()) < first + programs; ) {
            // Large copies take other paths, and take long enough to be caught midway.
            int cellInts = isOclgrind || seed % 2 == 0 ? 4 : seed % 50 == 1 ? 1 << 16 : 1 << 11;
            try {
              new RandomProgram(context, mixIn, seed, cellInts).run();
            } catch (AssertionError | Exception e) {
              if (wrong.isEmpty()) {
                handled.add(e);
              }
              wrong.add(seed);
            }
          }
        });
    assertEquals(0, wrong.size(), "wrong programs of " + programs + ", with the seeds " + wrong);
  }

  /** To a driver, an empty wait list means every earlier command. */
  public void aWaitListOfEndedEventsIsNotAnEmptyOne() throws InterruptedException {
    assumeFalse(isOclgrind);
    CommandQueue any = context.newQueue(QueueOption.OUT_OF_ORDER);
    DeviceBuffer buffer = context.newBuffer(4);
    Event ended = any.fill(buffer, 1);
    ended.await();
    Event stalled = any.after(context.newUserEvent()).fill(buffer, 2);
    // PoCL's markers wait for every earlier command, whatever their list; its barriers don't.
    awaitEnd(any.barrier(ended));
    assertNotEquals(Event.Status.COMPLETE, stalled.status());
  }

  public void anEmptyTransferKeepsItsPlace() throws InterruptedException {
    assumeFalse(isOclgrind);
    CommandQueue any = context.newQueue(QueueOption.OUT_OF_ORDER);
    DeviceBuffer buffer = context.newBuffer(4);
    awaitEnd(any.readAsync(buffer, new int[0]));
    awaitEnd(any.copy(buffer, 0, buffer, 4, 0));
    awaitEnd(any.fill(buffer, 0, 0, 1));
    UserEvent gate = context.newUserEvent();
    any.barrier(gate);
    Event behind = any.readAsync(buffer, new int[0]);
    assertNotEquals(Event.Status.COMPLETE, behind.status());
    gate.complete();
    awaitEnd(behind);
  }

  public void aLaunchOverNothingKeepsItsPlace() throws InterruptedException {
    int[] array = {1};
    UserEvent gate = context.newUserEvent();
    queue.marker(gate);
    Event launch = queue.launch(kernel("put"), Range.of(0), array, 0, 7);
    assertNotEquals(Event.Status.COMPLETE, launch.status());
    gate.complete();
    awaitEnd(launch);
    assertEquals(1, array[0]);
  }

  public void aFailurePassesOverCommandsThatCannotTakeIt() {
    DeviceBuffer buffer = context.newBuffer(new int[] {1});
    UserEvent failed = context.newUserEvent();
    failed.fail(-5);
    List<Consumer<Mapping>> between = List.of(mapping -> queue.marker(failed), Mapping::close);
    for (Consumer<Mapping> enqueue : between) {
      UserEvent gate = context.newUserEvent();
      enqueue.accept(queue.after(gate).mapAsync(context.newBuffer(4), Mapping.Access.READ));
      Event behind = queue.fill(buffer, 2);
      gate.fail(-5);
      assertThrows(OpenClException.class, behind::await);
    }
  }

  public void aLargeTransferBehindAFailureFailsAndHoldsNothingUp() {
    int[] host = new int[1 << 20];
    DeviceBuffer buffer = context.newBuffer(host);
    UserEvent gate = context.newUserEvent();
    CompletableFuture.delayedExecutor(20, TimeUnit.MILLISECONDS).execute(() -> gate.fail(-5));
    refused(OpenClException.class, () -> queue.after(gate).write(buffer, host));
    queue.finish();
  }

  /** In order, another thread's command runs before a transfer or after it. */
  public void aLargeTransferIsOneCommand() {
    assumeFalse(isOclgrind);
    int[] seen = new int[1 << 20];
    DeviceBuffer buffer = context.newBuffer(seen);
    AtomicBoolean ended = new AtomicBoolean();
    together(
        2,
        thread -> {
          try {
            for (int round = 1; round <= 40 && thread == 0; round++) {
              queue.read(buffer, seen);
              assertEquals(0, Arrays.stream(seen).filter(value -> value != seen[0]).count());
            }
            for (int value = 1; !ended.get() && thread == 1; value++) {
              queue.fill(buffer, value).await();
            }
          } finally {
            ended.set(true);
          }
        });
  }
}
