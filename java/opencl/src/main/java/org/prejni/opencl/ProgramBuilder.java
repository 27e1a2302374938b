package org.prejni.opencl;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.prejni.opencl.internal.command.Callbacks;
import org.prejni.opencl.internal.driver.Cl;
import org.prejni.opencl.internal.driver.CompilerQuirks;
import org.prejni.opencl.internal.driver.Frame;
import org.prejni.opencl.internal.driver.Holds;

/**
 * Chooses how to make a program. Every build makes a new one, or throws a {@link BuildException}.
 * The option {@code -cl-kernel-arg-info} is added, so that launches can check their arguments.
 */
public final class ProgramBuilder {
  private final Context context;

  // A program comes from one of these: text, a maker of the cl_program, or parts to link.
  private final @Nullable String text;
  private final @Nullable LongSupplier creator;
  private final List<Program> parts;

  private final Map<String, String> headers = new LinkedHashMap<>();
  private List<Device> devices;
  private String options = "";

  private ProgramBuilder(
      Context context,
      @Nullable String text,
      @Nullable LongSupplier creator,
      List<Program> parts,
      List<Device> devices) {
    this.context = context;
    this.text = text;
    this.creator = creator;
    this.parts = parts;
    this.devices = devices;
  }

  static ProgramBuilder ofSource(Context context, String source) {
    return new ProgramBuilder(context, checked(source), null, List.of(), context.devices());
  }

  static ProgramBuilder ofBinaries(Context context, Map<Device, byte[]> binaries) {
    List<Device> devices = binaries.keySet().stream().map(context::own).toList();
    List<byte[]> copies =
        devices.stream()
            .map(device -> Objects.requireNonNull(binaries.get(device)).clone())
            .toList();
    if (copies.isEmpty() || copies.stream().anyMatch(binary -> binary.length == 0)) {
      throw new IllegalArgumentException(
          "a program needs one or more binaries, none of them empty");
    }
    LongSupplier creator =
        () -> {
          String platform = context.device().platform().name();
          if (copies.stream().anyMatch(binary -> CompilerQuirks.abortsOn(platform, binary))) {
            throw OpenClException.of(
                "clCreateProgramWithBinary", ErrorCode.CL_INVALID_BINARY.value);
          }
          try (Holds holds = new Holds()) {
            long[] sizes = copies.stream().mapToLong(binary -> binary.length).toArray();
            long[] addresses = copies.stream().mapToLong(holds::copy).toArray();
            return context.driver.create(
                Cl.clCreateProgramWithBinary,
                context.scope,
                sizes.length,
                Build.ids(devices),
                sizes,
                addresses,
                null);
          }
        };
    return new ProgramBuilder(context, null, creator, List.of(), devices);
  }

  static ProgramBuilder ofIl(Context context, byte[] module) {
    byte[] copy = module.clone();
    return new ProgramBuilder(
        context,
        null,
        () -> context.driver.create(Cl.clCreateProgramWithIL, context.scope, copy, copy.length),
        List.of(),
        context.devices());
  }

  static ProgramBuilder ofParts(Context context, List<Program> parts) {
    if (parts.isEmpty()) {
      throw new IllegalArgumentException("a link needs one or more compiled programs");
    }
    parts.forEach(context::own);
    return new ProgramBuilder(context, null, null, parts, parts.get(0).devices());
  }

  /** Sets the compiler's or linker's options, as in "-D TILE=16 -cl-fast-relaxed-math". */
  public ProgramBuilder options(String options) {
    this.options = Objects.requireNonNull(options, "options");
    return this;
  }

  /** Builds for only these of the context's devices. */
  public ProgramBuilder devices(Device... chosen) {
    if (chosen.length == 0) {
      throw new IllegalArgumentException("a program needs one or more devices");
    }
    devices = Arrays.stream(chosen).distinct().map(context::own).toList();
    return this;
  }

  /** Supplies a file that the source includes. Needs OpenCL 1.2. */
  public ProgramBuilder header(String name, String source) {
    headers.put(checked(name), checked(source));
    return this;
  }

  /** Makes a program whose kernels can run. */
  public Program build() {
    Callbacks.checkMayBlock("build");
    return building().run();
  }

  /** Builds on another thread, since drivers may block even when given a callback. */
  public CompletableFuture<Program> buildAsync() {
    return building().start();
  }

  /** Makes a program for {@link Context#link}. Needs OpenCL 1.2. */
  public Program compile() {
    Callbacks.checkMayBlock("compile");
    return compiling().run();
  }

  public CompletableFuture<Program> compileAsync() {
    return compiling().start();
  }

  private Build building() {
    BuildSteps steps = new BuildSteps(context, devices);
    String given = options;
    if (text != null) {
      ProgramSource source = new ProgramSource(text, Map.copyOf(headers), given);
      return plan(
          headers.isEmpty() ? Cl.clBuildProgram : Cl.clCompileProgram,
          () -> withTypes(steps.build(source), built -> ParameterTypes.ofBuild(built, source)));
    } else if (!headers.isEmpty()) {
      throw new IllegalStateException("only a program from source takes headers");
    } else if (creator != null) {
      LongSupplier loader = creator;
      return plan(
          Cl.clBuildProgram,
          () -> withTypes(steps.build(loader, given), built -> ParameterTypes.NONE));
    }
    return plan(
        Cl.clLinkProgram,
        () ->
            withTypes(
                steps.link(parts, given), built -> ParameterTypes.ofLink(built, parts, given)));
  }

  private Build compiling() {
    BuildSteps steps = new BuildSteps(context, devices);
    Map<String, String> files = Map.copyOf(headers);
    String given = options;
    LongSupplier loader = creator;
    if (text != null) {
      ProgramSource source = new ProgramSource(text, files, given);
      return plan(Cl.clCompileProgram, () -> steps.compile(source));
    } else if (loader == null) {
      throw new IllegalStateException("a link cannot be compiled; call build()");
    }
    return plan(Cl.clCompileProgram, () -> steps.compile(loader, files, given));
  }

  private Build plan(Cl needed, Supplier<Program> steps) {
    context.driver.require(needed);
    context.scope.checked();
    return new Build(context, steps);
  }

  /** Part of the build, because included files may change or go once it has returned. */
  private static Program withTypes(Program built, Function<Program, ParameterTypes> finder) {
    try {
      built.types = finder.apply(built);
      return built;
    } catch (RuntimeException | Error e) {
      built.close();
      throw e;
    }
  }

  /** Refuses a NUL at once, and drops the byte order mark that some editors write. */
  private static String checked(String text) {
    var unused = Frame.terminated(text);
    return text.startsWith("\uFEFF") ? text.substring(1) : text;
  }
}
