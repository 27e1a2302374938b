package org.prejni.opencl;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.prejni.opencl.internal.driver.Cl;
import org.prejni.opencl.internal.driver.Frame;
import org.prejni.opencl.internal.driver.Holds;

/**
 * Chooses how to make a program. Every build makes a new one, or throws a {@link BuildException}.
 * The option {@code -cl-kernel-arg-info} is added, so that launches can check their arguments.
 */
public final class ProgramBuilder {
  private final Context context;

  /** Creates the {@code cl_program}; null for a link. */
  private final @Nullable LongSupplier creator;

  private final List<Program> parts;
  private final Map<String, String> headers = new LinkedHashMap<>();
  private List<Device> devices;
  private String options = "";

  private ProgramBuilder(
      Context context, @Nullable LongSupplier creator, List<Program> parts, List<Device> devices) {
    this.context = context;
    this.creator = creator;
    this.parts = parts;
    this.devices = devices;
  }

  static ProgramBuilder ofSource(Context context, String source) {
    byte[] text = Frame.terminated(source);
    return new ProgramBuilder(
        context, () -> Build.fromSource(context, text), List.of(), context.devices());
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
    return new ProgramBuilder(context, creator, List.of(), devices);
  }

  static ProgramBuilder ofIl(Context context, byte[] module) {
    byte[] copy = module.clone();
    return new ProgramBuilder(
        context,
        () -> context.driver.create(Cl.clCreateProgramWithIL, context.scope, copy, copy.length),
        List.of(),
        context.devices());
  }

  static ProgramBuilder ofParts(Context context, List<Program> parts) {
    if (parts.isEmpty()) {
      throw new IllegalArgumentException("a link needs one or more compiled programs");
    }
    parts.forEach(context::own);
    return new ProgramBuilder(context, null, parts, parts.get(0).devices());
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

  /** Supplies a file that the source includes, for {@link #compile}. */
  public ProgramBuilder header(String name, String source) {
    headers.put(Objects.requireNonNull(name, "name"), Objects.requireNonNull(source, "source"));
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
    if (!headers.isEmpty()) {
      throw new IllegalStateException("only compile() takes headers; link its result");
    }
    return plan(creator == null ? Cl.clLinkProgram : Cl.clBuildProgram);
  }

  private Build compiling() {
    if (creator == null) {
      throw new IllegalStateException("a link cannot be compiled; call build()");
    }
    return plan(Cl.clCompileProgram);
  }

  private Build plan(Cl call) {
    context.driver.require(call);
    context.scope.checked();
    return new Build(context, call, creator, parts, Map.copyOf(headers), devices, options);
  }
}
