package org.prejni.tests.opencl;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.List;
import java.util.Map;
import org.prejni.opencl.BuildException;
import org.prejni.opencl.Context;
import org.prejni.opencl.Device;
import org.prejni.opencl.DeviceType;
import org.prejni.opencl.Kernel;
import org.prejni.opencl.OpenClException;
import org.prejni.opencl.Program;
import org.prejni.opencl.Range;
import org.prejni.opencl.SubDevice;
import org.prejni.tests.support.SpirV;

/** Devices, builds and links. */
final class ProgramScenarios extends Scenarios {
  private static final String CALLER =
      "#include \"twice.h\"\nkernel void call(global int *out) { *out = twice(SEED); }";
  private static final String HEADER = "int twice(int x);";

  private int runCall(Program program) {
    int[] out = new int[1];
    queue.launch(program.kernel("call"), Range.of(1), out).await();
    return out[0];
  }

  public void aFailedBuildBringsItsLog() {
    String source = "kernel void broken() { größe = 1; }";
    BuildException thrown =
        refused(
            BuildException.class, () -> context.build(source), "CL_BUILD_PROGRAM_FAILURE", "größe");
    assertTrue(thrown.logs().get(context.device()).contains("größe"));
    assertInstanceOf(BuildException.class, failureOf(context.source(source).buildAsync()));
    assertInstanceOf(BuildException.class, failureOf(context.source(source).compileAsync()));
    refused(
        OpenClException.class, () -> context.build(SOURCE, "-no-such-option"), "clBuildProgram");
    refused(IllegalArgumentException.class, () -> context.build("\0"), "NUL");
  }

  public void aBuildCanBeAFuture() {
    Program program = context.source(SOURCE).devices(context.device()).buildAsync().join();
    assertTrue(program.kernelNames().containsAll(List.of("saxpy", "put")));
    refused(OpenClException.class, () -> program.kernel("saxpi"), "\"saxpi\"", "saxpy");
  }

  public void spirvBuildsAndRuns() {
    int ilVersion = 0x105B;
    assumeTrue(
        context.device().platform().supports(2, 1)
            && context.device().info(ilVersion).remaining() > 1);
    assertEquals(42, runCall(context.il(SpirV.module()).build()));
  }

  public void compilingAndLinkingWorksAgain() {
    for (int seed = 1; seed <= 2; seed++) {
      Program caller =
          context.source(CALLER).header("twice.h", HEADER).options("-D SEED=" + seed).compile();
      Program callee = context.source("int twice(int x) { return 2 * x; }").compileAsync().join();
      Program linked = context.link(caller, callee).buildAsync().join();
      assertEquals(2 * seed, runCall(linked));
      assertEquals("out", linked.kernel("call").parameterName(0));
    }
  }

  public void aFailedLinkBringsItsLog() {
    assumeFalse(isOclgrind, "it links unresolved symbols");
    Program caller =
        context.source(CALLER).header("twice.h", HEADER).options("-D SEED=1").compile();
    refused(BuildException.class, context.link(caller)::build, "clLinkProgram", "twice");
  }

  public void binariesLoadAgain() {
    Map<Device, byte[]> binaries =
        context.build("kernel void call(global int *out) { *out = 11; }").binaries();
    assertEquals(11, runCall(context.binaries(binaries).build()));
    assertThrows(
        OpenClException.class, context.binaries(Map.of(context.device(), new byte[64]))::build);
  }

  public void anIlThatIsNoneIsRefused() {
    refused(OpenClException.class, context.il(new byte[64])::build, "clCreateProgramWithIL");
  }

  public void devicesDescribeThemselves() {
    Device device = context.device();
    assertEquals(List.of(device), Device.all());
    assertEquals(DeviceType.CPU, device.type());
    assertTrue(device.version().startsWith("OpenCL") && device.platform().supports(1, 2));
    assertTrue(device.extensions().contains("cl_khr_global_int32_base_atomics"));
    int maxComputeUnits = 0x1002;
    assertEquals(device.computeUnits(), device.info(maxComputeUnits).getInt());
    refused(OpenClException.class, () -> device.info(1), "clGetDeviceInfo", "CL_INVALID_VALUE");
    try (Context byType = Context.create(DeviceType.CPU)) {
      assertEquals(context.devices(), byType.devices());
    }
  }

  public void aSubDeviceRunsKernels() {
    if (isRusticl) {
      refused(OpenClException.class, () -> context.device().partitionEqually(1), "unsupported");
      return;
    }
    assumeFalse(isOclgrind || context.device().computeUnits() < 2, "the device cannot be split");
    List<SubDevice> parts = context.device().partitionEqually(1);
    assertEquals(context.device().computeUnits(), parts.size());
    assertEquals(1, parts.get(0).computeUnits());
    try (Context small = Context.create(parts.get(0))) {
      parts.forEach(SubDevice::close);
      int[] out = new int[1];
      Program program = small.build(SOURCE);
      assertEquals(small.devices(), small.wrapProgram(program.handle()).devices());
      Kernel put = small.binaries(program.binaries()).build().kernel("put");
      small.newQueue().launch(put, Range.of(1), out, 0, 3).await();
      assertEquals(3, out[0]);
    }
    refused(IllegalStateException.class, parts.get(0)::computeUnits, "closed");
  }
}
