package org.prejni.opencl.internal.command;

import org.jspecify.annotations.Nullable;

/** Waits for an event's end. It exists beforehand, so that telling it needs no memory. */
public abstract class Listener {
  /** Guarded by the event's graph. */
  @Nullable Listener next;

  /** Called with no lock held. If it throws, as for lack of memory, it is called again later. */
  abstract void eventEnded();
}
