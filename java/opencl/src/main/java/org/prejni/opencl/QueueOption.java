package org.prejni.opencl;

/** A property of a command queue. */
public enum QueueOption {
  /** Commands are ordered only by wait lists and barriers. */
  OUT_OF_ORDER(1),
  /** Events have a {@link Event#profile}. */
  PROFILING(2);

  final long bits;

  QueueOption(long bits) {
    this.bits = bits;
  }
}
