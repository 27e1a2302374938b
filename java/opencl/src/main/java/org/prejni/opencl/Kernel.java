package org.prejni.opencl;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.prejni.opencl.internal.command.KernelState;
import org.prejni.opencl.internal.command.Launch;
import org.prejni.opencl.internal.driver.Cl;
import org.prejni.opencl.internal.driver.CompilerQuirks;
import org.prejni.opencl.internal.driver.Driver;
import org.prejni.opencl.internal.driver.Frame;

/** A kernel function. Any number of threads may launch it at once. */
public final class Kernel extends Resource {
  private static final int FUNCTION_NAME = 0x1190;
  private static final int PROGRAM = 0x1194;
  private static final int WORK_GROUP_SIZE = 0x11B0;
  private static final int LOCAL_MEM_SIZE = 0x11B2;
  private static final int PREFERRED_WORK_GROUP_SIZE_MULTIPLE = 0x11B3;

  final Parameter[] parameters;

  final Launch.Target target;

  final @Nullable Object[] trailing;

  /** The bytes of local memory that it takes before any argument adds some. */
  final long ownLocalMemory;

  private final String name;

  private Kernel(
      Context context,
      long raw,
      String name,
      Parameter[] parameters,
      KernelState state,
      @Nullable Object[] trailing,
      long ownLocalMemory) {
    super(context, "kernel", raw, Cl.clReleaseKernel);
    this.name = name;
    this.parameters = parameters;
    this.trailing = trailing;
    this.ownLocalMemory = ownLocalMemory;
    List<String> names = IntStream.range(0, parameters.length).mapToObj(this::describe).toList();
    this.target = new Launch.Target(context.scope, handle, state, name, names);
  }

  /**
   * Takes over a reference. The caller holds the context open. {@code devices} are those that it
   * was built for; none if its arguments may have been set, since they count as its local memory.
   */
  static Kernel adopt(
      Context context, long raw, List<Device> devices, Supplier<ParameterTypes> types) {
    Driver driver = context.driver;
    try {
      String name = driver.text(Cl.clGetKernelInfo, raw, FUNCTION_NAME);
      Parameter[] parameters = Parameter.query(driver, raw, Map.of());
      if (Arrays.stream(parameters).anyMatch(Parameter::needsCompiler)) {
        parameters = Parameter.query(driver, raw, types.get().of(name));
      }
      return new Kernel(
          context,
          raw,
          name,
          parameters,
          new KernelState(),
          new Object[0],
          devices.stream().mapToLong(device -> localMemory(driver, raw, device)).min().orElse(0));
    } catch (RuntimeException | Error e) {
      driver.callIgnoringError(Cl.clReleaseKernel, raw, 0);
      throw e;
    }
  }

  /** Takes over a reference to another library's kernel. The caller holds the context open. */
  static Kernel wrap(Context context, long raw) {
    Kernel kernel = adopt(context, raw, List.of(), () -> typesOfProgram(context, raw));
    kernel.target.state().share();
    return kernel;
  }

  private static ParameterTypes typesOfProgram(Context context, long kernel) {
    try (Program program =
        context.wrapProgram(context.driver.number(Cl.clGetKernelInfo, kernel, PROGRAM))) {
      return program.parameterTypes();
    }
  }

  /** Returns 0 if the driver does not tell. */
  private static long localMemory(Driver driver, long raw, Device device) {
    long[] bytes = {0};
    driver.invoke(
        Cl.clGetKernelWorkGroupInfo,
        raw,
        device.handle.raw,
        LOCAL_MEM_SIZE,
        Long.BYTES,
        bytes,
        null);
    return corrected(device, bytes[0]);
  }

  private static long corrected(Device device, long localMemory) {
    return CompilerQuirks.localMemory(device.platform().name(), device::driverVersion, localMemory);
  }

  @Override
  public long handle() {
    target.state().share();
    return super.handle();
  }

  public String name() {
    return name;
  }

  /** Returns how many arguments a launch passes; fixed trailing ones do not count. */
  public int parameterCount() {
    return parameters.length - trailing.length;
  }

  /** Returns a parameter's name, or "" if the driver does not tell. */
  public String parameterName(int index) {
    return parameters[index].name;
  }

  /** Returns a parameter's type, as in "float4*", or "" if the driver does not tell. */
  public String parameterType(int index) {
    return parameters[index].type;
  }

  public long maxWorkGroupSize(Device device) {
    return workGroupInfo(device, WORK_GROUP_SIZE).getLong();
  }

  public long preferredWorkGroupMultiple(Device device) {
    return workGroupInfo(device, PREFERRED_WORK_GROUP_SIZE_MULTIPLE).getLong();
  }

  /** Returns the bytes of local memory that a work-group uses. */
  public long localMemory(Device device) {
    return corrected(device, workGroupInfo(device, LOCAL_MEM_SIZE).getLong());
  }

  /** Returns any value of {@code clGetKernelInfo}, in native byte order. */
  public ByteBuffer info(int name) {
    return context.driver.info(Cl.clGetKernelInfo, this, name);
  }

  /** Returns any value of {@code clGetKernelWorkGroupInfo}, in native byte order. */
  public ByteBuffer workGroupInfo(Device device, int name) {
    return context.driver.info(
        Cl.clGetKernelWorkGroupInfo, this, context.own(device).handle.raw, name);
  }

  /** Returns a kernel, closed on its own, whose last arguments are these in every launch. */
  public Kernel withTrailing(@Nullable Object @Nullable ... last) {
    @Nullable Object[] all = Frame.append(last == null ? new Object[1] : last, trailing);
    if (all.length > parameters.length) {
      throw wrongCount(all.length - trailing.length);
    }
    return context.create(
        () -> {
          context.driver.call(Cl.clRetainKernel, this);
          Kernel fixed =
              new Kernel(
                  context, handle.raw, name, parameters, target.state(), all, ownLocalMemory);
          try {
            // Checks the values now, not at the first launch.
            var unused = fixed.arguments();
          } catch (RuntimeException e) {
            fixed.close();
            throw e;
          }
          return fixed;
        });
  }

  /**
   * Returns a new set of arguments, for launches that neither box nor check the same value twice.
   */
  public Arguments arguments() {
    return new Arguments(this);
  }

  @Override
  public String toString() {
    return name;
  }

  /** Names a parameter, as in "argument 0 (float a) of saxpy". */
  String describe(int index) {
    Parameter parameter = parameters[index];
    String declaration =
        parameter.type.isEmpty() ? "" : " (" + parameter.type + " " + parameter.name + ")";
    return "argument " + index + declaration + " of " + name;
  }

  IllegalArgumentException wrongCount(int given) {
    String declared =
        Arrays.stream(parameters, 0, parameterCount())
            .map(
                parameter -> parameter.type.isEmpty() ? "?" : parameter.type + " " + parameter.name)
            .collect(Collectors.joining(", "));
    return new IllegalArgumentException(
        name + "(" + declared + ") takes " + parameterCount() + " arguments, not " + given);
  }
}
