package org.prejni.opencl.internal.driver;

/** The C functions that drivers call back, in the order of {@code trampolines.c}. */
public enum Trampoline {
  OBJECT,
  EVENT,
  ERROR,
  ARM_PRINTF,
  PRINTF,
  NATIVE_KERNEL,
  SVM_FREE;

  @SuppressWarnings("EnumOrdinal")
  public final long address = Native.trampoline(ordinal());
}
