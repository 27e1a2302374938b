package org.prejni.opencl;

import org.jspecify.annotations.Nullable;

/** A call or a command that failed. */
public class OpenClException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final int code;

  OpenClException(int code, String message) {
    this(code, message, null);
  }

  OpenClException(int code, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.code = code;
  }

  static OpenClException of(String what, int code) {
    return new OpenClException(code, what + " failed: " + ErrorCode.explain(code));
  }

  /** For a command that ended badly. PoCL's status is -1 whatever the cause. */
  static OpenClException ofStatus(String command, int status) {
    return status == ErrorCode.CL_DEVICE_NOT_FOUND.value
        ? new OpenClException(
            status, command + " failed with the status -1; look for an earlier event that failed")
        : of(command, status);
  }

  static OpenClException unsupported(String feature, Object by) {
    return new OpenClException(
        ErrorCode.CL_INVALID_OPERATION.value,
        feature + " is unsupported by " + by + "; choose another device");
  }

  /**
   * Returns OpenCL's error code, or the failed event's status. It is negative; see {@link
   * ErrorCode}.
   */
  public int code() {
    return code;
  }
}
