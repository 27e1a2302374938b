package org.prejni.opencl;

import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** All that the compiler is given: OpenCL C, the files that it includes, and options. */
record ProgramSource(String text, Map<String, String> headers, String options) {
  boolean contains(Pattern pattern) {
    return Stream.concat(Stream.of(text, options), headers.values().stream())
        .anyMatch(each -> pattern.matcher(each).find());
  }

  /** Warnings are off: the user has seen theirs, and {@code -Werror} is not for the probe's. */
  ProgramSource withProbe(String probe) {
    return new ProgramSource(text + probe, headers, options + " -w");
  }
}
