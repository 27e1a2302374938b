package org.prejni.tests.opencl;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.prejni.tests.opencl.OrderModel.CELLS;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.prejni.opencl.BufferRegion;
import org.prejni.opencl.CommandQueue;
import org.prejni.opencl.Commands;
import org.prejni.opencl.Context;
import org.prejni.opencl.DeviceBuffer;
import org.prejni.opencl.Dispatch;
import org.prejni.opencl.Event;
import org.prejni.opencl.Image;
import org.prejni.opencl.ImageFormat;
import org.prejni.opencl.ImageShape;
import org.prejni.opencl.Kernel;
import org.prejni.opencl.LinearMemory;
import org.prejni.opencl.Mapping;
import org.prejni.opencl.OpenClException;
import org.prejni.opencl.QueueOption;
import org.prejni.opencl.Range;
import org.prejni.opencl.Region;
import org.prejni.opencl.UserEvent;
import org.prejni.tests.opencl.OrderModel.Command;
import org.prejni.tests.opencl.OrderModel.Fate;
import org.prejni.tests.opencl.OrderModel.Kind;
import org.prejni.tests.opencl.OrderModel.Queue;
import org.prejni.tests.opencl.OrderModel.Use;

/**
 * Runs random commands, and notes what the arrays hold whenever {@link OrderModel} says that they
 * are settled. Then it replays the calls one after another on plain numbers, and compares.
 */
final class RandomProgram {
  static final String SOURCE =
      """
      kernel void mix_in(global const uint *from, global uint *to, uint salt) {
        size_t i = get_global_id(0);
        to[i] = to[i] * 31 + from[i] + salt;
      }
      """;

  private static final int STEPS = 30;
  private static final int INTS_IN_A_PIXEL = 4;
  private static final int WIDEST_IMAGE = 2048;
  private static final int QUEUE_PROPERTIES = 0x102A;

  /** An array, a buffer or an image. The ints of one cell are all equal. */
  private static final class Memory {
    final String name;
    final Object real;

    /** Null for device memory. */
    final IntBuffer view;

    final int[] replayed = new int[CELLS];

    Memory(String name, Object real, IntBuffer view) {
      this.name = name;
      this.real = real;
      this.view = view;
    }

    Use use(int start, int count, boolean writes) {
      return new Use(this, view != null, start, count, writes);
    }

    @Override
    public String toString() {
      return name;
    }
  }

  private final Context context;
  private final Kernel mixIn;
  private final Random random;
  private final int cellInts;
  private final long cellBytes;
  private final boolean hasFailures;
  private final OrderModel model = new OrderModel();
  private final List<Queue> queues = new ArrayList<>();
  private final Map<Queue, CommandQueue> realQueues = new HashMap<>();
  private final List<Memory> arrays = new ArrayList<>();
  private final List<Memory> onDevice = new ArrayList<>();
  private final Map<Command, Event> events = new HashMap<>();
  private final Set<Command> failed = new HashSet<>();
  private final List<Runnable> replay = new ArrayList<>();
  private final List<String> log = new ArrayList<>();

  RandomProgram(Context context, Kernel mixIn, long seed, int cellInts) {
    this.context = context;
    this.mixIn = mixIn;
    this.random = new Random(new SplittableRandom(seed).nextLong());
    this.cellInts = cellInts;
    this.cellBytes = (long) cellInts * Integer.BYTES;
    this.hasFailures = random.nextInt(3) == 0;
  }

  /** Throws an AssertionError that lists the program, if it does not behave as the model does. */
  void run() throws Exception {
    try {
      create();
      for (int i = 0; i < STEPS; i++) {
        step();
      }
      queues.forEach(this::finish);
      model.commands.forEach(this::set);
      onDevice.forEach(this::readBack);
      checkFates();
      replay.forEach(Runnable::run);
    } catch (AssertionError | RuntimeException e) {
      throw new AssertionError(e + " in\n  " + String.join("\n  ", log), e);
    } finally {
      model.commands.forEach(this::set);
      for (Memory memory : onDevice) {
        ((AutoCloseable) memory.real).close();
      }
      realQueues.values().forEach(CommandQueue::close);
    }
  }

  private void create() {
    boolean hasOutOfOrder = (context.device().info(QUEUE_PROPERTIES).getLong() & 1) != 0;
    for (int i = random.nextInt(3); i >= 0; i--) {
      Queue queue = new Queue(queues.size(), random.nextInt(3) > 0 || !hasOutOfOrder);
      queues.add(queue);
      realQueues.put(
          queue,
          queue.isInOrder() ? context.newQueue() : context.newQueue(QueueOption.OUT_OF_ORDER));
    }
    log.add(queues + ", cells of " + cellInts + " ints");
    int[] zeros = new int[CELLS * cellInts];
    for (String name : List.of("x", "y")) {
      int[] ints = zeros.clone();
      arrays.add(new Memory(name, ints, IntBuffer.wrap(ints)));
    }
    byte[] bytes = new byte[zeros.length * Integer.BYTES];
    arrays.add(
        new Memory(
            "bytes", bytes, ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder()).asIntBuffer()));
    CommandQueue queue = realQueues.get(queues.get(0));
    onDevice.add(new Memory("a", context.newBuffer(zeros), null));
    onDevice.add(new Memory("b", context.newBuffer(zeros), null));
    if (context.device().supportsSvm()) {
      LinearMemory svm = context.newSvmBuffer(bytes.length);
      queue.write(svm, zeros);
      onDevice.add(new Memory("svm", svm, null));
    }
    if (context.device().supportsImages() && cellInts / INTS_IN_A_PIXEL <= WIDEST_IMAGE) {
      Image image =
          context.newImage(
              new ImageFormat(ImageFormat.Order.RGBA, ImageFormat.Type.SIGNED_INT32),
              ImageShape.of(cellInts / INTS_IN_A_PIXEL, CELLS));
      queue.write(image, image.shape().all(), zeros);
      onDevice.add(new Memory("image", image, null));
    }
    arrays.forEach(this::overwrite);
  }

  private void step() throws InterruptedException {
    switch (random.nextInt(20)) {
      case 0, 1, 2, 3 -> transfer(true);
      case 4, 5, 6 -> transfer(false);
      case 7, 8, 9 -> launch();
      case 10 -> fill();
      case 11, 12 -> mark();
      case 13 -> addUserEvent();
      case 14 -> launchNative();
      case 15 -> overwrite(pick(arrays));
      case 16 -> {
        switch (random.nextInt(4)) {
          case 0 -> finish(pick(queues));
          case 1 -> map();
          case 2 -> share(pick(queues));
          default -> recent().forEach(command -> command.userEvents.forEach(this::set));
        }
      }
      default -> {
        for (Command command : recent()) {
          await(command);
        }
      }
    }
  }

  private void transfer(boolean reading) {
    Memory array = pick(arrays);
    Memory memory = pick(onDevice);
    int count = random.nextBoolean() ? CELLS : 1 + random.nextInt(CELLS);
    Use inArray = array.use(random.nextInt(CELLS - count + 1), count, reading);
    Use inMemory = memory.use(random.nextInt(CELLS - count + 1), count, !reading);
    Use from = reading ? inMemory : inArray;
    Use to = reading ? inArray : inMemory;
    Object host = host(inArray);
    Function<Commands, Event> async;
    Consumer<Commands> blocking;
    if (memory.real instanceof Image image) {
      Region rows = Region.of(0, inMemory.start(), cellInts / INTS_IN_A_PIXEL, count);
      async = q -> reading ? q.readAsync(image, rows, host) : q.writeAsync(image, rows, host);
      blocking = reading ? q -> q.read(image, rows, host) : q -> q.write(image, rows, host);
    } else if (memory.real instanceof DeviceBuffer buffer && random.nextInt(3) == 0) {
      BufferRegion box =
          new BufferRegion(buffer, Region.of(0, inMemory.start(), cellBytes, count), cellBytes);
      async = q -> reading ? q.readAsync(box, host) : q.writeAsync(box, host);
      blocking = reading ? q -> q.read(box, host) : q -> q.write(box, host);
    } else {
      LinearMemory linear = (LinearMemory) memory.real;
      long at = inMemory.start() * cellBytes;
      async = q -> reading ? q.readAsync(linear, at, host) : q.writeAsync(linear, at, host);
      blocking = reading ? q -> q.read(linear, at, host) : q -> q.write(linear, at, host);
    }
    Command command = add(Kind.WORK, "transfer by " + host.getClass().getSimpleName(), from, to);
    ifSucceeds(
        command,
        () -> System.arraycopy(replayed(from), from.start(), replayed(to), to.start(), count));
    if (command.fate == Fate.SUCCEEDS && random.nextInt(4) == 0) {
      block(command, blocking);
    } else {
      enqueue(command, async);
    }
  }

  /** Returns one of the ways to name these cells of an array. */
  private Object host(Use use) {
    Memory array = (Memory) use.memory();
    if (use.count() == CELLS && random.nextBoolean()) {
      return array.real;
    }
    int start = use.start() * cellInts;
    int length = use.count() * cellInts;
    if (array.real instanceof byte[] bytes && random.nextBoolean()) {
      return ByteBuffer.wrap(bytes, start * Integer.BYTES, length * Integer.BYTES);
    }
    IntBuffer part =
        random.nextBoolean()
            ? array.view.slice(start, length)
            : array.view.duplicate().position(start).limit(start + length);
    return !use.writes() && random.nextInt(4) == 0 ? part.asReadOnlyBuffer() : part;
  }

  private void launch() {
    Memory source = random.nextBoolean() ? pick(arrays) : pick(linear());
    Memory target = random.nextBoolean() ? pick(arrays) : pick(linear());
    int salt = random.nextInt(1000);
    Command command =
        add(Kind.WORK, "launch", source.use(0, CELLS, false), target.use(0, CELLS, true));
    ifSucceeds(
        command,
        () ->
            Arrays.setAll(
                target.replayed, i -> target.replayed[i] * 31 + source.replayed[i] + salt));
    Range range = Range.of((long) CELLS * cellInts);
    enqueue(command, q -> q.launch(mixIn, range, source.real, target.real, salt));
  }

  private void fill() {
    Memory memory = pick(linear());
    int value = random.nextInt(1000);
    Command command = add(Kind.WORK, "fill", memory.use(0, CELLS, true));
    ifSucceeds(command, () -> Arrays.fill(memory.replayed, value));
    enqueue(command, q -> q.fill((LinearMemory) memory.real, value));
  }

  private void mark() {
    if (random.nextBoolean()) {
      enqueue(add(Kind.MARKER, "marker"), q -> q.marker());
    } else {
      enqueue(add(Kind.BARRIER, "barrier"), q -> q.barrier());
    }
  }

  private void launchNative() {
    if (!context.device().supportsNativeKernels()) {
      return;
    }
    boolean throwing = hasFailures && random.nextBoolean();
    enqueue(
        add(
            throwing ? Kind.THROWING_NATIVE_KERNEL : Kind.WORK,
            "native kernel, throws " + throwing),
        q ->
            q.launchNative(
                buffers -> {
                  if (throwing) {
                    throw new IllegalStateException("as planned");
                  }
                }));
  }

  private void map() {
    Memory memory = pick(linear());
    Command command = add(Kind.WORK, "map", memory.use(0, CELLS, true));
    if (command.fate != Fate.SUCCEEDS) {
      enqueue(command, q -> q.readAsync((LinearMemory) memory.real, new int[1]));
      return;
    }
    block(
        command,
        q -> {
          try (Mapping mapping = q.map((LinearMemory) memory.real, Mapping.Access.READ)) {
            for (int cell = 0; cell < CELLS; cell++) {
              expect(memory, mapping.bytes().asIntBuffer(), cell);
            }
          }
        });
  }

  /** From now on the binding has to reckon with other libraries' commands. */
  private void share(Queue queue) {
    log.add("share " + queue.index() + " as " + realQueues.get(queue).handle());
  }

  private void addUserEvent() {
    Command command = model.addUserEvent(hasFailures && random.nextBoolean());
    log.add(command + " user event, " + command.fate);
    events.put(command, context.newUserEvent());
  }

  private void set(Command command) {
    if (events.get(command) instanceof UserEvent event && !command.hasEnded) {
      log.add("set " + command);
      model.end(command);
      if (command.fate == Fate.FAILS) {
        event.fail(-1);
      } else {
        event.complete();
      }
    }
  }

  /** The program itself writes to the cells that no command still needs. */
  private void overwrite(Memory array) {
    log.add("overwrite " + array);
    for (int cell = 0; cell < CELLS; cell++) {
      if (model.isFree(array.use(cell, 1, true))) {
        int[] ints = new int[cellInts];
        Arrays.fill(ints, random.nextInt(1000));
        array.view.put(cell * cellInts, ints);
        int index = cell;
        replay.add(() -> array.replayed[index] = ints[0]);
      }
    }
  }

  private Command add(Kind kind, String what, Use... uses) {
    List<Command> waits = new ArrayList<>(random.nextInt(3) == 0 ? recent() : List.of());
    model.commands.stream()
        .filter(command -> command.kind == Kind.USER_EVENT && !command.hasEnded)
        .filter(command -> random.nextInt(3) == 0)
        .forEach(waits::add);
    Command command = model.add(kind, pick(queues), waits, List.of(uses));
    log.add(
        "%s on %d after %s, %s: %s %s"
            .formatted(
                command,
                command.queue.index(),
                command.waits,
                command.fate,
                what,
                Stream.of(uses).map(u -> u.memory() + "+" + u.start() + ":" + u.count()).toList()));
    return command;
  }

  private Commands behindItsWaits(Command command) {
    CommandQueue queue = realQueues.get(command.queue);
    return command.waits.isEmpty()
        ? queue
        : queue.after(command.waits.stream().map(events::get).toArray(Event[]::new));
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A watched failure is not thrown by finish().
  private void enqueue(Command command, Function<Commands, Event> call) {
    Event event = call.apply(behindItsWaits(command));
    events.put(command, event);
    if (command.fate != Fate.SUCCEEDS) {
      event.future();
    }
  }

  private void block(Command command, Consumer<Commands> call) {
    command.userEvents.forEach(this::set);
    log.add("block in " + command);
    call.accept(behindItsWaits(command));
    model.end(command);
    look();
  }

  private void finish(Queue queue) {
    List<Command> commands =
        model.commands.stream().filter(command -> queue.equals(command.queue)).toList();
    commands.forEach(command -> command.userEvents.forEach(this::set));
    log.add("finish " + queue.index());
    realQueues.get(queue).finish();
    commands.forEach(model::end);
    look();
  }

  private void await(Command command) throws InterruptedException {
    command.userEvents.forEach(this::set);
    model.end(command);
    Event event = events.get(command);
    int way = random.nextInt(5);
    log.add("wait for " + command + " in way " + way);
    switch (way) {
      case 0 -> {
        try {
          event.await();
        } catch (OpenClException e) {
          assertTrue(command.fate != Fate.SUCCEEDS, e::toString);
        }
        look();
      }
      case 1 -> event.future().whenComplete((e, thrown) -> look()).exceptionally(e -> null).join();
      case 2 -> {
        Scenarios.eventually(
            () -> Set.of(Event.Status.COMPLETE, Event.Status.FAILED).contains(event.status()));
        look();
      }
      default -> {
        CompletableFuture<Void> called = new CompletableFuture<>();
        event.onComplete(
            way == 3 ? Dispatch.QUEUED : Dispatch.INLINE,
            ended -> {
              look();
              called.complete(null);
            });
        called.join();
      }
    }
  }

  /** Notes the cells that no command is still to fill. */
  private void look() {
    for (Memory array : arrays) {
      for (int cell = 0; cell < CELLS; cell++) {
        if (model.isFree(array.use(cell, 1, false))) {
          expect(array, array.view, cell);
        }
      }
    }
  }

  private void expect(Memory memory, IntBuffer ints, int cell) {
    // The end first: a copy that is under way gets there last.
    int last = ints.get((cell + 1) * cellInts - 1);
    int first = ints.get(cell * cellInts);
    String step = log.get(log.size() - 1);
    replay.add(
        () ->
            assertEquals(
                List.of(memory.replayed[cell], memory.replayed[cell]),
                List.of(first, last),
                () -> "cell " + cell + " of " + memory + " after '" + step + "'"));
  }

  private void readBack(Memory memory) {
    IntBuffer ints = IntBuffer.allocate(CELLS * cellInts);
    CommandQueue queue = realQueues.get(queues.get(0));
    if (memory.real instanceof Image image) {
      queue.read(image, image.shape().all(), ints);
    } else {
      queue.read((LinearMemory) memory.real, ints);
    }
    for (int cell = 0; cell < CELLS; cell++) {
      expect(memory, ints, cell);
    }
  }

  private void checkFates() {
    for (Command command : model.commands) {
      if (events.containsKey(command)) {
        Event.Status status = events.get(command).status();
        boolean fails =
            command.fate == Fate.FAILS
                || command.kind == Kind.THROWING_NATIVE_KERNEL
                || command.waits.stream().anyMatch(failed::contains)
                || (command.fate == Fate.EITHER && status == Event.Status.FAILED);
        assertEquals(fails ? Event.Status.FAILED : Event.Status.COMPLETE, status, "of " + command);
        if (fails) {
          failed.add(command);
        }
      }
    }
  }

  private void ifSucceeds(Command command, Runnable effect) {
    replay.add(
        () -> {
          if (!failed.contains(command)) {
            effect.run();
          }
        });
  }

  /** Returns one of the latest commands that have an event, if there are any. */
  private List<Command> recent() {
    List<Command> all = model.commands.stream().filter(events::containsKey).toList();
    return all.isEmpty()
        ? all
        : List.of(pick(all.subList(Math.max(0, all.size() - 4), all.size())));
  }

  private List<Memory> linear() {
    return onDevice.stream().filter(memory -> memory.real instanceof LinearMemory).toList();
  }

  private static int[] replayed(Use use) {
    return ((Memory) use.memory()).replayed;
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
