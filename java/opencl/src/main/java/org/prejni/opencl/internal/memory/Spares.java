package org.prejni.opencl.internal.memory;

import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;
import org.prejni.opencl.internal.driver.Handle;

/**
 * Blocks of memory that commands have finished with, kept for the next that needs the same size.
 * Fresh memory costs more in page faults than the copy that fills it. Returning a block allocates
 * nothing, and no block is freed under the lock.
 */
final class Spares {
  private static final int MOST_BLOCKS = 32;

  private final long mostBytes;

  // Oldest first. Guarded by this.
  private final Handle[] blocks = new Handle[MOST_BLOCKS];
  private final long[] sizes = new long[MOST_BLOCKS];
  private int count;
  private long bytes;

  /** How many of the oldest were here at the last {@link #trim}. */
  private int stale;

  private boolean isClosed;

  Spares(long mostBytes) {
    this.mostBytes = mostBytes;
  }

  /**
   * Returns a block, with any contents. Closing the result gives it back, and runs the action. If
   * there is no spare, {@code maker} returns a new block, already acquired.
   */
  Handle lend(long size, LongFunction<Handle> maker, Runnable afterReturn) {
    Handle spare = take(size);
    Handle block = spare == null ? maker.apply(size) : spare;
    try {
      return new Handle("memory", block.raw) {
        @Override
        protected void free() {
          giveBack(block, size);
          afterReturn.run();
        }
      };
    } catch (OutOfMemoryError e) {
      giveBack(block, size);
      throw e;
    }
  }

  /** Frees the blocks that have lain here since the last call. Returns whether any are left. */
  boolean trim() {
    freeSurplus(true);
    synchronized (this) {
      stale = count;
      return count > 0;
    }
  }

  /** Frees all, now and as they come back. */
  void close() {
    synchronized (this) {
      isClosed = true;
    }
    freeSurplus(false);
  }

  private synchronized @Nullable Handle take(long size) {
    for (int i = count - 1; i >= 0; i--) {
      if (sizes[i] == size && blocks[i].tryAcquire()) {
        return remove(i);
      }
    }
    return null;
  }

  private void giveBack(Handle block, long size) {
    Handle dropped = block;
    synchronized (this) {
      if (!isClosed && size <= mostBytes) {
        dropped = count == MOST_BLOCKS ? remove(0) : null;
        blocks[count] = block;
        sizes[count++] = size;
        bytes += size;
      }
    }
    block.release();
    if (dropped != null) {
      dropped.close();
    }
    freeSurplus(false);
  }

  private void freeSurplus(boolean staleToo) {
    for (Handle block = nextSurplus(staleToo); block != null; block = nextSurplus(staleToo)) {
      block.close();
    }
  }

  private synchronized @Nullable Handle nextSurplus(boolean staleToo) {
    return count > 0 && (isClosed || bytes > mostBytes || (staleToo && stale > 0))
        ? remove(0)
        : null;
  }

  private Handle remove(int index) {
    Handle block = blocks[index];
    bytes -= sizes[index];
    stale -= index < stale ? 1 : 0;
    count--;
    System.arraycopy(blocks, index + 1, blocks, index, count - index);
    System.arraycopy(sizes, index + 1, sizes, index, count - index);
    return block;
  }
}
