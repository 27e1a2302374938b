package org.prejni.benchmarks.opencl;

import java.nio.IntBuffer;

/** One binding's blocking transfers between the host and a {@link Fixture}'s device buffer. */
public interface Transfers {
  /** Moves what remains of the fixture's direct buffer, which starts at 0. */
  void transfer(IntBuffer direct, boolean reading);

  /** Moves a whole array. */
  void transfer(int[] array, boolean reading);
}
