package org.prejni.tests.opencl;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.prejni.opencl.CommandQueue;
import org.prejni.opencl.Context;
import org.prejni.opencl.Device;
import org.prejni.opencl.DeviceType;
import org.prejni.opencl.Dispatch;
import org.prejni.opencl.Event;
import org.prejni.opencl.Program;
import org.prejni.tests.support.Build;
import org.prejni.tests.support.Jdk;
import org.prejni.tests.support.Jvm;
import org.prejni.tests.support.Outcome;

/** What takes a JVM to itself: choosing a device, exiting, and the examples. */
class ProcessTest {
  @TempDir Path folder;

  static final class PrintsItsDevice {
    public static void main(String[] arguments) {
      try (Context context = Context.create()) {
        System.out.println("chose " + context.device().platform());
      }
    }
  }

  static final class BuildsForOneDevice {
    public static void main(String[] arguments) {
      try (Context context = Context.create(DeviceType.CPU)) {
        assertEquals(2, context.devices().size());
        Device second = context.devices().get(1);
        Program built = context.source("kernel void f() {}").devices(second).build();
        assertEquals(Set.of(second), built.binaries().keySet());
        Program loaded = context.binaries(built.binaries()).build();
        System.out.println("wrapped for " + context.wrapProgram(loaded.handle()).devices().size());
      }
    }
  }

  static final class ExitsMidway {
    public static void main(String[] arguments) throws InterruptedException {
      Context context = Context.create();
      CommandQueue queue = context.newQueue();
      CountDownLatch calls = new CountDownLatch(1000);
      context.newUserEvent().onComplete(never -> System.out.println("unexpected"));
      again(queue, calls);
      calls.await();
    }

    private static void again(CommandQueue queue, CountDownLatch calls) {
      Event event = queue.launchNative(buffers -> calls.countDown());
      event.onComplete(Dispatch.INLINE, unused -> {});
      event.onComplete(unused -> again(queue, calls));
    }
  }

  @Test
  void withNoDriverTheMessageSaysWhatToInstall() {
    Jvm.on(Jdk.OLDEST)
        .environment("OCL_ICD_VENDORS", folder.toString())
        .run(PrintsItsDevice.class)
        .assertStatus(1)
        .assertPrinted("pocl-opencl-icd");
  }

  @Test
  void theEnvironmentChoosesTheDevice() {
    Jvm jvm = RealDriver.SYSTEM_POCL.on(Jdk.OLDEST, RealDriver.OCLGRIND);
    jvm.environment("PREJNI_OPENCL_DEVICE", "oclgrind")
        .run(PrintsItsDevice.class)
        .assertPrinted("chose Oclgrind");
    jvm.environment("PREJNI_OPENCL_DEVICE", "Portable")
        .run(PrintsItsDevice.class)
        .assertPrinted("chose Portable");
    jvm.environment("PREJNI_OPENCL_DEVICE", "2")
        .run(PrintsItsDevice.class)
        .assertStatus(1)
        .assertPrinted("matches no device")
        .assertPrinted("1: ");
  }

  @Test
  void aProgramMayBeForSomeOfTheDevices() {
    buildForOneDevice(RealDriver.CONDA_POCL).assertPrinted("wrapped for 1");
    // This one reports a program as built for every device.
    buildForOneDevice(RealDriver.SYSTEM_POCL);
  }

  private static Outcome buildForOneDevice(RealDriver pocl) {
    Jvm jvm = pocl.on(Jdk.OLDEST).environment("POCL_DEVICES", "basic pthread");
    return jvm.run(BuildsForOneDevice.class).assertClean();
  }

  @Test
  void theJvmExitsWithCallbacksInFlight() {
    RealDriver.SYSTEM_POCL.on(Jdk.OLDEST).run(ExitsMidway.class).assertClean();
    RealDriver.CONDA_POCL.on(Jdk.NEWEST).run(ExitsMidway.class).assertClean();
  }

  @Test
  void theJarsManifestListsEveryMemberOfTheTable() {

    Outcome outcome =
        RealDriver.SYSTEM_POCL
            .on(Jdk.OLDEST)
            .agent("report")
            .run(PrintsItsDevice.class)
            .assertClean();
    outcome.assertPrinted("long address").assertPrinted("resolved ahead, 0 on demand");
  }

  @ParameterizedTest
  @ValueSource(strings = {"Saxpy", "MatrixMultiply", "Mandelbrot", "Pipeline"})
  void theExamplesVerifyTheirResults(String name) {
    String source = Build.source().resolve("examples/opencl/" + name + ".java").toString();
    Outcome.of(
            RealDriver.SYSTEM_POCL
                .on(Jdk.OLDEST)
                .options("-XX:TieredStopAtLevel=1")
                .process(source, folder.resolve("out.png").toString()))
        .assertClean()
        .assertPrinted("verified");
  }
}
