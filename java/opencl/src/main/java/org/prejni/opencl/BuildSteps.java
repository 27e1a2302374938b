package org.prejni.opencl;

import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import org.prejni.opencl.internal.driver.Cl;
import org.prejni.opencl.internal.driver.CompilerQuirks;
import org.prejni.opencl.internal.driver.Driver;
import org.prejni.opencl.internal.driver.Frame;
import org.prejni.opencl.internal.driver.Holds;
import org.prejni.opencl.internal.driver.Trampoline;

/**
 * Builds, compiles and links for some devices. Each step makes a new program and waits for it. The
 * caller holds the context open.
 */
final class BuildSteps {
  private final Context context;
  private final Driver driver;
  private final List<Device> devices;

  BuildSteps(Context context, List<Device> devices) {
    this.context = context;
    this.driver = context.driver;
    this.devices = devices;
  }

  /** Only {@code clCompileProgram} takes headers, so source that has any is compiled and linked. */
  Program build(ProgramSource source) {
    if (source.headers().isEmpty()) {
      return build(() -> create(source.text()), source.options());
    }
    try (Program compiled = compile(source)) {
      // The compiler has applied the options, and a linker refuses most of them.
      Program linked = link(List.of(compiled), "");
      linked.compilerLogs = BuildCall.logs(driver, compiled.handle.raw, devices);
      return linked;
    }
  }

  /** {@code creator} makes the {@code cl_program}. */
  Program build(LongSupplier creator, String options) {
    return new BuildCall(context, Cl.clBuildProgram, devices)
        .on(
            creator,
            (program, token, holds) ->
                driver.invoke(
                    Cl.clBuildProgram,
                    program,
                    devices.size(),
                    Build.ids(devices),
                    withArgumentInfo(options),
                    Trampoline.OBJECT.address,
                    token));
  }

  Program compile(ProgramSource source) {
    Program compiled = compile(() -> create(source.text()), source.headers(), source.options());
    compiled.source = source;
    return compiled;
  }

  Program compile(LongSupplier creator, Map<String, String> headers, String options) {
    String platform = context.device().platform().name();
    return new BuildCall(context, Cl.clCompileProgram, devices)
        .on(
            creator,
            (program, token, holds) -> {
              long[] names = new long[headers.size()];
              long[] sources = new long[names.length];
              int i = 0;
              for (Map.Entry<String, String> header : headers.entrySet()) {
                names[i] = holds.copy(Frame.terminated(header.getKey()));
                try (Program source = new Program(context, create(header.getValue()), devices)) {
                  sources[i++] = source.holdIn(holds);
                }
              }
              return driver.invoke(
                  Cl.clCompileProgram,
                  program,
                  devices.size(),
                  Build.ids(devices),
                  withArgumentInfo(CompilerQuirks.compileOptions(platform) + options),
                  names.length,
                  sources,
                  names,
                  Trampoline.OBJECT.address,
                  token);
            });
  }

  Program link(List<Program> parts, String options) {
    return new BuildCall(context, Cl.clLinkProgram, devices)
        .linking(
            (error, token, holds) ->
                driver.invoke(
                    Cl.clLinkProgram,
                    context.scope.raw,
                    devices.size(),
                    Build.ids(devices),
                    options.isEmpty() ? null : options,
                    parts.size(),
                    parts.stream().mapToLong(part -> part.holdIn(holds)).toArray(),
                    Trampoline.OBJECT.address,
                    token,
                    error));
  }

  private long create(String text) {
    try (Holds holds = new Holds()) {
      long[] texts = {holds.copy(Frame.terminated(text))};
      return driver.create(Cl.clCreateProgramWithSource, context.scope, 1, texts, null);
    }
  }

  private String withArgumentInfo(String options) {
    return driver.version >= 12 ? "-cl-kernel-arg-info " + options : options;
  }
}
