package org.prejni.opencl;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;
import org.prejni.opencl.internal.driver.Cl;
import org.prejni.opencl.internal.driver.Driver;
import org.prejni.opencl.internal.driver.Handle;
import org.prejni.opencl.internal.driver.Holds;
import org.prejni.opencl.internal.driver.Scope;
import org.prejni.opencl.internal.driver.Status;
import org.prejni.opencl.internal.memory.Backing;
import org.prejni.opencl.internal.memory.Budget;
import org.prejni.opencl.internal.memory.HostData;
import org.prejni.opencl.internal.memory.Staging;

/** Makes a context's buffers, images and SVM, and counts them against the {@link Budget}. */
final class MemoryMaker {
  private static final int MEM_TYPE = 0x1100;
  private static final int MEM_SIZE = 0x1102;
  private static final int MEM_HOST_PTR = 0x1103;
  private static final int MEM_ASSOCIATED_MEMOBJECT = 0x1107;
  private static final int MEM_OBJECT_BUFFER = 0x10F0;
  private static final long UNPIN_WAIT_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

  private final Context context;
  private final Scope scope;
  private final Driver driver;
  private final long maxAllocation;
  private final boolean hasImages;
  private final boolean hasSvm;

  /** Buffers then lie in memory of the binding's, which a mapping can show without a copy. */
  private final boolean worksInHostMemory;

  /** The memory of buffers that keep an arena open. */
  private final Set<Backing> pinned = ConcurrentHashMap.newKeySet();

  MemoryMaker(Context context, List<Device> devices) {
    this.context = context;
    this.scope = context.scope;
    this.driver = context.driver;
    this.maxAllocation = devices.stream().mapToLong(Device::maxAllocation).max().orElseThrow();
    this.hasImages = devices.stream().anyMatch(Device::supportsImages);
    this.hasSvm = devices.stream().allMatch(Device::supportsSvm);
    this.worksInHostMemory =
        driver.worksInHostMemory()
            && devices.stream().allMatch(device -> device.type() == DeviceType.CPU);
  }

  Staging newStaging(Device first) {
    return new Staging(scope, first.handle.raw, worksInHostMemory, maxAllocation);
  }

  DeviceBuffer emptyBuffer(long size, ElementType type, long flags) {
    if ((flags & MemoryFlag.USE_HOST_PTR.bit) != 0) {
      throw new IllegalArgumentException("USE_HOST_PTR needs a direct buffer in place of the size");
    }
    return buffer(size, type, flags, null);
  }

  DeviceBuffer bufferOf(Object host, long flags) {
    boolean shared = (flags & MemoryFlag.USE_HOST_PTR.bit) != 0;
    HostData data = HostData.of(host, shared);
    ElementType type = ElementType.ofHost(host);
    if (!shared) {
      return buffer(data.size, type, flags, data);
    }
    if (!data.isInPlace()) {
      throw new IllegalArgumentException(
          "USE_HOST_PTR needs a direct buffer in native byte order, not a "
              + host.getClass().getSimpleName()
              + ", which the collector may move; use ByteBuffer.allocateDirect");
    }
    checkSize(data.size);
    Backing backing = Backing.of(data);
    Handle pin = data.pin();
    Set<Backing> all = pinned;
    if (data.hasArena()) {
      all.add(backing);
    }
    Runnable unpin =
        () -> {
          pin.close();
          backing.owner().close();
          all.remove(backing);
        };
    return bufferIn(backing, unpin, type, flags);
  }

  DeviceBuffer wrap(long raw) {
    if (driver.number(Cl.clGetMemObjectInfo, raw, MEM_TYPE) != MEM_OBJECT_BUFFER) {
      throw new IllegalArgumentException("the cl_mem is not a buffer; use wrapImage");
    }
    long size = driver.number(Cl.clGetMemObjectInfo, raw, MEM_SIZE);
    long host = pointerOr(0, raw, MEM_HOST_PTR);
    boolean isPart = pointerOr(-1, raw, MEM_ASSOCIATED_MEMOBJECT) != 0;
    return context.create(
        () -> {
          driver.call(Cl.clRetainMemObject, raw);
          Handle handle = scope.adopt("buffer", raw, Cl.clReleaseMemObject);
          // Its maker must keep that memory valid for as long as the cl_mem lives.
          Backing backing = host == 0 ? null : new Backing(host, size, handle, null);
          return new DeviceBuffer(context, handle, size, ElementType.BYTE, backing, isPart);
        });
  }

  Image image(@Nullable Object host, ImageFormat format, ImageShape shape, long flags) {
    requireImages("an image");
    if ((flags & MemoryFlag.USE_HOST_PTR.bit) != 0) {
      throw new IllegalArgumentException(
          "an image cannot have USE_HOST_PTR; pass its pixels without the flag");
    }
    long size = Math.multiplyExact(shape.all().volume(), format.pixelSize());
    HostData data = host == null ? null : HostData.of(host, false);
    if (data != null) {
      shape.all().checkHolds(size, data);
    }
    awaitFilled(data);
    return context.create(
        () -> {
          Handle handle =
              counted(
                  "image",
                  size,
                  data,
                  (copy, from) ->
                      driver.create(
                          Cl.clCreateImage,
                          scope.raw,
                          flags | copy,
                          format.words(),
                          shape.words(),
                          from));
          return new Image(context, handle, format, shape);
        });
  }

  List<ImageFormat> imageFormats(ImageShape shape, long flags) {
    if (!hasImages) {
      return List.of();
    }
    long access = MemoryFlag.READ_ONLY.bit | MemoryFlag.WRITE_ONLY.bit;
    long bits = (flags & access) == 0 ? flags | MemoryFlag.READ_WRITE : flags;
    long[] count = {0};
    Cl query = Cl.clGetSupportedImageFormats;
    driver.call(query, scope, bits, shape.type, 0, null, count);
    long[] words = new long[(int) count[0]];
    driver.call(query, scope, bits, shape.type, words.length, words, null);
    return Arrays.stream(words).mapToObj(ImageFormat::of).flatMap(Optional::stream).toList();
  }

  SvmBuffer svm(long size, ElementType type) {
    driver.require(Cl.clSVMAlloc);
    if (!hasSvm) {
      throw OpenClException.unsupported("SVM", context.devices());
    }
    checkSize(size);
    Budget.makeRoom();
    return context.create(
        () -> {
          long raw = driver.invoke(Cl.clSVMAlloc, scope.raw, MemoryFlag.READ_WRITE, size, 0);
          if (raw == 0) {
            throw OpenClException.of("clSVMAlloc", Status.MEM_OBJECT_ALLOCATION_FAILURE);
          }
          return new SvmBuffer(context, adoptSvm(scope, raw, size), size, type);
        });
  }

  void requireImages(String feature) {
    if (!hasImages) {
      throw OpenClException.unsupported(feature, context.devices());
    }
  }

  void checkSize(long size) {
    if (size < 1 || size > maxAllocation) {
      throw new IllegalArgumentException(
          "a buffer on "
              + context.devices()
              + " has 1 to "
              + maxAllocation
              + " bytes, not "
              + size);
    }
  }

  /**
   * A driver may destroy a buffer a moment after its last command and its release, and the program
   * is about to close the arena. Null stands for every buffer.
   */
  void awaitUnpinned(@Nullable Backing backing) {
    long start = System.nanoTime();
    while ((backing == null ? !pinned.isEmpty() : pinned.contains(backing))
        && System.nanoTime() - start < UNPIN_WAIT_NANOS
        && context.engine.isIdle()) {
      LockSupport.parkNanos(UNPIN_WAIT_NANOS / 1000);
    }
  }

  private DeviceBuffer buffer(long size, ElementType type, long flags, @Nullable HostData data) {
    checkSize(size);
    awaitFilled(data);
    if (!worksInHostMemory) {
      return context.create(
          () -> {
            Handle handle =
                counted(
                    "buffer",
                    size,
                    data,
                    (copy, from) ->
                        driver.create(Cl.clCreateBuffer, scope.raw, flags | copy, size, from));
            return new DeviceBuffer(context, handle, size, type, null, false);
          });
    }
    Handle memory = Budget.allocate(size);
    try {
      if (data != null) {
        data.copyTo(memory.raw);
      }
    } catch (RuntimeException | Error e) {
      memory.close();
      throw e;
    }
    long inPlace = (flags & ~MemoryFlag.ALLOC_HOST_PTR.bit) | MemoryFlag.USE_HOST_PTR.bit;
    return bufferIn(Backing.of(memory, size), memory::close, type, inPlace);
  }

  private void awaitFilled(@Nullable HostData data) {
    if (data != null && context.engine.isStillToFill(data)) {
      Waits.block(
          "copying an array that a command is still to fill",
          () -> {
            context.engine.awaitFilled(data);
            return null;
          });
    }
  }

  /** Runs {@code release} once the driver has destroyed the buffer, or if this throws. */
  private DeviceBuffer bufferIn(Backing backing, Runnable release, ElementType type, long flags) {
    DeviceBuffer buffer = null;
    try {
      buffer =
          context.create(
              () -> {
                long size = backing.size();
                long raw =
                    driver.create(Cl.clCreateBuffer, scope.raw, flags, size, backing.address());
                Handle handle = scope.adopt("buffer", raw, Cl.clReleaseMemObject);
                return new DeviceBuffer(context, handle, size, type, backing, false);
              });
      buffer.onDestroy(Dispatch.INLINE, release);
      return buffer;
    } catch (RuntimeException | Error e) {
      if (buffer != null) {
        buffer.close();
      }
      release.run();
      throw e;
    }
  }

  /** {@code create} gets COPY_HOST_PTR and the data's address, or two zeros. */
  private Handle counted(
      String kind, long size, @Nullable HostData data, LongBinaryOperator create) {
    Budget.makeRoom();
    try (Holds holds = new Holds()) {
      long from = data == null ? 0 : data.stage(holds);
      long copy = data == null ? 0 : MemoryFlag.COPY_HOST_PTR;
      long raw;
      try {
        raw = create.applyAsLong(copy, from);
      } catch (OpenClException e) {
        if (e.code() != Status.MEM_OBJECT_ALLOCATION_FAILURE) {
          throw e;
        }
        // A small device may be full of buffers that nobody closed.
        Budget.collect();
        raw = create.applyAsLong(copy, from);
      }
      return adoptCounted(scope, kind, raw, size);
    }
  }

  // Static, so that the handles cannot refer to the context.

  private static Handle adoptCounted(Scope scope, String kind, long raw, long size) {
    Budget.add(size);
    return scope.adopt(
        kind,
        raw,
        memory -> {
          scope.driver.callIgnoringError(Cl.clReleaseMemObject, memory, 0);
          Budget.add(-size);
        });
  }

  private static Handle adoptSvm(Scope scope, long raw, long size) {
    Budget.add(size);
    return scope.adopt(
        "SVM buffer",
        raw,
        pointer -> {
          scope.driver.callIgnoringError(Cl.clSVMFree, scope.raw, pointer);
          Budget.add(-size);
        });
  }

  private long pointerOr(long unknown, long raw, int name) {
    long[] value = {0};
    int code = (int) driver.invoke(Cl.clGetMemObjectInfo, raw, name, Long.BYTES, value, null);
    return code == 0 ? value[0] : unknown;
  }
}
