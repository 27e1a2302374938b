package org.prejni.opencl;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.prejni.opencl.internal.driver.Cl;
import org.prejni.opencl.internal.driver.Driver;
import org.prejni.opencl.internal.driver.Frame;
import org.prejni.opencl.internal.driver.Holds;
import org.prejni.opencl.internal.driver.Native;
import org.prejni.opencl.internal.driver.Trampoline;

/** One build, compilation or link, from its call until the driver has finished with it. */
final class Build {
  private static final int BUILD_STATUS = 0x1181;
  private static final int SUCCESS = 0;
  private static final int ERROR = -2;
  private static final int IN_PROGRESS = -3;
  private static final long POLL_MILLIS = 20;

  private final Context context;
  private final Driver driver;
  private final Cl call;
  private final @Nullable LongSupplier creator;
  private final List<Program> parts;
  private final Map<String, String> headers;
  private final List<Device> devices;
  private final String options;
  private final CountDownLatch notified = new CountDownLatch(1);
  final CompletableFuture<Program> result = new CheckedFuture<>();

  /** Read in the callback: after a failed link, PoCL frees the program before it returns. */
  private volatile Map<Device, String> linkLogs = Map.of();

  Build(
      Context context,
      Cl call,
      @Nullable LongSupplier creator,
      List<Program> parts,
      Map<String, String> headers,
      List<Device> devices,
      String options) {
    this.context = context;
    this.driver = context.driver;
    this.call = call;
    this.creator = creator;
    this.parts = parts;
    this.headers = headers;
    this.devices = devices;
    this.options =
        driver.version >= 12 && call != Cl.clLinkProgram
            ? "-cl-kernel-arg-info " + options
            : options;
  }

  static long fromSource(Context context, byte[] terminated) {
    try (Holds holds = new Holds()) {
      return context.driver.create(
          Cl.clCreateProgramWithSource,
          context.scope,
          1,
          new long[] {holds.copy(terminated)},
          null);
    }
  }

  static long[] ids(List<Device> devices) {
    return devices.stream().mapToLong(device -> device.handle.raw).toArray();
  }

  static boolean isBuilt(Driver driver, long raw, Device device) {
    try {
      return status(driver, raw, device) == SUCCESS;
    } catch (OpenClException e) {
      // The answer for a device that is not among the program's.
      if (e.code() != ErrorCode.CL_INVALID_DEVICE.value) {
        throw e;
      }
      return false;
    }
  }

  /** {@code program} is a raw handle or a {@link Program}. */
  private static int status(Driver driver, Object program, Device device) {
    return (int) driver.number(Cl.clGetProgramBuildInfo, program, device.handle.raw, BUILD_STATUS);
  }

  Program run() {
    context.builds.add(this);
    try {
      return context.create(this::make);
    } finally {
      context.builds.remove(this);
    }
  }

  CompletableFuture<Program> start() {
    context.builds.add(this);
    context.callbacks.queueBlocking(
        () -> {
          try {
            Program program = run();
            if (!result.complete(program)) {
              program.close();
            }
          } catch (RuntimeException | Error e) {
            result.completeExceptionally(e);
          }
        });
    return result;
  }

  private Program make() {

    Thread thread = Thread.currentThread();
    long token =
        Native.DISPATCHER.inlineOnce(
            (program, b, c) -> {
              if (call == Cl.clLinkProgram
                  && program != 0
                  && thread.equals(Thread.currentThread())) {
                linkLogs = logs(program);
              }
              notified.countDown();
              return 0;
            });
    Program program = null;
    try (Holds holds = new Holds()) {
      long[] error = {0};
      if (creator == null) {
        long[] inputs = parts.stream().mapToLong(resource -> resource.holdIn(holds)).toArray();
        long raw =
            Driver.guarded(
                () ->
                    driver.invoke(
                        call,
                        context.scope.raw,
                        devices.size(),
                        ids(devices),
                        options.isEmpty() ? null : options,
                        inputs.length,
                        inputs,
                        Trampoline.OBJECT.address,
                        token,
                        error));
        program = raw == 0 ? null : new Program(context, raw, devices);
        if (program != null) {
          program.holdIn(holds);
        }
      } else {
        program = new Program(context, Driver.guarded(creator), devices);
        long raw = program.holdIn(holds);
        error[0] = Driver.guarded(() -> buildOrCompile(raw, token, holds));
      }
      int code = (int) error[0];
      if (program == null) {
        throw new BuildException(call, code == 0 ? failureCode() : code, linkLogs);
      }
      if (code == 0 && !awaitSuccess(program.handle.raw)) {
        code = failureCode();
      }
      if (code != 0) {
        throw new BuildException(call, code, logs(program.handle.raw));
      }
      return program;
    } catch (RuntimeException | Error e) {
      if (program != null) {
        program.close();
      }
      throw e;
    } finally {
      Native.DISPATCHER.cancel(token);
    }
  }

  private long buildOrCompile(long program, long token, Holds holds) {
    if (call == Cl.clBuildProgram) {
      return driver.invoke(
          call, program, devices.size(), ids(devices), options, Trampoline.OBJECT.address, token);
    }
    long[] names = new long[headers.size()];
    long[] sources = new long[names.length];
    int i = 0;
    for (Map.Entry<String, String> header : headers.entrySet()) {
      names[i] = holds.copy(Frame.terminated(header.getKey()));
      try (Program source =
          new Program(context, fromSource(context, Frame.terminated(header.getValue())), devices)) {
        sources[i++] = source.holdIn(holds);
      }
    }
    return driver.invoke(
        call,
        program,
        devices.size(),
        ids(devices),
        options,
        names.length,
        sources,
        names,
        Trampoline.OBJECT.address,
        token);
  }

  /** Trusts the status over the callback, which may come early, late or never. */
  private boolean awaitSuccess(long program) {
    boolean interrupted = false;
    try {
      while (true) {
        boolean wasNotified = notified.getCount() == 0;
        boolean ended = true;
        boolean good = true;
        for (Device device : devices) {
          int status = status(driver, program, device);
          ended &= status == SUCCESS || status == ERROR || (wasNotified && status != IN_PROGRESS);
          good &= status != ERROR;
        }
        if (ended) {
          return good;
        }
        // Gives up once the context has been closed.
        context.scope.checked();
        try {
          if (wasNotified) {
            Thread.sleep(POLL_MILLIS);
          } else {
            var unused = notified.await(POLL_MILLIS, TimeUnit.MILLISECONDS);
          }
        } catch (InterruptedException e) {
          interrupted = true;
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private int failureCode() {
    return switch (call) {
      case clLinkProgram -> ErrorCode.CL_LINK_PROGRAM_FAILURE.value;
      case clCompileProgram -> ErrorCode.CL_COMPILE_PROGRAM_FAILURE.value;
      default -> ErrorCode.CL_BUILD_PROGRAM_FAILURE.value;
    };
  }

  private Map<Device, String> logs(long program) {
    Map<Device, String> logs = new LinkedHashMap<>();
    for (Device device : devices) {
      try {
        String log =
            driver.text(Cl.clGetProgramBuildInfo, program, device.handle.raw, Program.BUILD_LOG);
        if (!log.isBlank()) {
          logs.put(device, log);
        }
      } catch (OpenClException e) {
        logs.put(device, "no log: " + e.getMessage());
      }
    }
    return logs;
  }
}
