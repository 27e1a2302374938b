package org.prejni.opencl;

/** A {@code CL_MEM_*} flag. With none, kernels and the host may both read and write. */
public enum MemoryFlag {
  WRITE_ONLY(1 << 1),
  READ_ONLY(1 << 2),
  USE_HOST_PTR(1 << 3),
  ALLOC_HOST_PTR(1 << 4),
  HOST_WRITE_ONLY(1 << 7),
  HOST_READ_ONLY(1 << 8),
  HOST_NO_ACCESS(1 << 9);

  static final long READ_WRITE = 1;
  static final long COPY_HOST_PTR = 1 << 5;

  final long bit;

  MemoryFlag(long bit) {
    this.bit = bit;
  }

  static long bits(Iterable<MemoryFlag> flags) {
    long bits = 0;
    for (MemoryFlag flag : flags) {
      bits |= flag.bit;
    }
    return bits;
  }
}
