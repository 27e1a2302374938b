package org.prejni.opencl.internal.memory;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Which commands, of type {@code C}, use which bytes of which arrays. Data that a driver uses in
 * place is left to the driver's order. Not thread-safe.
 */
public final class ArraysInFlight<C> {
  private static final int FEWEST_TO_PRUNE = 16;

  private final IdentityHashMap<Object, Ranges> arrays = new IdentityHashMap<>();
  private final Predicate<C> hasEnded;

  public ArraysInFlight(Predicate<C> hasEnded) {
    this.hasEnded = hasEnded;
  }

  public boolean isInUse(HostData host) {
    return arrays.containsKey(host.base);
  }

  public boolean isStillToFill(HostData host) {
    Ranges array = arrays.get(host.base);
    if (array == null) {
      return false;
    }
    Long first = array.byStart.floorKey(host.start);
    for (Range range :
        array.byStart.subMap(first == null ? host.start : first, host.end).values()) {
      if (range.end > host.start && range.isStillToFill()) {
        return true;
      }
    }
    return false;
  }

  /**
   * Adds a use, and names the earlier commands that it must follow: the last to fill each of its
   * bytes and, if it fills them itself, those that have read them since. {@link #claim} comes next.
   */
  public void enter(HostUse use, C command, Consumer<C> onFiller, Consumer<C> onReader) {
    HostData host = use.host();
    if (host.base == null || host.isInPlace()) {
      return;
    }
    Ranges array = arrays.computeIfAbsent(host.base, base -> new Ranges());
    array.uses++;
    use.array = array;
    List<Range> ranges = array.cover(host.start, host.end);
    for (Range range : ranges) {
      if (range.filler != null && range.isStillToFill()) {
        onFiller.accept(range.filler);
      }
      range.dropEndedReaders();
      if (use.isWritten()) {
        range.readers.forEach(onReader);
      }
      // A filler too, so that the range is not pruned before it is claimed.
      range.readers.add(command);
    }
    use.ranges = ranges;
  }

  /** Makes the command the one that later ones follow, if it fills the data. Allocates nothing. */
  public void claim(HostUse use, C command) {
    List<?> ranges = use.ranges;
    for (int i = 0; ranges != null && use.isWritten() && i < ranges.size(); i++) {
      @SuppressWarnings("unchecked")
      Range range = (Range) ranges.get(i);
      range.filler = command;
      range.readers.clear();
    }
    use.ranges = null;
  }

  /** Forgets an array with its last use. Allocates nothing. */
  public void leave(HostUse use) {
    if (use.array instanceof ArraysInFlight<?>.Ranges array && --array.uses == 0) {
      arrays.remove(use.host().base);
    }
    use.array = null;
  }

  /** Bytes that the same commands use. */
  private final class Range {
    long end;
    @Nullable C filler;
    final ArrayDeque<C> readers = new ArrayDeque<>(1);
    private int pruneAt = FEWEST_TO_PRUNE;

    Range(long end) {
      this.end = end;
    }

    boolean isStillToFill() {
      return filler != null && !hasEnded.test(filler);
    }

    boolean isUnused() {
      return !isStillToFill() && readers.stream().allMatch(hasEnded);
    }

    void dropEndedReaders() {
      if (readers.size() >= pruneAt) {
        readers.removeIf(hasEnded);
        pruneAt = Math.max(FEWEST_TO_PRUNE, 2 * readers.size());
      }
    }
  }

  /** One array's ranges, which do not overlap. */
  private final class Ranges {
    final TreeMap<Long, Range> byStart = new TreeMap<>();
    int uses;
    private int pruneAt = FEWEST_TO_PRUNE;

    /** Returns ranges that make up exactly these bytes. */
    List<Range> cover(long start, long end) {
      if (byStart.size() >= pruneAt) {
        byStart.values().removeIf(Range::isUnused);
        pruneAt = Math.max(FEWEST_TO_PRUNE, 2 * byStart.size());
      }
      splitAt(start);
      splitAt(end);
      List<Range> ranges = new ArrayList<>(1);
      for (long next = start; next < end; ) {
        Range range = byStart.get(next);
        if (range == null) {
          Long following = byStart.higherKey(next);
          range = new Range(following == null ? end : Math.min(following, end));
          byStart.put(next, range);
        }
        ranges.add(range);
        next = range.end;
      }
      return ranges;
    }

    private void splitAt(long offset) {
      Map.Entry<Long, Range> entry = byStart.lowerEntry(offset);
      if (entry != null && entry.getValue().end > offset) {
        Range left = entry.getValue();
        Range right = new Range(left.end);
        right.filler = left.filler;
        right.readers.addAll(left.readers);
        byStart.put(offset, right);
        left.end = offset;
      }
    }
  }
}
