package org.prejni.opencl.internal.driver;

import java.util.concurrent.atomic.AtomicBoolean;

/** A user event of the driver's. While it is unset, the context puts off its releases. */
public final class DriverUserEvent extends Handle {
  private final Scope scope;
  private final AtomicBoolean isSet = new AtomicBoolean();

  /** The caller holds the context open. */
  public DriverUserEvent(Scope scope) {
    super("event", scope.driver.create(Cl.clCreateUserEvent, scope.raw));
    this.scope = scope;
    scope.putOffReleases();
  }

  /** Does nothing the second time, or if another library has set it. */
  public void set(int status) {
    if (isSet.compareAndSet(false, true)) {
      scope.driver.callRetrying(Cl.clSetUserEventStatus, raw, status);
      scope.resumeReleases();
    }
  }

  @Override
  protected void free() {
    set(Status.INVALID_EVENT);
    scope.driver.callIgnoringError(Cl.clReleaseEvent, raw, 0);
  }
}
