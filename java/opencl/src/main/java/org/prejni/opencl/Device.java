package org.prejni.opencl;

import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.prejni.opencl.internal.driver.Cl;
import org.prejni.opencl.internal.driver.Handle;

/** Something that runs kernels. Sizes are in bytes. */
public sealed class Device permits SubDevice {
  private static final String CHOICE_VARIABLE = "PREJNI_OPENCL_DEVICE";
  private static final int TYPE = 0x1000;
  private static final int MAX_COMPUTE_UNITS = 0x1002;
  private static final int MAX_WORK_GROUP_SIZE = 0x1004;
  private static final int MAX_MEM_ALLOC_SIZE = 0x1010;
  private static final int IMAGE_SUPPORT = 0x1016;
  private static final int MEM_BASE_ADDR_ALIGN = 0x1019;
  private static final int GLOBAL_MEM_SIZE = 0x101F;
  private static final int LOCAL_MEM_SIZE = 0x1023;
  private static final int EXECUTION_CAPABILITIES = 0x1029;
  private static final int NAME = 0x102B;
  private static final int VENDOR = 0x102C;
  private static final int DRIVER_VERSION = 0x102D;
  private static final int VERSION = 0x102F;
  private static final int EXTENSIONS = 0x1030;
  private static final int PLATFORM = 0x1031;
  private static final int PARTITION_MAX_SUB_DEVICES = 0x1043;
  private static final int SVM_CAPABILITIES = 0x1053;
  private static final int PARTITION_EQUALLY = 0x1086;
  private static final int PARTITION_BY_COUNTS = 0x1087;
  private static final int EXEC_NATIVE_KERNEL = 2;

  final Handle handle;
  private final Platform platform;
  private final String name;

  /** A root device, which is never released. */
  Device(Platform platform, long raw) {
    this(platform, Handle.of("device", raw, unused -> {}));
  }

  Device(Platform platform, Handle handle) {
    this.platform = platform;
    this.handle = handle;
    this.name = platform.driver.text(Cl.clGetDeviceInfo, handle, NAME);
  }

  /** Returns the devices of every platform. */
  public static List<Device> all() {
    return Platform.all().stream().flatMap(platform -> platform.devices().stream()).toList();
  }

  /**
   * Returns the device that the environment variable {@code PREJNI_OPENCL_DEVICE} names, by its
   * index in {@link #all}, its type, or a part of its or its platform's name. Without the variable:
   * the first GPU, else the first device.
   */
  public static Device preferred() {
    List<Device> all = installed();
    String choice = System.getenv().getOrDefault(CHOICE_VARIABLE, "").strip();
    if (choice.isEmpty()) {
      return all.stream()
          .filter(device -> device.type() == DeviceType.GPU)
          .findFirst()
          .orElse(all.get(0));
    }
    StringBuilder known = new StringBuilder();
    for (int i = 0; i < all.size(); i++) {
      Device device = all.get(i);
      if (choice.matches("\\d{1,2}") ? Integer.parseInt(choice) == i : device.answersTo(choice)) {
        return device;
      }
      known
          .append("\n  ")
          .append(i)
          .append(": ")
          .append(device)
          .append(" (")
          .append(device.type())
          .append(", ")
          .append(device.platform)
          .append(')');
    }
    throw new OpenClException(
        ErrorCode.CL_DEVICE_NOT_FOUND.value,
        CHOICE_VARIABLE + "=" + choice + " matches no device; there are:" + known);
  }

  /** Wraps a {@code cl_device_id} and retains it, until the result has been collected. */
  public static Device fromHandle(long device) {
    Platform platform =
        Platform.of(Platform.LOADER.number(Cl.clGetDeviceInfo, nonNull(device), PLATFORM));
    if (!platform.supports(1, 2)) {
      return new Device(platform, device);
    }
    platform.driver.call(Cl.clRetainDevice, device);
    Handle handle = owned(platform, device);
    Device wrapped = new Device(platform, handle);
    Resource.CLEANER.register(wrapped, handle::close);
    return wrapped;
  }

  public Platform platform() {
    return platform;
  }

  public String name() {
    return name;
  }

  public String vendor() {
    return text(VENDOR);
  }

  /** Returns the driver's own words, as in "OpenCL 1.2 pocl". */
  public String version() {
    return text(VERSION);
  }

  public String driverVersion() {
    return text(DRIVER_VERSION);
  }

  /** Returns the device's kind. A simulator that claims several counts as a CPU. */
  public DeviceType type() {
    long bits = number(TYPE);
    return Arrays.stream(DeviceType.values())
        .filter(type -> (type.bits & bits) != 0)
        .findFirst()
        .orElse(DeviceType.CUSTOM);
  }

  public int computeUnits() {
    return (int) number(MAX_COMPUTE_UNITS);
  }

  public long maxWorkGroupSize() {
    return number(MAX_WORK_GROUP_SIZE);
  }

  public long globalMemory() {
    return number(GLOBAL_MEM_SIZE);
  }

  public long localMemory() {
    return number(LOCAL_MEM_SIZE);
  }

  /** Returns the size of the largest buffer. */
  public long maxAllocation() {
    return number(MAX_MEM_ALLOC_SIZE);
  }

  /** Returns what a sub-buffer's offset must be a multiple of. */
  public int baseAlignment() {
    return (int) number(MEM_BASE_ADDR_ALIGN) / Byte.SIZE;
  }

  public Set<String> extensions() {
    return Platform.words(text(EXTENSIONS));
  }

  public boolean supportsImages() {
    return number(IMAGE_SUPPORT) != 0;
  }

  public boolean supportsNativeKernels() {
    return (number(EXECUTION_CAPABILITIES) & EXEC_NATIVE_KERNEL) != 0;
  }

  public boolean supportsSvm() {
    // A 1.x device on a later platform rejects the query, which leaves the 0.
    long[] capabilities = {0};
    if (platform.supports(2, 0)) {
      try {
        platform.driver.invoke(
            Cl.clGetDeviceInfo, handle, SVM_CAPABILITIES, Long.BYTES, capabilities, null);
      } finally {
        Reference.reachabilityFence(this);
      }
    }
    return capabilities[0] != 0;
  }

  /** Returns any {@code CL_DEVICE_*} value, in native byte order. */
  public ByteBuffer info(int name) {
    try {
      return platform.driver.info(Cl.clGetDeviceInfo, handle, name);
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  /** Splits the device into as many parts of this many compute units as fit. */
  public List<SubDevice> partitionEqually(int computeUnits) {
    return partition(new long[] {PARTITION_EQUALLY, checkUnits(computeUnits), 0});
  }

  /** Splits off one part for each number of compute units. */
  public List<SubDevice> partitionByCounts(int... computeUnits) {
    long[] properties = new long[computeUnits.length + 3];
    properties[0] = PARTITION_BY_COUNTS;
    for (int i = 0; i < computeUnits.length; i++) {
      properties[i + 1] = checkUnits(computeUnits[i]);
    }
    return partition(properties);
  }

  /** Returns the {@code cl_device_id}. */
  public long handle() {
    return handle.checked();
  }

  @Override
  public final boolean equals(@Nullable Object other) {
    return other instanceof Device device && device.handle.raw == handle.raw;
  }

  @Override
  public final int hashCode() {
    return Long.hashCode(handle.raw);
  }

  @Override
  public String toString() {
    return name;
  }

  /** Like {@link #all}, but says what to install instead of returning none. */
  static List<Device> installed() {
    List<Device> all = all();
    if (all.isEmpty()) {
      String loader =
          Cl.clGetPlatformIDs.address == 0
              ? "libOpenCL.so.1 (Debian: ocl-icd-libopencl1) and "
              : "";
      throw new OpenClException(
          ErrorCode.CL_PLATFORM_NOT_FOUND_KHR.value,
          "no OpenCL device was found; install "
              + loader
              + "your GPU's OpenCL driver, or PoCL for the CPU (Debian: pocl-opencl-icd)");
    }
    return all;
  }

  static long nonNull(long raw) {
    if (raw == 0) {
      throw new IllegalArgumentException("the handle is NULL");
    }
    return raw;
  }

  static Handle owned(Platform platform, long raw) {
    return Handle.of(
        "device", raw, unused -> platform.driver.callIgnoringError(Cl.clReleaseDevice, raw, 0));
  }

  private int checkUnits(int units) {
    if (units < 1 || units > computeUnits()) {
      throw new IllegalArgumentException(
          "a part of " + name + " has 1 to " + computeUnits() + " compute units, not " + units);
    }
    return units;
  }

  private List<SubDevice> partition(long[] properties) {
    platform.driver.require(Cl.clCreateSubDevices);
    // Rusticl has no function for it, and the call would crash.
    if (number(PARTITION_MAX_SUB_DEVICES) == 0) {
      throw OpenClException.unsupported("partitioning", this);
    }
    long[] count = {0};
    platform.driver.call(Cl.clCreateSubDevices, handle, properties, 0, null, count);
    long[] ids = new long[(int) count[0]];
    platform.driver.call(Cl.clCreateSubDevices, handle, properties, ids.length, ids, null);
    return Arrays.stream(ids).mapToObj(id -> new SubDevice(platform, id)).toList();
  }

  private boolean answersTo(String choice) {
    String names = (name + "\n" + platform.name()).toLowerCase(Locale.ROOT);
    boolean isType =
        Arrays.stream(DeviceType.values()).anyMatch(type -> type.name().equalsIgnoreCase(choice));
    return isType
        ? type().name().equalsIgnoreCase(choice)
        : names.contains(choice.toLowerCase(Locale.ROOT));
  }

  private long number(int query) {
    try {
      return platform.driver.number(Cl.clGetDeviceInfo, handle, query);
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  private String text(int query) {
    try {
      return platform.driver.text(Cl.clGetDeviceInfo, handle, query);
    } finally {
      Reference.reachabilityFence(this);
    }
  }
}
