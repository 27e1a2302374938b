package org.prejni.opencl;

/** Where a callback runs. */
public enum Dispatch {
  /** On one of the binding's threads. The callback may block. */
  QUEUED,
  /** On the thread that first learns the news, usually the driver's. A blocking call throws. */
  INLINE
}
