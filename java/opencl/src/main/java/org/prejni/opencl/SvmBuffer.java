package org.prejni.opencl;

import org.prejni.opencl.internal.driver.Cl;
import org.prejni.opencl.internal.driver.Handle;
import org.prejni.opencl.internal.driver.Scope;

/**
 * Coarse-grained shared virtual memory. {@link #handle} is its address, the same for the host and
 * for kernels. It is freed once it is closed and the commands that were given it have ended; a
 * kernel that reaches it only through a stored pointer does not count.
 */
public final class SvmBuffer extends LinearMemory {
  SvmBuffer(Context context, long raw, long size) {
    super(context, adopt(context.scope, raw), size, ElementType.BYTE);
  }

  private SvmBuffer(SvmBuffer same, ElementType type) {
    super(same.context, same.share(), same.size(), type);
  }

  @Override
  public SvmBuffer as(ElementType type) {
    return new SvmBuffer(this, type);
  }

  private static Handle adopt(Scope scope, long raw) {
    return scope.adopt(
        "SVM buffer",
        raw,
        pointer -> scope.driver.callIgnoringError(Cl.clSVMFree, scope.raw, pointer));
  }
}
