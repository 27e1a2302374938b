package org.prejni.opencl;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.prejni.opencl.internal.driver.Cl;
import org.prejni.opencl.internal.driver.Driver;
import org.prejni.opencl.internal.driver.Handle;
import org.prejni.opencl.internal.driver.PublicTypes;
import org.prejni.opencl.internal.driver.Status;

/** An installed OpenCL driver. */
public final class Platform {
  private static final int VERSION = 0x901;
  private static final int NAME = 0x902;
  private static final int VENDOR = 0x903;
  private static final int EXTENSIONS = 0x904;
  private static final Pattern VERSION_NUMBER = Pattern.compile("OpenCL (\\d)\\.(\\d)");
  private static final Map<Long, Platform> KNOWN = new ConcurrentHashMap<>();

  /**
   * Held while a driver may be starting: PoCL shows a second thread no devices, or half-made ones.
   * A literal is one object in the whole JVM, so copies of the binding in other loaders hold it
   * too.
   */
  private static final Object STARTING = "org.prejni.opencl: a driver is starting";

  private static final PublicTypes TYPES =
      new PublicTypes() {
        @Override
        public RuntimeException callFailed(String call, int code) {
          return OpenClException.of(call, code);
        }

        @Override
        public RuntimeException unsupported(String message) {
          return new OpenClException(Status.INVALID_OPERATION, message);
        }

        @Override
        public Handle handleOf(Object owner) {
          return ((Resource) owner).handle;
        }
      };

  /** For calls that come before any platform is known. */
  static final Driver LOADER = new Driver("the ICD loader", 10, TYPES);

  final Driver driver;
  private final long raw;

  private Platform(long raw) {
    this.raw = raw;
    String name = name();
    Matcher number = VERSION_NUMBER.matcher(version());
    int version = number.lookingAt() ? Integer.parseInt(number.group(1) + number.group(2)) : 10;
    this.driver = new Driver(name, version, TYPES);
  }

  static Platform of(long raw) {
    return KNOWN.computeIfAbsent(raw, Platform::new);
  }

  /** Returns the platforms, in the ICD loader's order; none if no driver is installed. */
  public static List<Platform> all() {
    if (Cl.clGetPlatformIDs.address == 0) {
      return List.of();
    }
    long[] count = {0};
    int code = start(LOADER, Cl.clGetPlatformIDs, 0, null, count);
    if (code == ErrorCode.CL_PLATFORM_NOT_FOUND_KHR.value || (code == 0 && count[0] == 0)) {
      return List.of();
    }
    LOADER.check(Cl.clGetPlatformIDs, code);
    long[] ids = new long[(int) count[0]];
    LOADER.call(Cl.clGetPlatformIDs, ids.length, ids, null);
    return Arrays.stream(ids).mapToObj(Platform::of).toList();
  }

  public List<Device> devices() {
    return devices(DeviceType.ALL);
  }

  public List<Device> devices(DeviceType type) {
    long[] count = {0};
    int code = start(driver, Cl.clGetDeviceIDs, raw, type.bits, 0, null, count);
    if (code == ErrorCode.CL_DEVICE_NOT_FOUND.value || (code == 0 && count[0] == 0)) {
      return List.of();
    }
    LOADER.check(Cl.clGetDeviceIDs, code);
    long[] ids = new long[(int) count[0]];
    driver.call(Cl.clGetDeviceIDs, raw, type.bits, ids.length, ids, null);
    return Arrays.stream(ids).mapToObj(id -> new Device(this, id)).toList();
  }

  private static int start(Driver driver, Cl function, @Nullable Object... arguments) {
    driver.enter();
    try {
      synchronized (STARTING) {
        return (int) driver.invoke(function, arguments);
      }
    } finally {
      driver.leave();
    }
  }

  public String name() {
    return text(NAME);
  }

  public String vendor() {
    return text(VENDOR);
  }

  /** Returns the driver's own words, as in "OpenCL 3.0 PoCL 3.1". */
  public String version() {
    return text(VERSION);
  }

  /** Tells whether the platform has this version of OpenCL, or a later one. */
  public boolean supports(int major, int minor) {
    return driver.version >= major * 10 + minor;
  }

  public Set<String> extensions() {
    return words(text(EXTENSIONS));
  }

  /** Returns any {@code CL_PLATFORM_*} value, in native byte order. */
  public ByteBuffer info(int name) {
    return driver.info(Cl.clGetPlatformInfo, raw, name);
  }

  /** Returns the {@code cl_platform_id}. */
  public long handle() {
    return raw;
  }

  @Override
  public String toString() {
    return name();
  }

  static Set<String> words(String list) {
    return Arrays.stream(list.split("\\s+"))
        .filter(word -> !word.isEmpty())
        .collect(Collectors.toUnmodifiableSet());
  }

  private String text(int name) {
    return LOADER.text(Cl.clGetPlatformInfo, raw, name);
  }
}
