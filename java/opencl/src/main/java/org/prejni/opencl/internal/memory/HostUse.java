package org.prejni.opencl.internal.memory;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.prejni.opencl.internal.driver.Handle;

/**
 * One command's use of host data. A driver only ever sees memory that cannot move: the data itself,
 * or a copy in staging memory.
 */
public final class HostUse {
  private final HostData host;
  private final boolean isRead;
  private final boolean isWritten;
  private @Nullable Handle pin;
  private @Nullable Handle copy;
  private @Nullable Handle buffer;
  private volatile boolean isCopiedIn;

  /** Guarded by this. */
  private boolean dropsResult;

  // For ArraysInFlight.
  @Nullable Object array;
  @Nullable List<?> ranges;

  /** The command reads the data, writes it, or both. */
  public HostUse(HostData host, boolean isRead, boolean isWritten) {
    this.host = host;
    this.isRead = isRead;
    this.isWritten = isWritten;
  }

  public HostData host() {
    return host;
  }

  public boolean isRead() {
    return isRead;
  }

  public boolean isWritten() {
    return isWritten;
  }

  public boolean isInPlace() {
    return host.isInPlace();
  }

  public long size() {
    return host.size;
  }

  public long stagedBytes() {
    return isInPlace() ? 0 : host.size;
  }

  /** Makes {@link #address} valid, until {@link #release}. */
  public void prepare(Staging staging, boolean mayBlock) {
    if (host.hasArena()) {
      pin = host.pin();
    }
    if (!isInPlace()) {
      copy = staging.lendCopy(host.size, mayBlock);
    }
  }

  public long address() {
    return copy == null ? host.address : copy.raw;
  }

  /** Returns a {@code cl_mem} of the data's size, with any contents, until {@link #release}. */
  public long buffer(Staging staging) {
    if (buffer == null) {
      buffer = staging.lendBuffer(host.size);
    }
    return buffer.raw;
  }

  /** Fills the staging memory, unless that is done or needless. */
  public void copyIn() {
    if (isRead && !isCopiedIn && copy != null) {
      host.copy(copy.raw, false);
      isCopiedIn = true;
    }
  }

  /** An earlier command is still to fill the data, so a copy that was taken is no good. */
  public void copyInLater() {
    isCopiedIn = false;
  }

  public synchronized void copyOut() {
    if (isWritten && !dropsResult && copy != null) {
      host.copy(copy.raw, true);
    }
  }

  /** Once this returns, {@link #copyOut} leaves the data alone. */
  public synchronized void dropResult() {
    dropsResult = true;
  }

  /** Tells whether the program would notice if the command's end were put off. */
  public boolean hasWorkLeft() {
    return isInPlace() ? pin != null : isWritten || !isCopiedIn;
  }

  /** May be called again. */
  public void release() {
    if (copy != null) {
      copy.close();
    }
    if (buffer != null) {
      buffer.close();
    }
    if (pin != null) {
      pin.close();
    }
  }
}
