package org.prejni.opencl;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.function.LongToIntFunction;
import org.jspecify.annotations.Nullable;
import org.prejni.opencl.internal.driver.Cl;
import org.prejni.opencl.internal.driver.Driver;
import org.prejni.opencl.internal.driver.Holds;
import org.prejni.opencl.internal.driver.Native;

/** One call that builds, compiles or links, until the driver has finished with it. */
final class BuildCall {
  private static final int BUILD_STATUS = 0x1181;
  private static final int SUCCESS = 0;
  private static final int ERROR = -2;
  private static final int IN_PROGRESS = -3;
  private static final long POLL_MILLIS = 20;

  /** Makes the call, with a token for its callback. What it adds to the holds lasts to the end. */
  interface Invocation<T> {
    long invoke(T subject, long token, Holds holds);
  }

  private final Context context;
  private final Driver driver;
  private final Cl function;
  private final List<Device> devices;
  private final Holds holds = new Holds();
  private final CountDownLatch notified = new CountDownLatch(1);
  private @Nullable Program program;

  /** Read in the callback: after a failed link, PoCL frees the program before it returns. */
  private volatile Map<Device, String> linkLogs = Map.of();

  BuildCall(Context context, Cl function, List<Device> devices) {
    this.context = context;
    this.driver = context.driver;
    this.function = function;
    this.devices = devices;
  }

  static boolean isBuilt(Driver driver, long program, Device device) {
    return status(driver, program, device) == SUCCESS;
  }

  /** Returns the log of each device that left one. */
  static Map<Device, String> logs(Driver driver, long program, List<Device> devices) {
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

  /** For a function that is given the program, and returns an error code. */
  Program on(LongSupplier creator, Invocation<Long> call) {
    return run(
        token -> {
          long raw = adopt(creator.getAsLong());
          return (int) call.invoke(raw, token, holds);
        });
  }

  /** For a function that is given a place for the error code, and returns the program. */
  Program linking(Invocation<long[]> call) {
    return run(
        token -> {
          long[] error = {0};
          long raw = call.invoke(error, token, holds);
          if (raw != 0) {
            adopt(raw);
          }
          return (int) error[0];
        });
  }

  private long adopt(long raw) {
    program = new Program(context, raw, devices);
    return program.holdIn(holds);
  }

  private Program run(LongToIntFunction start) {
    Thread caller = Thread.currentThread();
    long token =
        Native.DISPATCHER.inlineOnce(
            (raw, b, c) -> {
              if (function == Cl.clLinkProgram
                  && raw != 0
                  && caller.equals(Thread.currentThread())) {
                linkLogs = logs(driver, raw, devices);
              }
              notified.countDown();
              return 0;
            });
    boolean isHandedOver = false;
    try {
      int code = start.applyAsInt(token);
      Program made = program;
      if (made == null) {
        throw new BuildException(function, code == 0 ? failureCode() : code, linkLogs);
      }
      long raw = made.handle.raw;
      try {
        code = code != 0 || awaitSuccess(raw) ? code : failureCode();
      } catch (InterruptedException e) {
        context.callbacks.queueBlocking(() -> releaseWhenEnded(raw, token));
        isHandedOver = true;
        caller.interrupt();
        throw new CancellationException("the wait for " + function + " was interrupted");
      }
      if (code != 0) {
        throw new BuildException(function, code, logs(driver, raw, devices));
      }
      return made;
    } catch (RuntimeException | Error e) {
      if (program != null) {
        program.close();
      }
      throw e;
    } finally {
      if (!isHandedOver) {
        end(token);
      }
    }
  }

  /** OpenCL cannot cancel a build, so one that nobody waits for keeps its inputs until it ends. */
  private void releaseWhenEnded(long raw, long token) {
    try {
      while (true) {
        try {
          awaitSuccess(raw);
          return;
        } catch (InterruptedException e) {
          // Meant for an earlier task of this thread.
        }
      }
    } catch (OpenClException | IllegalStateException e) {
      // The driver or the context is gone, and nobody wants the result.
    } finally {
      end(token);
    }
  }

  private void end(long token) {
    Native.DISPATCHER.cancel(token);
    holds.close();
  }

  /** Trusts the status over the callback, which may come early, late or never. */
  private boolean awaitSuccess(long raw) throws InterruptedException {
    while (true) {
      boolean wasNotified = notified.getCount() == 0;
      boolean ended = true;
      boolean good = true;
      for (Device device : devices) {
        int status = status(driver, raw, device);
        ended &= status == SUCCESS || status == ERROR || (wasNotified && status != IN_PROGRESS);
        good &= status != ERROR;
      }
      if (ended) {
        return good;
      }
      // Gives up once the context has been closed.
      context.scope.checked();
      if (wasNotified) {
        Thread.sleep(POLL_MILLIS);
      } else {
        var unused = notified.await(POLL_MILLIS, TimeUnit.MILLISECONDS);
      }
    }
  }

  private static int status(Driver driver, long program, Device device) {
    return (int) driver.number(Cl.clGetProgramBuildInfo, program, device.handle.raw, BUILD_STATUS);
  }

  private int failureCode() {
    return switch (function) {
      case clLinkProgram -> ErrorCode.CL_LINK_PROGRAM_FAILURE.value;
      case clCompileProgram -> ErrorCode.CL_COMPILE_PROGRAM_FAILURE.value;
      default -> ErrorCode.CL_BUILD_PROGRAM_FAILURE.value;
    };
  }
}
