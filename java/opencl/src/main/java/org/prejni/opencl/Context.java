package org.prejni.opencl;

import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.prejni.opencl.internal.driver.Cl;
import org.prejni.opencl.internal.driver.Driver;
import org.prejni.opencl.internal.driver.Handle;
import org.prejni.opencl.internal.driver.Holds;
import org.prejni.opencl.internal.driver.Scope;
import org.prejni.opencl.internal.driver.Trampoline;

/**
 * Devices, and the queues, memory and programs that they share. Everything in this package is
 * thread-safe, except builders and {@link Arguments}.
 *
 * <p>Where a method takes {@code Object host}, it takes a primitive array, or the remaining
 * elements of an NIO buffer, whose position stays as it is. Sizes and offsets are in bytes.
 */
public final class Context implements AutoCloseable {
  private static final long CLOSE_PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(5);
  private static final int CONTEXT_DEVICES = 0x1081;
  private static final int QUEUE_CONTEXT = 0x1090;
  private static final int QUEUE_DEVICE = 0x1091;
  private static final int QUEUE_PROPERTIES = 0x1093;
  private static final int MEM_TYPE = 0x1100;
  private static final int MEM_SIZE = 0x1102;
  private static final int MEM_CONTEXT = 0x1106;
  private static final int MEM_OBJECT_BUFFER = 0x10F0;
  private static final int SAMPLER_CONTEXT = 0x1151;
  private static final int PROGRAM_CONTEXT = 0x1161;
  private static final int KERNEL_CONTEXT = 0x1193;
  private static final int EVENT_CONTEXT = 0x11D4;

  final Driver driver;
  final Scope scope;
  final Callbacks callbacks;
  final Tracker tracker;

  /** Builds under way, which closing has to settle. */
  final Set<Build> builds = ConcurrentHashMap.newKeySet();

  /** Open mappings, which closing has to end while their queues still work. */
  final Set<Handle> mappings = ConcurrentHashMap.newKeySet();

  final List<Device> nativeKernelDevices;

  /** The most that a work-group has on any device. */
  final long localMemory;

  private final List<Device> devices;
  private final long maxAllocation;
  private final boolean hasImages;
  private final boolean hasSvm;
  private final AtomicBoolean closing = new AtomicBoolean();
  private final Cleaner.Cleanable cleanable;

  Context(List<Device> devices, Scope scope, Callbacks callbacks) {
    this.devices = devices;
    this.driver = scope.driver;
    this.scope = scope;
    this.callbacks = callbacks;
    this.tracker = new Tracker(driver, callbacks);
    this.cleanable = Resource.CLEANER.register(this, teardown(tracker, scope, mappings));
    try {
      this.maxAllocation = devices.stream().mapToLong(Device::maxAllocation).max().orElseThrow();
      this.localMemory = devices.stream().mapToLong(Device::localMemory).max().orElseThrow();
      this.nativeKernelDevices = devices.stream().filter(Device::supportsNativeKernels).toList();
      this.hasImages = devices.stream().anyMatch(Device::supportsImages);
      this.hasSvm = devices.stream().allMatch(Device::supportsSvm);
    } catch (RuntimeException | Error e) {
      cleanable.clean();
      throw e;
    }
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
        () -> {
          long raw =
              driver.version >= 20
                  ? driver.create(
                      Cl.clCreateCommandQueueWithProperties,
                      scope.raw,
                      id,
                      new long[] {QUEUE_PROPERTIES, bits, 0})
                  : driver.create(Cl.clCreateCommandQueue, scope.raw, id, bits);
          return new CommandQueue(this, device, raw, bits);
        });
  }

  /** Creates a buffer whose contents are undefined. */
  public DeviceBuffer newBuffer(long size) {
    return newBuffer(size, Set.of());
  }

  public DeviceBuffer newBuffer(long size, Set<MemoryFlag> flags) {
    if (flags.contains(MemoryFlag.USE_HOST_PTR)) {
      throw new IllegalArgumentException("USE_HOST_PTR needs a direct buffer in place of the size");
    }
    return createBuffer(size, ElementType.BYTE, MemoryFlag.bits(flags), 0);
  }

  /** Creates a buffer of this many elements, whose contents are undefined. */
  public DeviceBuffer newBuffer(ElementType type, long count, MemoryFlag... flags) {
    return createBuffer(
        Math.multiplyExact(count, type.size), type, MemoryFlag.bits(Arrays.asList(flags)), 0);
  }

  /** Creates a buffer with a copy of an array or NIO buffer. */
  public DeviceBuffer newBuffer(Object host) {
    return newBuffer(host, Set.of());
  }

  /** Copies the data or, with {@link MemoryFlag#USE_HOST_PTR}, uses it and keeps it alive. */
  public DeviceBuffer newBuffer(Object host, Set<MemoryFlag> flags) {
    boolean shared = flags.contains(MemoryFlag.USE_HOST_PTR);
    Host data = Host.of(host, shared);
    if (!shared) {
      try (Holds holds = new Holds()) {
        return createBuffer(
            data.size,
            ElementType.ofHost(host),
            MemoryFlag.bits(flags) | MemoryFlag.COPY_HOST_PTR,
            data.stage(holds, true));
      } finally {
        Reference.reachabilityFence(data);
      }
    }
    if (!data.isDirect()) {
      throw new IllegalArgumentException(
          "USE_HOST_PTR needs a direct buffer in native byte order, not a "
              + host.getClass().getSimpleName()
              + ", which the collector may move; use ByteBuffer.allocateDirect");
    }
    DeviceBuffer buffer =
        createBuffer(data.size, ElementType.ofHost(host), MemoryFlag.bits(flags), data.address);
    try {
      buffer.onDestroy(Dispatch.INLINE, Resource.keeping(data, () -> {}));
    } catch (RuntimeException e) {
      buffer.close();
      throw e;
    }
    return buffer;
  }

  public Image newImage(ImageFormat format, ImageShape shape, MemoryFlag... flags) {
    if (!hasImages) {
      throw OpenClException.unsupported("an image", devices);
    }
    long bits = MemoryFlag.bits(Arrays.asList(flags));
    if ((bits & MemoryFlag.USE_HOST_PTR.bit) != 0) {
      throw new IllegalArgumentException(
          "an image cannot have USE_HOST_PTR; write its pixels with the queue");
    }
    return create(
        () ->
            new Image(
                this,
                driver.create(
                    Cl.clCreateImage, scope.raw, bits, format.words(), shape.words(), null),
                format,
                shape));
  }

  public Sampler newSampler(
      boolean normalizedCoordinates, Sampler.Addressing addressing, Sampler.Filter filter) {
    if (!hasImages) {
      throw OpenClException.unsupported("a sampler", devices);
    }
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
    driver.require(Cl.clSVMAlloc);
    if (!hasSvm) {
      throw OpenClException.unsupported("SVM", devices);
    }
    checkSize(size);
    return create(
        () -> {
          long raw = driver.invoke(Cl.clSVMAlloc, scope.raw, MemoryFlag.READ_WRITE, size, 0);
          if (raw == 0) {
            throw OpenClException.of(
                "clSVMAlloc", ErrorCode.CL_MEM_OBJECT_ALLOCATION_FAILURE.value);
          }
          return new SvmBuffer(this, raw, size);
        });
  }

  public UserEvent newUserEvent() {
    tracker.sweepIfDue();
    long raw = create(() -> driver.create(Cl.clCreateUserEvent, scope.raw));
    Command command = tracker.add(new Command(tracker, "a user event", raw, null, true, null));
    if (closing.get()) {
      command.signal(ErrorCode.CL_INVALID_CONTEXT.value);
    }
    return new UserEvent(this, command);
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
          dispatch,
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
        () -> new CommandQueue(this, device, retain(Cl.clRetainCommandQueue, queue), bits));
  }

  /** Wraps a buffer's {@code cl_mem} of this context and retains it. */
  public DeviceBuffer wrapBuffer(long buffer) {
    checkOwner(Cl.clGetMemObjectInfo, buffer, MEM_CONTEXT);
    if (driver.number(Cl.clGetMemObjectInfo, buffer, MEM_TYPE) != MEM_OBJECT_BUFFER) {
      throw new IllegalArgumentException("the cl_mem is not a buffer; use wrapImage");
    }
    long size = driver.number(Cl.clGetMemObjectInfo, buffer, MEM_SIZE);
    return create(
        () -> new DeviceBuffer(this, retain(Cl.clRetainMemObject, buffer), size, ElementType.BYTE));
  }

  /** Wraps an image's {@code cl_mem} of this context and retains it. */
  public Image wrapImage(long image) {
    checkOwner(Cl.clGetMemObjectInfo, image, MEM_CONTEXT);
    ImageShape shape =
        ImageShape.query(driver, image, driver.number(Cl.clGetMemObjectInfo, image, MEM_TYPE));
    ImageFormat format = ImageFormat.query(driver, image);
    return create(() -> new Image(this, retain(Cl.clRetainMemObject, image), format, shape));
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
    return create(() -> Kernel.adopt(this, retain(Cl.clRetainKernel, kernel), List.of()));
  }

  /**
   * Wraps a {@code cl_event} of this context and retains it. Its queue is the caller's to flush.
   */
  public Event wrapEvent(long event) {
    checkOwner(Cl.clGetEventInfo, event, EVENT_CONTEXT);
    tracker.sweepIfDue();
    long raw = retain(Cl.clRetainEvent, event);
    return new Event(
        this, tracker.add(new Command(tracker, "a wrapped event", raw, null, false, null)));
  }

  /** Returns the {@code cl_context}, valid until this is closed. */
  public long handle() {
    return scope.checked();
  }

  /**
   * Fails the user events that are not set, waits up to five seconds for commands, builds and
   * queued callbacks, fails the futures that are still pending, and closes the context's children.
   */
  @Override
  public void close() {
    Callbacks.checkMayBlock("Context.close");
    if (closing.getAndSet(true)) {
      return;
    }
    long deadline = System.nanoTime() + CLOSE_PATIENCE_NANOS;
    try {
      tracker.beginClosing();
      awaitQuiet(deadline);
      mappings.forEach(Handle::close);
      awaitQuiet(deadline);
    } finally {
      cleanable.clean();
    }
    for (Build build : builds) {
      OpenClException closed =
          new OpenClException(
              ErrorCode.CL_INVALID_CONTEXT.value, "the context was closed before the build ended");
      callbacks.queue(() -> build.result.completeExceptionally(closed));
    }
    // For the callbacks that the last steps have set off.
    await(
        System.nanoTime() + CLOSE_PATIENCE_NANOS / 5,
        () -> Callbacks.isQueued() || callbacks.isIdle());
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

  private DeviceBuffer createBuffer(long size, ElementType type, long flags, long host) {
    checkSize(size);
    return create(
        () ->
            new DeviceBuffer(
                this, driver.create(Cl.clCreateBuffer, scope.raw, flags, size, host), size, type));
  }

  private void checkSize(long size) {
    if (size < 1 || size > maxAllocation) {
      throw new IllegalArgumentException(
          "a buffer on " + devices + " has 1 to " + maxAllocation + " bytes, not " + size);
    }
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

  private void awaitQuiet(long deadline) {
    await(
        deadline,
        () -> {
          tracker.refreshAll();
          // A queued callback that closes the context would wait for itself.
          return tracker.isEmpty()
              && builds.isEmpty()
              && (Callbacks.isQueued() || callbacks.isIdle());
        });
  }

  private static void await(long deadline, BooleanSupplier done) {
    boolean interrupted = false;
    long pause = TimeUnit.MICROSECONDS.toNanos(50);
    while (!done.getAsBoolean() && deadline - System.nanoTime() > 0) {
      interrupted |= Thread.interrupted();
      LockSupport.parkNanos(pause);
      pause = Math.min(2 * pause, TimeUnit.MILLISECONDS.toNanos(10));
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /** Static, so that the cleaner's action cannot refer to the context. It does not wait. */
  private static Runnable teardown(Tracker tracker, Scope scope, Set<Handle> mappings) {
    return () -> {
      try {
        tracker.beginClosing();
        mappings.forEach(Handle::close);
        tracker.abandonAll();
      } finally {
        scope.closeAll();
      }
    };
  }
}
