package org.prejni.opencl;

import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.prejni.opencl.internal.command.Callbacks;
import org.prejni.opencl.internal.command.Closing;
import org.prejni.opencl.internal.command.Engine;
import org.prejni.opencl.internal.command.EventState;
import org.prejni.opencl.internal.driver.Cl;
import org.prejni.opencl.internal.driver.Driver;
import org.prejni.opencl.internal.driver.Scope;
import org.prejni.opencl.internal.driver.Status;
import org.prejni.opencl.internal.driver.Trampoline;

/**
 * Devices, and the queues, memory and programs that they share. Everything in this package is
 * thread-safe, except builders and {@link Arguments}.
 *
 * <p>Where a method takes {@code Object host}, it takes a primitive array, the remaining elements
 * of an NIO buffer, whose position stays as it is, or a {@code MemorySegment}. Sizes and offsets
 * are in bytes.
 */
public final class Context implements AutoCloseable {
  private static final int CONTEXT_DEVICES = 0x1081;
  private static final int QUEUE_CONTEXT = 0x1090;
  private static final int QUEUE_DEVICE = 0x1091;
  private static final int QUEUE_PROPERTIES = 0x1093;
  private static final int MEM_TYPE = 0x1100;
  private static final int MEM_CONTEXT = 0x1106;
  private static final int SAMPLER_CONTEXT = 0x1151;
  private static final int PROGRAM_CONTEXT = 0x1161;
  private static final int KERNEL_CONTEXT = 0x1193;
  private static final int EVENT_CONTEXT = 0x11D4;

  final Driver driver;
  final Scope scope;
  final Callbacks callbacks;
  final Engine engine;
  final MemoryMaker memory;

  /** Builds under way, which closing has to settle. */
  final Set<Build> builds = ConcurrentHashMap.newKeySet();

  final List<Device> nativeKernelDevices;

  /** The most that a work-group has on any device. */
  final long localMemory;

  private final List<Device> devices;
  private final AtomicBoolean closing = new AtomicBoolean();
  private final Cleaner.Cleanable cleanable;

  Context(List<Device> devices, Scope scope, Callbacks callbacks) {
    this.devices = devices;
    this.driver = scope.driver;
    this.scope = scope;
    this.callbacks = callbacks;
    try {
      this.memory = new MemoryMaker(this, devices);
      this.engine = new Engine(scope, callbacks, memory.newStaging(devices.get(0)));
      this.localMemory = devices.stream().mapToLong(Device::localMemory).max().orElseThrow();
      this.nativeKernelDevices = devices.stream().filter(Device::supportsNativeKernels).toList();
    } catch (RuntimeException | Error e) {
      scope.closeAll();
      throw e;
    }
    this.cleanable = Resource.CLEANER.register(this, teardown(engine, scope));
  }

  /** Creates a context on {@link Device#preferred}. */
  public static Context create() {
    return builder().create();
  }

  public static Context create(Device... devices) {
    return builder().devices(devices).create();
  }

  public static Context create(DeviceType type) {
    return builder().devices(type).create();
  }

  public static ContextBuilder builder() {
    return new ContextBuilder();
  }

  /** Wraps a {@code cl_context} and retains it. */
  public static Context fromHandle(long context) {
    long[] ids =
        Platform.LOADER.numbers(Cl.clGetContextInfo, Device.nonNull(context), CONTEXT_DEVICES);
    List<Device> devices = Arrays.stream(ids).mapToObj(Device::fromHandle).toList();
    Driver driver = devices.get(0).platform().driver;
    driver.call(Cl.clRetainContext, context);
    return new Context(
        devices, new Scope(driver, context, () -> {}), new Callbacks(Callbacks::log));
  }

  public List<Device> devices() {
    return devices;
  }

  /** Returns the first device. */
  public Device device() {
    return devices.get(0);
  }

  /** Creates a queue on the first device. It is in order unless an option says otherwise. */
  public CommandQueue newQueue(QueueOption... options) {
    return newQueue(device(), options);
  }

  public CommandQueue newQueue(Device device, QueueOption... options) {
    Callbacks.checkMayBlock("creating a queue");
    long id = own(device).handle.raw;
    long bits = Arrays.stream(options).mapToLong(option -> option.bits).reduce(0, (a, b) -> a | b);
    return create(
        () -> new CommandQueue(this, device, driver.createQueue(scope.raw, id, bits), bits, false));
  }

  /** Creates a buffer of this many bytes, whose contents are undefined. It fits every pointer. */
  public DeviceBuffer newBuffer(long size) {
    return newBuffer(size, Set.of());
  }

  public DeviceBuffer newBuffer(long size, Set<MemoryFlag> flags) {
    return memory.emptyBuffer(size, ElementType.BYTE, MemoryFlag.bits(flags));
  }

  /** Creates a buffer of this many elements, whose contents are undefined. */
  public DeviceBuffer newBuffer(ElementType type, long count, MemoryFlag... flags) {
    return memory.emptyBuffer(Math.multiplyExact(count, type.size), type, bits(flags));
  }

  /** Creates a buffer with a copy of host data, and its element type. A boxed integer is a size. */
  public DeviceBuffer newBuffer(Object host) {
    return newBuffer(host, Set.of());
  }

  /** Copies the data or, with {@link MemoryFlag#USE_HOST_PTR}, uses it and keeps it alive. */
  public DeviceBuffer newBuffer(Object host, Set<MemoryFlag> flags) {
    // Java prefers Object to unboxing.
    boolean isSize =
        host instanceof Integer
            || host instanceof Long
            || host instanceof Short
            || host instanceof Byte;
    return isSize
        ? newBuffer(((Number) host).longValue(), flags)
        : memory.bufferOf(host, MemoryFlag.bits(flags));
  }

  public Image newImage(ImageFormat format, ImageShape shape, MemoryFlag... flags) {
    return memory.image(null, format, shape, bits(flags));
  }

  /** Creates an image with a copy of host data that holds exactly its pixels, with no gaps. */
  public Image newImage(Object host, ImageFormat format, ImageShape shape, MemoryFlag... flags) {
    return memory.image(Objects.requireNonNull(host, "host"), format, shape, bits(flags));
  }

  /** Returns the formats that an image of this kind of shape, and with these flags, can have. */
  public List<ImageFormat> imageFormats(ImageShape shape, MemoryFlag... flags) {
    return memory.imageFormats(shape, bits(flags));
  }

  public Sampler newSampler(
      boolean normalizedCoordinates, Sampler.Addressing addressing, Sampler.Filter filter) {
    memory.requireImages("a sampler");
    int normalized = normalizedCoordinates ? 1 : 0;
    return create(
        () ->
            new Sampler(
                this,
                driver.create(
                    Cl.clCreateSampler, scope.raw, normalized, addressing.value, filter.value)));
  }

  /** Allocates coarse-grained shared virtual memory. Needs OpenCL 2.0. */
  public SvmBuffer newSvmBuffer(long size) {
    return memory.svm(size, ElementType.BYTE);
  }

  public SvmBuffer newSvmBuffer(ElementType type, long count) {
    return memory.svm(Math.multiplyExact(count, type.size), type);
  }

  public UserEvent newUserEvent() {
    driver.require(Cl.clCreateUserEvent);
    EventState state = create(engine.events::newUserEvent);
    if (closing.get()) {
      engine.events.set(state, Status.INVALID_CONTEXT);
    }
    return new UserEvent(this, state);
  }

  /** Builds OpenCL C for every device, or throws a {@link BuildException}. */
  public Program build(String source) {
    return source(source).build();
  }

  public Program build(String source, String options) {
    return source(source).options(options).build();
  }

  /** Starts a program from OpenCL C. */
  public ProgramBuilder source(String source) {
    return ProgramBuilder.ofSource(this, source);
  }

  /** Starts a program from what {@link Program#binaries} returned. */
  public ProgramBuilder binaries(Map<Device, byte[]> binaries) {
    return ProgramBuilder.ofBinaries(this, binaries);
  }

  /** Starts a program from an intermediate language such as SPIR-V. Needs OpenCL 2.1. */
  public ProgramBuilder il(byte[] module) {
    return ProgramBuilder.ofIl(this, module);
  }

  /** Starts a program that links compiled ones. Needs OpenCL 1.2. */
  public ProgramBuilder link(Program... compiled) {
    return ProgramBuilder.ofParts(this, List.of(compiled));
  }

  /** Adds a queued callback for when the driver has destroyed the context. Needs OpenCL 3.0. */
  public void onDestroy(Runnable callback) {
    onDestroy(Dispatch.QUEUED, callback);
  }

  public void onDestroy(Dispatch dispatch, Runnable callback) {
    try {
      callbacks.onDestroy(
          Objects.requireNonNull(dispatch, "dispatch") == Dispatch.INLINE,
          callback,
          token ->
              driver.call(
                  Cl.clSetContextDestructorCallback, scope, Trampoline.OBJECT.address, token));
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  /** Wraps a {@code cl_command_queue} of this context and retains it. */
  public CommandQueue wrapQueue(long queue) {
    checkOwner(Cl.clGetCommandQueueInfo, queue, QUEUE_CONTEXT);
    Device device = Device.fromHandle(driver.number(Cl.clGetCommandQueueInfo, queue, QUEUE_DEVICE));
    long bits = driver.number(Cl.clGetCommandQueueInfo, queue, QUEUE_PROPERTIES);
    return create(
        () -> new CommandQueue(this, device, retain(Cl.clRetainCommandQueue, queue), bits, true));
  }

  /** Wraps a buffer's {@code cl_mem} of this context and retains it. */
  public DeviceBuffer wrapBuffer(long buffer) {
    checkOwner(Cl.clGetMemObjectInfo, buffer, MEM_CONTEXT);
    return memory.wrap(buffer);
  }

  /** Wraps an image's {@code cl_mem} of this context and retains it. */
  public Image wrapImage(long image) {
    checkOwner(Cl.clGetMemObjectInfo, image, MEM_CONTEXT);
    ImageShape shape =
        ImageShape.query(driver, image, driver.number(Cl.clGetMemObjectInfo, image, MEM_TYPE));
    ImageFormat format = ImageFormat.query(driver, image);
    return create(
        () -> {
          long raw = retain(Cl.clRetainMemObject, image);
          return new Image(this, scope.adopt("image", raw, Cl.clReleaseMemObject), format, shape);
        });
  }

  /** Wraps a {@code cl_sampler} of this context and retains it. */
  public Sampler wrapSampler(long sampler) {
    checkOwner(Cl.clGetSamplerInfo, sampler, SAMPLER_CONTEXT);
    return create(() -> new Sampler(this, retain(Cl.clRetainSampler, sampler)));
  }

  /** Wraps a built {@code cl_program} of this context and retains it. */
  public Program wrapProgram(long program) {
    checkOwner(Cl.clGetProgramInfo, program, PROGRAM_CONTEXT);
    List<Device> built = devices.stream().filter(d -> Build.isBuilt(driver, program, d)).toList();
    return create(() -> new Program(this, retain(Cl.clRetainProgram, program), built));
  }

  /**
   * Wraps a {@code cl_kernel} of this context and retains it. Nothing else may set its arguments.
   */
  public Kernel wrapKernel(long kernel) {
    checkOwner(Cl.clGetKernelInfo, kernel, KERNEL_CONTEXT);
    return create(() -> Kernel.wrap(this, retain(Cl.clRetainKernel, kernel)));
  }

  /**
   * Wraps a {@code cl_event} of this context and retains it. Its queue is the caller's to flush.
   */
  public Event wrapEvent(long event) {
    checkOwner(Cl.clGetEventInfo, event, EVENT_CONTEXT);
    return new Event(this, engine.events.wrap(event));
  }

  /** Returns the {@code cl_context}, valid until this is closed. */
  public long handle() {
    return scope.checked();
  }

  /**
   * Fails the user events that are not set, waits for commands, builds and queued callbacks, and
   * closes the context's children.
   *
   * @throws OpenClException if it had to stop waiting: the thread was interrupted, or a wrapped
   *     event or a callback made no progress for ten seconds. The context is closed all the same,
   *     and what was pending has failed.
   */
  @Override
  public void close() {
    close(Waits.FOREVER);
  }

  /** Like {@link #close()}, and also stops waiting, and throws, when the time runs out. */
  public void close(Duration timeout) {
    close(Waits.nanos(timeout));
  }

  private void close(long nanos) {
    Callbacks.checkMayBlock("Context.close");
    if (closing.getAndSet(true)) {
      return;
    }
    Closing steps = new Closing(engine, () -> !builds.isEmpty(), nanos);
    String obstacle;
    try {
      obstacle = steps.awaitWork();
      steps.abandon(closedBefore("the command"));
    } finally {
      cleanable.clean();
    }
    for (Build build : builds) {
      callbacks.queue(() -> build.result.completeExceptionally(closedBefore("the build")));
    }
    steps.awaitLastCallbacks();
    memory.awaitUnpinned(null);
    if (obstacle != null) {
      throw new OpenClException(
          Status.INVALID_CONTEXT,
          "the context was closed with work still pending, which has failed, because " + obstacle);
    }
  }

  private static OpenClException closedBefore(String work) {
    return new OpenClException(
        Status.INVALID_CONTEXT, "the context was closed before " + work + " ended");
  }

  /** Waits for an event, and throws if it failed. */
  void await(String call, EventState state) {
    try {
      Waits.block(
          call,
          () -> engine.events.await(state, Waits.FOREVER) && state.status() < 0 ? state : null);
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  /** Runs the maker of a child while the native context cannot go away. */
  <T> T create(Supplier<T> maker) {
    scope.acquire();
    try {
      return maker.get();
    } finally {
      scope.release();
      Reference.reachabilityFence(this);
    }
  }

  <T extends Resource> T own(T resource) {
    if (resource.context != this) {
      throw new IllegalArgumentException(
          "the "
              + resource.getClass().getSimpleName()
              + " belongs to another context; create it in this one");
    }
    return resource;
  }

  Device own(Device device) {
    if (!devices.contains(device)) {
      throw new IllegalArgumentException(
          device + " is not among this context's devices, " + devices);
    }
    return device;
  }

  private static long bits(MemoryFlag[] flags) {
    return MemoryFlag.bits(Arrays.asList(flags));
  }

  private void checkOwner(Cl query, long raw, int name) {
    if (Platform.LOADER.number(query, Device.nonNull(raw), name) != scope.checked()) {
      throw new IllegalArgumentException(
          "the handle belongs to another context; wrap that with Context.fromHandle");
    }
  }

  private long retain(Cl function, long raw) {
    driver.call(function, raw);
    return raw;
  }

  /** Static, so that the cleaner's action cannot refer to the context. Commands run on. */
  private static Runnable teardown(Engine engine, Scope scope) {
    return () -> {
      try {
        Closing.begin(engine);
      } finally {
        scope.closeAll();
      }
    };
  }
}
