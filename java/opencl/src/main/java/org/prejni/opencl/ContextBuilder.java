package org.prejni.opencl;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.prejni.opencl.internal.command.Callbacks;
import org.prejni.opencl.internal.driver.Cl;
import org.prejni.opencl.internal.driver.Driver;
import org.prejni.opencl.internal.driver.Holds;
import org.prejni.opencl.internal.driver.Native;
import org.prejni.opencl.internal.driver.Scope;
import org.prejni.opencl.internal.driver.Trampoline;

/** Chooses a context's devices, properties and listeners. Start with {@link Context#builder}. */
public final class ContextBuilder {
  private static final long PLATFORM = 0x1084;
  private static final long PRINTF_CALLBACK_ARM = 0x40B0;
  private static final long PRINTF_BUFFERSIZE_ARM = 0x40B1;
  private static final long PRINTF_BUFFER_SIZE = 1 << 20;

  private final Map<Long, Long> properties = new LinkedHashMap<>();
  private Supplier<List<Device>> devices = () -> List.of(Device.preferred());
  private Consumer<? super Throwable> onException = Callbacks::log;
  private @Nullable Consumer<? super ContextError> onError;
  private @Nullable Consumer<? super String> onPrintf;

  ContextBuilder() {}

  /** Uses these devices, all of one platform, instead of {@link Device#preferred}. */
  public ContextBuilder devices(Device... chosen) {
    List<Device> list = List.of(chosen).stream().distinct().toList();
    if (list.stream().map(Device::platform).distinct().count() != 1) {
      throw new IllegalArgumentException(
          "a context needs one or more devices of one platform, not " + list);
    }
    devices = () -> list;
    return this;
  }

  /** Uses every device of this type, on the first platform that has any. */
  public ContextBuilder devices(DeviceType type) {
    Objects.requireNonNull(type, "type");
    devices =
        () -> {
          for (Platform platform : Platform.all()) {
            List<Device> found = platform.devices(type);
            if (!found.isEmpty()) {
              return found;
            }
          }
          throw new OpenClException(
              ErrorCode.CL_DEVICE_NOT_FOUND.value,
              "no device is of type " + type + "; there are " + Device.installed());
        };
    return this;
  }

  /** Adds a raw {@code cl_context_properties} pair. The driver gets it unchecked. */
  public ContextBuilder property(long name, long value) {
    if (name == 0) {
      throw new IllegalArgumentException("0 ends a list of properties; it is not a name");
    }
    properties.put(name, value);
    return this;
  }

  /**
   * Listens to the errors that the driver reports. {@link ContextError} has ready-made listeners.
   */
  public ContextBuilder onError(Consumer<? super ContextError> listener) {
    onError = Objects.requireNonNull(listener, "listener");
    return this;
  }

  /**
   * Receives what kernels print. That needs {@code cl_arm_printf} or {@code clSetPrintfCallback};
   * with neither, {@link #create} throws.
   */
  public ContextBuilder onPrintf(Consumer<? super String> listener) {
    onPrintf = Objects.requireNonNull(listener, "listener");
    return this;
  }

  /** Receives what this context's callbacks throw. By default it is logged. */
  public ContextBuilder onException(Consumer<? super Throwable> handler) {
    onException = Objects.requireNonNull(handler, "handler");
    return this;
  }

  public Context create() {
    Callbacks.checkMayBlock("creating a context");
    List<Device> chosen = devices.get();
    Platform platform = chosen.get(0).platform();
    Driver driver = platform.driver;
    Map<Long, Long> all = new LinkedHashMap<>(Map.of(PLATFORM, platform.handle()));
    all.putAll(properties);
    long setPrintfCallback = onPrintf == null ? 0 : preparePrintf(chosen, all);
    long[] list = new long[2 * all.size() + 1];
    int next = 0;
    for (Map.Entry<Long, Long> property : all.entrySet()) {
      list[next++] = property.getKey();
      list[next++] = property.getValue();
    }

    Callbacks callbacks = new Callbacks(onException);
    long token =
        Native.DISPATCHER.inline(new ContextMessages(callbacks, onError, onPrintf)::receive);
    Holds holds = new Holds();
    Runnable afterRelease =
        () -> {
          Native.DISPATCHER.cancel(token);
          holds.close();
        };
    long raw;
    try {
      long[] ids = chosen.stream().mapToLong(device -> holds.add(device.handle)).toArray();
      // The loader refuses user data without a function, so printf needs the error callback too.
      raw =
          driver.create(Cl.clCreateContext, list, ids.length, ids, Trampoline.ERROR.address, token);
    } catch (RuntimeException e) {
      afterRelease.run();
      throw e;
    }
    Context context = new Context(chosen, new Scope(driver, raw, afterRelease), callbacks);
    if (setPrintfCallback != 0) {
      int code = (int) Native.call(setPrintfCallback, raw, Trampoline.PRINTF.address, token, 0);
      if (code != 0) {
        context.close();
        throw OpenClException.of("clSetPrintfCallback", code);
      }
    }
    return context;
  }

  /** Adds Arm's properties and returns 0, or returns {@code clSetPrintfCallback}. */
  private static long preparePrintf(List<Device> chosen, Map<Long, Long> properties) {
    if (chosen.stream().allMatch(device -> device.extensions().contains("cl_arm_printf"))) {
      properties.put(PRINTF_CALLBACK_ARM, Trampoline.ARM_PRINTF.address);
      properties.putIfAbsent(PRINTF_BUFFERSIZE_ARM, PRINTF_BUFFER_SIZE);
      return 0;
    }
    Platform platform = chosen.get(0).platform();
    long function =
        platform.supports(1, 2)
            ? platform.driver.invoke(
                Cl.clGetExtensionFunctionAddressForPlatform,
                platform.handle(),
                "clSetPrintfCallback")
            : 0;
    if (function == 0) {
      throw new OpenClException(
          ErrorCode.CL_INVALID_OPERATION.value,
          "a printf callback is unsupported by "
              + platform
              + ", which has neither cl_arm_printf nor clSetPrintfCallback; leave out onPrintf, and"
              + " kernels print to stdout");
    }
    return function;
  }
}
