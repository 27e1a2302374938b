package org.prejni.opencl.internal.driver;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Every call into one platform: checks its version, turns codes into exceptions, knows its ways.
 */
public final class Driver {
  private static final int QUEUE_PROPERTIES = 0x1093;
  private static final long OUT_OF_ORDER = 1;
  private static final int MOST_PLAIN_ARGUMENTS = 5;
  private static final int MOST_RETRIES = 100;
  private static final long RETRY_NANOS = 1_000_000;

  private final String name;
  private final PublicTypes types;
  public final int version;

  /**
   * Oclgrind has no threads and no locks. It runs commands inside {@code clFlush}, and spins there
   * while one waits for a user event.
   */
  private final boolean isOclgrind;

  private final boolean isRusticl;
  private final boolean isIntelCpu;
  private final boolean isPocl;
  private final ReentrantLock oneAtATime = new ReentrantLock();

  /** Guarded by that lock. */
  private boolean isFlushing;

  public Driver(String name, int version, PublicTypes types) {
    this.name = name;
    this.version = version;
    this.types = types;
    this.isOclgrind = name.equals("Oclgrind");
    this.isRusticl = name.equals("rusticl");
    this.isPocl = name.equals("Portable Computing Language");
    this.isIntelCpu = name.equals("Intel(R) OpenCL");
  }

  /** Oclgrind calls back from inside a flush, and rusticl with the event's lock held. */
  public boolean allowsCallsInCallbacks() {
    return !isOclgrind && !isRusticl;
  }

  /**
   * Tells whether it is known to let a callback release queues and memory, as a command's end may.
   * Others can wait there for the thread that is calling back.
   */
  public boolean allowsReleasesInCallbacks() {
    return isPocl || isIntelCpu;
  }

  /** Tells whether a callback on an event that has ended never comes. */
  public boolean dropsLateCallbacks() {
    return isOclgrind;
  }

  /** Tells whether a marker can be left waiting for a user event. */
  public boolean waitsForUserEvents() {
    return !isOclgrind && has(Cl.clEnqueueMarkerWithWaitList);
  }

  /** Tells whether its CPU devices work in a buffer's host memory, and not in a copy. */
  public boolean worksInHostMemory() {
    return !isOclgrind && !isRusticl;
  }

  /** Rusticl maps an array of 1D images from its first layer, whichever was asked for. */
  public boolean mapsFromFirstLayer() {
    return isRusticl;
  }

  public boolean has(Cl function) {
    return version >= function.since && function.address != 0;
  }

  /** Brackets calls into the driver. Outermost of the binding's locks. */
  public void enter() {
    if (isOclgrind) {
      oneAtATime.lock();
    }
  }

  public void leave() {
    if (isOclgrind) {
      oneAtATime.unlock();
    }
  }

  /** Returns the function's address. Calling one that is newer than its platform can hang. */
  public long require(Cl function) {
    require(function.name(), function.since);
    if (function.address == 0) {
      throw types.unsupported(
          function
              + " needs OpenCL "
              + spell(function.since)
              + ", but libOpenCL.so.1 is older; update the ICD loader");
    }
    return function.address;
  }

  public void require(String feature, int since) {
    if (version < since) {
      throw types.unsupported(
          feature + " needs OpenCL " + spell(since) + ", but " + name + " has " + spell(version));
    }
  }

  /** Calls with the arguments that {@link Frame} describes, and returns the result unchecked. */
  public long invoke(Cl function, @Nullable Object... arguments) {
    long address = require(function);
    enter();
    try {
      return Frame.call(address, types, arguments);
    } finally {
      leave();
    }
  }

  /** A cheaper {@link #invoke}, for plain words. */
  public int callUnchecked(Cl function, long a, long b, long c, long d) {
    long address = require(function);
    enter();
    try {
      return (int) Native.call(address, a, b, c, d);
    } finally {
      leave();
    }
  }

  /** For calls whose failure nobody could act on, such as a release. */
  public void callIgnoringError(Cl function, long a, long b) {
    callUnchecked(function, a, b, 0, 0);
  }

  /**
   * For calls that commands wait for, which nobody would repeat: tries again for a while if the
   * driver is short of memory. Returns the last code.
   */
  public int callRetrying(Cl function, long a, long b) {
    int code = callUnchecked(function, a, b, 0, 0);
    for (int i = 0; i < MOST_RETRIES && code == Status.OUT_OF_HOST_MEMORY; i++) {
      LockSupport.parkNanos(RETRY_NANOS);
      code = callUnchecked(function, a, b, 0, 0);
    }
    return code;
  }

  public void call(Cl function, @Nullable Object... arguments) {
    check(function, (int) invoke(function, arguments));
  }

  /** Calls a function whose last parameter, left out here, receives the error code. */
  public long create(Cl function, @Nullable Object... arguments) {
    long[] error = {0};
    long created = invoke(function, Frame.append(arguments, new Object[] {error}));
    check(function, (int) error[0]);
    return created;
  }

  /**
   * Calls a function that takes a queue, these arguments, a wait list and an event, and returns the
   * event. The caller has {@linkplain #enter entered}.
   */
  public long enqueue(Cl function, long queue, long[] waits, @Nullable Object... arguments) {
    long[] words = new long[MOST_PLAIN_ARGUMENTS];
    int plain = 0;
    while (plain < Math.min(words.length, arguments.length)
        && arguments[plain] instanceof Number number) {
      words[plain++] = number.longValue();
    }
    if (plain < arguments.length) {
      Object[] head = Frame.append(new Object[] {queue}, arguments);
      long[] event = {0};
      call(function, Frame.append(head, waits.length, waits, event));
      return event[0];
    }
    // Cheaper than a frame.
    long event =
        Native.enqueue(
            require(function),
            queue,
            plain,
            words[0],
            words[1],
            words[2],
            words[3],
            words[4],
            waits,
            waits.length);
    check(function, (int) Math.min(event, 0));
    return event;
  }

  /** Returns false if the commands may not be on their way yet. */
  public boolean flush(long queue) {
    if (!isOclgrind) {
      return callRetrying(Cl.clFlush, queue, 0) != Status.OUT_OF_HOST_MEMORY;
    }
    enter();
    boolean isNested = isFlushing;
    try {
      isFlushing = true;
      return !isNested && callUnchecked(Cl.clFlush, queue, 0, 0, 0) == 0;
    } finally {
      isFlushing = isNested;
      leave();
    }
  }

  /** See {@link Native#eventStatus}. */
  public long eventStatus(long event) {
    enter();
    try {
      return Native.eventStatus(event);
    } finally {
      leave();
    }
  }

  /**
   * On Intel's CPU runtime the queue is always in order, as any driver may run one. The last
   * command of a released out-of-order queue may destroy it on a worker, which then waits for
   * itself for ever. Commands behind user events are held in Java, so they still stop no others.
   */
  public long createQueue(long context, long device, long wanted) {
    long properties = isIntelCpu ? wanted & ~OUT_OF_ORDER : wanted;
    return version >= 20
        ? create(
            Cl.clCreateCommandQueueWithProperties,
            context,
            device,
            new long[] {QUEUE_PROPERTIES, properties, 0})
        : create(Cl.clCreateCommandQueue, context, device, properties);
  }

  /** Calls a {@code clGet*Info} function, given the arguments up to the query's name. */
  public ByteBuffer info(Cl function, Object... arguments) {
    long[] size = {0};
    call(function, Frame.append(arguments, 0, null, size));
    byte[] value = new byte[Math.toIntExact(size[0])];
    if (value.length > 0) {
      call(function, Frame.append(arguments, value.length, value, null));
    }
    return ByteBuffer.wrap(value).order(ByteOrder.nativeOrder());
  }

  /** Queries an unsigned number, or a pointer. */
  public long number(Cl function, Object... arguments) {
    ByteBuffer value = info(function, arguments);
    return value.remaining() == Integer.BYTES
        ? Integer.toUnsignedLong(value.getInt())
        : value.getLong();
  }

  public long[] numbers(Cl function, Object... arguments) {
    LongBuffer values = info(function, arguments).asLongBuffer();
    long[] numbers = new long[values.remaining()];
    values.get(numbers);
    return numbers;
  }

  public String text(Cl function, Object... arguments) {
    ByteBuffer value = info(function, arguments);
    while (value.hasRemaining() && value.get(value.limit() - 1) == 0) {
      value.limit(value.limit() - 1);
    }
    return StandardCharsets.UTF_8.decode(value).toString();
  }

  public void check(Cl function, int code) {
    if (code != 0) {
      throw failure(function.name(), code);
    }
  }

  public RuntimeException failure(String call, int code) {
    return types.callFailed(call, code);
  }

  private static String spell(int version) {
    return version / 10 + "." + version % 10;
  }
}
