package org.prejni.opencl;

import org.prejni.opencl.internal.driver.Cl;

/** How a kernel reads an image. */
public final class Sampler extends Resource {
  /** What a coordinate outside the image means. */
  public enum Addressing {
    NONE(0x1130),
    CLAMP_TO_EDGE(0x1131),
    CLAMP(0x1132),
    REPEAT(0x1133),
    MIRRORED_REPEAT(0x1134);

    final int value;

    Addressing(int value) {
      this.value = value;
    }
  }

  /** What a coordinate between pixels means. */
  public enum Filter {
    NEAREST(0x1140),
    LINEAR(0x1141);

    final int value;

    Filter(int value) {
      this.value = value;
    }
  }

  Sampler(Context context, long raw) {
    super(context, "sampler", raw, Cl.clReleaseSampler);
  }
}
