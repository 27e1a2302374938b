package org.prejni.opencl.internal.driver;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.function.Supplier;

/** What some drivers need of builds, and get wrong about kernels, by the platform's name. */
public final class CompilerQuirks {
  private static final String RUSTICL = "rusticl";
  private static final byte[] RUSTICL_MAGIC = RUSTICL.getBytes(StandardCharsets.US_ASCII);
  private static final int RUSTICL_HEADER = 12;

  private CompilerQuirks() {}

  /**
   * Returns options to put before those of a compilation. Mesa 22 links only SPIR-V modules of one
   * version, and gives a later one to a module whose signed arithmetic is marked as not wrapping.
   */
  public static String compileOptions(String platform) {
    return platform.equals(RUSTICL) ? "-fwrapv " : "";
  }

  /** Corrects {@code CL_KERNEL_LOCAL_MEM_SIZE}: Mesa 22 counts a kernel's own arrays twice. */
  public static long localMemory(String platform, Supplier<String> driverVersion, long reported) {
    return platform.equals(RUSTICL) && driverVersion.get().startsWith("22.")
        ? reported / 2
        : reported;
  }

  /**
   * Tells whether the driver would abort the process on this binary. Rusticl does for its first
   * format: the number 1, the size of the SPIR-V, the binary's type, and the SPIR-V. The format
   * that begins with its name, it checks itself.
   */
  public static boolean abortsOn(String platform, byte[] binary) {
    if (!platform.equals(RUSTICL)
        || Arrays.equals(Arrays.copyOf(binary, RUSTICL_MAGIC.length), RUSTICL_MAGIC)) {
      return false;
    }
    ByteBuffer header = ByteBuffer.wrap(binary).order(ByteOrder.nativeOrder());
    return binary.length <= RUSTICL_HEADER
        || header.getInt() != 1
        || header.getInt() != binary.length - RUSTICL_HEADER;
  }
}
