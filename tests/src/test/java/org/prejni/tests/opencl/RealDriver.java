package org.prejni.tests.opencl;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.prejni.tests.support.Build;
import org.prejni.tests.support.Jdk;
import org.prejni.tests.support.Jvm;

/** An OpenCL driver that may be installed. Using one that is not skips the test. */
enum RealDriver {
  SYSTEM_POCL(Path.of("/etc/OpenCL/vendors/pocl.icd")),
  CONDA_POCL(Build.toolCache().resolve("pocl/etc/OpenCL/vendors/pocl.icd")),
  OCLGRIND(Path.of("/usr/lib/oclgrind/liboclgrind-rt-icd.so")),
  INTEL(Build.toolCache().resolve("intel-opencl/etc/OpenCL/vendors/intel-ocl-cpu.icd")),
  RUSTICL(Build.toolCache().resolve("rusticl/rusticl.icd"));

  private final Path file;

  RealDriver(Path file) {
    this.file = file;
  }

  /** Returns a JVM that sees this driver and the others, and no more. */
  Jvm on(Jdk jdk, RealDriver... others) {
    try {
      Path vendors = Files.createTempDirectory(Build.folder(), "vendors");
      vendors.toFile().deleteOnExit();
      addTo(vendors);
      for (RealDriver other : others) {
        other.addTo(vendors);
      }
      Jvm jvm = Jvm.on(jdk);
      if (this == INTEL || List.of(others).contains(INTEL)) {
        // It needs a newer C++ library than the system's, which Debian's JVM would load first.
        Path library = Build.toolCache().resolve("intel-opencl/lib/libstdc++.so.6");
        jvm.environment("LD_PRELOAD", library.toString());
      }
      return jvm.environment("OCL_ICD_VENDORS", vendors.toString())
          .environment("PREJNI_OPENCL_DEVICE", "")
          // Rusticl has no device until it is told to use the CPU: Mesa 22 and later ones differ.
          .environment("LP_CL", "1")
          .environment("RUSTICL_ENABLE", "llvmpipe")
          .environment("MESA_SHADER_CACHE_DIR", Build.folder().resolve("mesa-cache").toString())
          .environment(
              "POCL_CACHE_DIR", Build.folder().resolve("pocl-cache").resolve(name()).toString());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void addTo(Path vendors) throws IOException {
    assumeTrue(Files.exists(file), file + " is not installed");
    String library =
        file.toString().endsWith(".icd") ? Files.readString(file).strip() : file.toString();
    Files.writeString(vendors.resolve(name() + ".icd"), library + "\n").toFile().deleteOnExit();
  }
}
