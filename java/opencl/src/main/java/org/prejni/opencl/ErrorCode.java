package org.prejni.opencl;

import java.util.Arrays;
import java.util.Optional;

/** OpenCL's error codes, to compare with {@link OpenClException#code}. */
public enum ErrorCode {
  CL_DEVICE_NOT_FOUND(-1, "choose among Device.all()"),
  CL_DEVICE_NOT_AVAILABLE(-2, "another process may hold the device"),
  CL_COMPILER_NOT_AVAILABLE(-3, "load a binary instead of source"),
  CL_MEM_OBJECT_ALLOCATION_FAILURE(-4, "close unused buffers, or use smaller ones"),
  CL_OUT_OF_RESOURCES(
      -5, "use less local memory or smaller work-groups, and check the kernel's indices"),
  CL_OUT_OF_HOST_MEMORY(-6, "close unused objects, or enqueue less at once"),
  CL_PROFILING_INFO_NOT_AVAILABLE(-7, "create the queue with QueueOption.PROFILING"),
  CL_MEM_COPY_OVERLAP(-8, "copy between ranges that do not overlap"),
  CL_IMAGE_FORMAT_MISMATCH(-9, "give both images one format"),
  CL_IMAGE_FORMAT_NOT_SUPPORTED(-10, "choose another format; every device has RGBA"),
  CL_BUILD_PROGRAM_FAILURE(-11, "see the build log"),
  CL_MAP_FAILURE(-12, "map a smaller range"),
  CL_MISALIGNED_SUB_BUFFER_OFFSET(-13, "use a multiple of Device.baseAlignment()"),
  CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST(-14, "an event that it waits for has failed"),
  CL_COMPILE_PROGRAM_FAILURE(-15, "see the build log"),
  CL_LINKER_NOT_AVAILABLE(-16, "build the program in one step"),
  CL_LINK_PROGRAM_FAILURE(-17, "define every function that is called"),
  CL_DEVICE_PARTITION_FAILED(-18, "ask for fewer compute units"),
  CL_KERNEL_ARG_INFO_NOT_AVAILABLE(-19, "build the program from source"),
  CL_INVALID_VALUE(-30, "check the sizes, offsets and flags"),
  CL_INVALID_DEVICE_TYPE(-31, "choose another device type"),
  CL_INVALID_PLATFORM(-32, "choose among Platform.all()"),
  CL_INVALID_DEVICE(-33, "use a device of this context"),
  CL_INVALID_CONTEXT(-34, "use objects of one context together"),
  CL_INVALID_QUEUE_PROPERTIES(-35, "the device lacks this QueueOption"),
  CL_INVALID_COMMAND_QUEUE(-36, "an earlier kernel may have faulted; check its indices"),
  CL_INVALID_HOST_PTR(-37, "pass host memory that matches the flags"),
  CL_INVALID_MEM_OBJECT(-38, "pass the kind of memory that the call takes"),
  CL_INVALID_IMAGE_FORMAT_DESCRIPTOR(-39, "pair the channel order with another type"),
  CL_INVALID_IMAGE_SIZE(-40, "use a smaller image"),
  CL_INVALID_SAMPLER(-41, "pass a Sampler"),
  CL_INVALID_BINARY(-42, "use a binary from this device and driver version"),
  CL_INVALID_BUILD_OPTIONS(-43, "correct the options"),
  CL_INVALID_PROGRAM(-44, "pass a compiled program"),
  CL_INVALID_PROGRAM_EXECUTABLE(-45, "build or link the program for this device"),
  CL_INVALID_KERNEL_NAME(-46, "choose among Program.kernelNames()"),
  CL_INVALID_KERNEL_DEFINITION(-47, "give the kernel one signature on all devices"),
  CL_INVALID_KERNEL(-48, "pass a kernel"),
  CL_INVALID_ARG_INDEX(-49, "pass as many arguments as the kernel has"),
  CL_INVALID_ARG_VALUE(-50, "pass a value of the declared type"),
  CL_INVALID_ARG_SIZE(
      -51,
      "pass a value of the declared type's size; Mesa 22 also needs a struct's final padding"
          + " declared as a member"),
  CL_INVALID_KERNEL_ARGS(-52, "set every argument"),
  CL_INVALID_WORK_DIMENSION(-53, "use one to three dimensions"),
  CL_INVALID_WORK_GROUP_SIZE(
      -54,
      "the local size must divide the global size, which Range.roundUp() sees to, and fit"
          + " Kernel.maxWorkGroupSize()"),
  CL_INVALID_WORK_ITEM_SIZE(-55, "use a smaller local size"),
  CL_INVALID_GLOBAL_OFFSET(-56, "use a smaller offset"),
  CL_INVALID_EVENT_WAIT_LIST(-57, "wait for events of this context"),
  CL_INVALID_EVENT(-58, "pass an event"),
  CL_INVALID_OPERATION(-59, "the device lacks the feature, or the object's flags forbid it"),
  CL_INVALID_GL_OBJECT(-60, "pass a complete OpenGL object"),
  CL_INVALID_BUFFER_SIZE(-61, "stay within Device.maxAllocation()"),
  CL_INVALID_MIP_LEVEL(-62, "use a level that the texture has"),
  CL_INVALID_GLOBAL_WORK_SIZE(-63, "use a smaller range"),
  CL_INVALID_PROPERTY(-64, "leave out the property that this platform lacks"),
  CL_INVALID_IMAGE_DESCRIPTOR(-65, "check the image's shape"),
  CL_INVALID_COMPILER_OPTIONS(-66, "correct the options"),
  CL_INVALID_LINKER_OPTIONS(-67, "correct the options"),
  CL_INVALID_DEVICE_PARTITION_COUNT(-68, "ask for fewer compute units"),
  CL_INVALID_PIPE_SIZE(-69, "use a smaller pipe"),
  CL_INVALID_DEVICE_QUEUE(-70, "pass a device queue"),
  CL_INVALID_SPEC_ID(-71, "use a constant that the module has"),
  CL_MAX_SIZE_RESTRICTION_EXCEEDED(-72, "pass a smaller argument"),
  CL_PLATFORM_NOT_FOUND_KHR(-1001, "install an OpenCL driver");

  final int value;
  private final String fix;

  ErrorCode(int value, String fix) {
    this.value = value;
    this.fix = fix;
  }

  /** Returns the constant for a code; none for an extension's, or for a user event's own. */
  public static Optional<ErrorCode> of(int code) {
    return Arrays.stream(values()).filter(known -> known.value == code).findFirst();
  }

  /** Returns the number that OpenCL's headers give it. */
  public int code() {
    return value;
  }

  /** Returns the code's name and number, and the likely fix. */
  static String explain(int code) {
    return of(code).map(known -> known + " (" + code + "); " + known.fix).orElse("error " + code);
  }
}
