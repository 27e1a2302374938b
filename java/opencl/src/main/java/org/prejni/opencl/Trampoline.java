package org.prejni.opencl;

/** The C functions that drivers call back, in the order of {@code trampolines.c}. */
enum Trampoline {
  OBJECT,
  EVENT,
  ERROR,
  ARM_PRINTF,
  PRINTF,
  NATIVE_KERNEL,
  SVM_FREE;

  @SuppressWarnings("EnumOrdinal")
  final long address = Native.trampoline(ordinal());
}
