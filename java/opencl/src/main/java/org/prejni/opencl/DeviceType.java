package org.prejni.opencl;

/** A kind of device. */
public enum DeviceType {
  CPU(1 << 1),
  GPU(1 << 2),
  ACCELERATOR(1 << 3),
  CUSTOM(1 << 4),
  /** For choosing: every kind. */
  ALL(0xffffffffL);

  final long bits;

  DeviceType(long bits) {
    this.bits = bits;
  }
}
