package org.prejni.opencl;

import java.util.Collections;
import java.util.Map;
import org.prejni.opencl.internal.driver.Cl;

/** A build, compilation or link that failed. Its message includes each device's log. */
public final class BuildException extends OpenClException {
  private static final long serialVersionUID = 1;

  private final transient Map<Device, String> logs;

  BuildException(Cl call, int code, Map<Device, String> logs) {
    super(code, describe(call, code, logs));
    this.logs = Collections.unmodifiableMap(logs);
  }

  /** Returns the log of each device that left one. */
  public Map<Device, String> logs() {
    return logs == null ? Map.of() : logs;
  }

  private static String describe(Cl call, int code, Map<Device, String> logs) {
    StringBuilder message = new StringBuilder(call + " failed: " + ErrorCode.explain(code));
    logs.forEach(
        (device, log) -> message.append("\nOn ").append(device).append(":\n").append(log.strip()));
    return message.toString();
  }
}
