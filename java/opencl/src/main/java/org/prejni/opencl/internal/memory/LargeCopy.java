package org.prejni.opencl.internal.memory;

import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.prejni.opencl.internal.driver.Daemons;

/**
 * A copy in pieces that several threads share, since one core cannot use all of the memory's
 * bandwidth. The caller takes pieces too, so it never waits for a thread to start.
 */
final class LargeCopy implements Runnable {
  /** A collection waits for the piece that is being copied. */
  private static final int PIECE = 1 << 20;

  /** Less than this for each thread does not pay for waking it. */
  private static final long LEAST_SHARE = 2L * PIECE;

  private static final int MOST_THREADS = Math.min(4, Runtime.getRuntime().availableProcessors());
  private static final Executor HELPERS = Daemons.newPool("prejni-opencl-copies", MOST_THREADS);

  interface Piece {
    void copy(long offset, int length);
  }

  private final long size;
  private final Piece piece;

  // Guarded by this.
  private long taken;
  private int copying;
  private @Nullable Throwable failure;

  private LargeCopy(long size, Piece piece) {
    this.size = size;
    this.piece = piece;
  }

  /** Once this returns or throws, no thread touches either side. */
  static void inPieces(long size, Piece piece) {
    if (size <= PIECE) {
      piece.copy(0, (int) size);
      return;
    }
    LargeCopy copy = new LargeCopy(size, piece);
    try {
      for (long i = Math.min(MOST_THREADS, size / LEAST_SHARE); i > 1; i--) {
        HELPERS.execute(copy);
      }
    } catch (VirtualMachineError e) {
      // No thread can be had, and this one does it all.
    }
    try {
      copy.run();
    } finally {
      copy.awaitHelpers();
    }
  }

  @Override
  public void run() {
    for (long start = take(); start < size; start = take()) {
      Throwable thrown = null;
      try {
        piece.copy(start, (int) Math.min(PIECE, size - start));
      } catch (RuntimeException | Error e) {
        thrown = e;
      }
      synchronized (this) {
        failure = failure == null ? thrown : failure;
        if (--copying == 0) {
          notifyAll();
        }
      }
    }
  }

  private synchronized long take() {
    long start = taken;
    if (start < size) {
      taken += PIECE;
      copying++;
    }
    return start;
  }

  private synchronized void awaitHelpers() {
    taken = size;
    boolean interrupted = false;
    while (copying > 0) {
      try {
        wait();
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
    if (failure instanceof Error error) {
      throw error;
    } else if (failure != null) {
      throw (RuntimeException) failure;
    }
  }
}
