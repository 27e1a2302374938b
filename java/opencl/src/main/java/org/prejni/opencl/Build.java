package org.prejni.opencl;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.prejni.opencl.internal.command.CheckedFuture;
import org.prejni.opencl.internal.driver.Driver;

/** The making of one program, on this thread or another. Closing the context waits for it. */
final class Build {
  final CompletableFuture<Program> result = new CheckedFuture<>();

  private final Context context;
  private final Supplier<Program> steps;

  Build(Context context, Supplier<Program> steps) {
    this.context = context;
    this.steps = steps;
  }

  static long[] ids(List<Device> devices) {
    return devices.stream().mapToLong(device -> device.handle.raw).toArray();
  }

  static boolean isBuilt(Driver driver, long raw, Device device) {
    try {
      return BuildCall.isBuilt(driver, raw, device);
    } catch (OpenClException e) {
      // The answer for a device that is not among the program's.
      if (e.code() != ErrorCode.CL_INVALID_DEVICE.value) {
        throw e;
      }
      return false;
    }
  }

  Program run() {
    context.builds.add(this);
    try {
      return context.create(steps);
    } finally {
      context.builds.remove(this);
    }
  }

  CompletableFuture<Program> start() {
    context.builds.add(this);
    try {
      context.callbacks.queueBlocking(this::complete);
    } catch (RuntimeException | Error e) {
      context.builds.remove(this);
      throw e;
    }
    return result;
  }

  private void complete() {
    try {
      Program program = run();
      if (!result.complete(program)) {
        program.close();
      }
    } catch (RuntimeException | Error e) {
      result.completeExceptionally(e);
    }
  }
}
