package org.prejni.opencl;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.prejni.opencl.internal.command.Callbacks;
import org.prejni.opencl.internal.driver.Cl;
import org.prejni.opencl.internal.driver.Driver;
import org.prejni.opencl.internal.driver.Holds;
import org.prejni.opencl.internal.driver.Native;

/** A built, compiled or linked program. Its kernels outlive it. */
public final class Program extends Resource {
  private static final int PARENT_DEVICE = 0x1042;
  private static final int DEVICES = 0x1163;
  private static final int SOURCE = 0x1164;
  private static final int BINARY_SIZES = 0x1165;
  private static final int BINARIES = 0x1166;
  private static final int KERNEL_NAMES = 0x1168;
  private static final int BUILD_OPTIONS = 0x1182;
  static final int BUILD_LOG = 0x1183;

  private final List<Device> devices;

  /** Of a program that was compiled here and is still to be linked; otherwise null. */
  volatile @Nullable ProgramSource source;

  /** Of the compilation, if one build has compiled and linked. */
  volatile Map<Device, String> compilerLogs = Map.of();

  /** Set by the build. A wrapped program has none until a kernel needs them. */
  volatile @Nullable ParameterTypes types;

  Program(Context context, long raw, List<Device> devices) {
    super(context, "program", raw, Cl.clReleaseProgram);
    this.devices = devices;
  }

  /** Returns the devices that it was built for. */
  public List<Device> devices() {
    return devices;
  }

  public Kernel kernel(String name) {
    Objects.requireNonNull(name, "name");
    try {
      return context.create(
          () ->
              Kernel.adopt(
                  context,
                  context.driver.create(Cl.clCreateKernel, this, name),
                  devices,
                  this::parameterTypes));
    } catch (OpenClException e) {
      if (e.code() != ErrorCode.CL_INVALID_KERNEL_NAME.value || context.driver.version < 12) {
        throw e;
      }
      throw new OpenClException(
          e.code(),
          "clCreateKernel failed: CL_INVALID_KERNEL_NAME; the program has no kernel \""
              + name
              + "\"; it has "
              + kernelNames());
    }
  }

  /** Needs OpenCL 1.2. */
  public List<String> kernelNames() {
    context.driver.require("CL_PROGRAM_KERNEL_NAMES", 12);
    String names = context.driver.text(Cl.clGetProgramInfo, this, KERNEL_NAMES);
    return names.isEmpty() ? List.of() : List.of(names.split(";"));
  }

  /** Returns the compiler's messages, such as warnings. */
  public String log(Device device) {
    return compilerLogs.getOrDefault(context.own(device), "") + buildInfo(device, BUILD_LOG);
  }

  /** Returns each device's binary, for {@link Context#binaries}. */
  public Map<Device, byte[]> binaries() {
    Callbacks.checkMayBlock("Program.binaries");
    Driver driver = context.driver;
    try (Holds holds = new Holds()) {
      long raw = holdIn(holds);
      long[] ids = driver.numbers(Cl.clGetProgramInfo, raw, DEVICES);
      long[] sizes = driver.numbers(Cl.clGetProgramInfo, raw, BINARY_SIZES);
      if (sizes.length < ids.length && sizes.length == devices.size()) {
        // PoCL 3 names every device of the context, but has binaries for the build's alone.
        ids = Build.ids(devices);
      }
      long[] addresses = Arrays.stream(sizes).map(holds::allocate).toArray();
      driver.call(
          Cl.clGetProgramInfo,
          raw,
          BINARIES,
          addresses.length * Long.BYTES,
          addresses.clone(),
          null);
      Map<Device, byte[]> binaries = new LinkedHashMap<>();
      for (Device device : devices) {
        int i = placeOf(device, ids);
        if (i >= 0 && i < sizes.length && sizes[i] > 0) {
          binaries.put(device, Native.bytes(addresses[i], sizes[i]));
        }
      }
      return binaries;
    }
  }

  /** Returns any value of {@code clGetProgramInfo} but the binaries, in native byte order. */
  public ByteBuffer info(int name) {
    if (name == BINARIES) {
      throw new IllegalArgumentException(
          "CL_PROGRAM_BINARIES writes through pointers; call binaries()");
    }
    return context.driver.info(Cl.clGetProgramInfo, this, name);
  }

  /** The caller holds the context open. */
  ParameterTypes parameterTypes() {
    ParameterTypes known = types;
    if (known == null) {
      Callbacks.checkMayBlock("making a kernel of a wrapped program with typedefs or structs");
      known = ParameterTypes.orElse(this::typesFromDriversSource, ParameterTypes.NONE);
      types = known;
    }
    return known;
  }

  private ParameterTypes typesFromDriversSource() {
    String text = context.driver.text(Cl.clGetProgramInfo, this, SOURCE);
    List<String> options =
        devices.stream().map(device -> buildInfo(device, BUILD_OPTIONS)).distinct().toList();
    return text.isEmpty() || options.size() != 1
        ? ParameterTypes.NONE
        : ParameterTypes.ofBuild(this, new ProgramSource(text, Map.of(), options.get(0)));
  }

  private String buildInfo(Device device, int name) {
    return context.driver.text(Cl.clGetProgramBuildInfo, this, device.handle.raw, name);
  }

  /** Returns -1 if it has none. PoCL lists a sub-device's parent in its place. */
  private int placeOf(Device device, long[] ids) {
    Driver driver = context.driver;
    List<Long> listed = Arrays.stream(ids).boxed().toList();
    long id = device.handle.raw;
    while (id != 0 && !listed.contains(id) && driver.version >= 12) {
      id = driver.number(Cl.clGetDeviceInfo, id, PARENT_DEVICE);
    }
    return listed.indexOf(id);
  }
}
