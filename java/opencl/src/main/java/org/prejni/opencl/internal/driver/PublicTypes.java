package org.prejni.opencl.internal.driver;

/** What this package needs of the binding's public types, which it must not name. */
public interface PublicTypes {
  /** Returns the exception for a call that gave this error code. */
  RuntimeException callFailed(String call, int code);

  /** Returns the exception for a call that the platform does not have. */
  RuntimeException unsupported(String message);

  /** Returns the handle that a public object owns. */
  Handle handleOf(Object owner);
}
