package org.prejni.tests.safety;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;

/** Closes counted peers at every awkward moment. */
final class CountedPeerScenarios {
  /** The pointers that were destroyed; negated, if by the second destructor. */
  private static final List<Long> destroyed = new ArrayList<>();

  private CountedPeerScenarios() {}

  public static void main(String[] args) throws Exception {
    Threads.failTogether();
    CountedPeer.destructor = (pointer, otherwise) -> destroyed.add(otherwise ? -pointer : pointer);
    closeWithinAUse();
    closeWithinAnAcquire();
    closeWithoutWaiting();
    refuseMisuse();
    followTheModel();
    throwFromTheDestructor();
    race();
  }

  private static void assertDestroyed(Long... expected) {
    assertEquals(List.of(expected), destroyed);
    destroyed.clear();
  }

  private static void closeWithinAUse() throws SQLException {
    CountedPeer peer = new CountedPeer(8);
    peer.use(
        pointer -> {
          assertEquals(8, pointer);
          assertEquals(8, peer.pointer, "Java code may read the field while it is in use");
          assertTrue(peer.close(false));
          assertEquals(0, peer.pointer);
          assertFalse(peer.close(false));
          assertEquals(
              CountedPeer.class.getName() + " is closed",
              assertThrows(SQLException.class, peer::acquire).getMessage());
          assertDestroyed();
        });
    assertDestroyed(8L);
  }

  private static void closeWithinAnAcquire() throws SQLException {
    CountedPeer peer = new CountedPeer(8);
    assertThrows(SQLException.class, () -> peer.acquireInterrupted(1, read -> peer.close(false)));
    assertDestroyed(8L);

    // The address is another object's by the time the thread goes on, and must not stay in use.
    CountedPeer heir = new CountedPeer(8);
    peer.pointer = 8;
    assertThrows(SQLException.class, () -> peer.acquireInterrupted(1, read -> peer.close(false)));
    heir.close(true);
    assertDestroyed(8L, -8L);

    peer.pointer = 8;
    long reopened =
        peer.acquireInterrupted(
            1,
            read -> {
              peer.close(false);
              peer.pointer = 16;
            });
    assertEquals(16, reopened);
    CountedPeer.release(16);
    assertDestroyed(8L);

    assertEquals(16, peer.acquireInterrupted(2, read -> assertTrue(peer.close(false))));
    assertDestroyed();
    CountedPeer.release(16);
    assertDestroyed(16L);
  }

  private static void closeWithoutWaiting() throws Exception {
    CountedPeer peer = new CountedPeer(8);
    long pointer = peer.acquire();
    Threads.startVirtual(() -> assertTrue(peer.close(false))).join();
    assertDestroyed();
    Threads.startVirtual(() -> CountedPeer.release(pointer)).join();
    assertDestroyed(8L);
  }

  private static void refuseMisuse() {
    CountedPeer peer = new CountedPeer(8);
    assertThrows(NullPointerException.class, () -> peer.misuse(0));
    assertThrows(NullPointerException.class, () -> peer.misuse(1));
    assertThrows(IllegalArgumentException.class, () -> peer.misuse(2));
    assertThrows(IllegalStateException.class, () -> peer.misuse(3));
    assertThrows(IllegalStateException.class, () -> peer.misuse(4));
    assertThrows(IllegalStateException.class, () -> CountedPeer.release(8));
    assertThrows(IllegalStateException.class, () -> CountedPeer.release(12345));
    CountedPeer.release(0);
    assertTrue(peer.close(false));
    assertThrows(IllegalStateException.class, () -> peer.misuse(5));
    assertDestroyed(8L);
  }

  /** Objects share pointers here, as they do where the C library counts references itself. */
  private static void followTheModel() throws SQLException {
    Random random = new Random(1);
    List<CountedPeer> peers = Stream.generate(() -> new CountedPeer(0)).limit(6).toList();
    List<Long> acquired = new ArrayList<>();
    List<Long> closed = new ArrayList<>();
    for (int step = 0; step < 20_000 || !acquired.isEmpty(); step++) {
      CountedPeer peer = peers.get(random.nextInt(peers.size()));
      long pointer = peer.pointer;
      int action = random.nextInt(5);
      if (action == 0 && pointer == 0) {
        peer.pointer = 1L + random.nextInt(4);
      } else if (action == 1 && pointer == 0) {
        assertThrows(SQLException.class, peer::acquire);
      } else if (action == 1 || (action == 0 && acquired.size() < 4)) {
        assertEquals(pointer, peer.acquire());
        acquired.add(pointer);
      } else if (action == 2) {
        boolean otherwise = random.nextBoolean();
        assertEquals(pointer != 0, peer.close(otherwise));
        assertEquals(0, peer.pointer);
        if (pointer != 0) {
          closed.add(otherwise ? -pointer : pointer);
        }
      } else if (!acquired.isEmpty()) {
        CountedPeer.release(acquired.remove(random.nextInt(acquired.size())));
      }
      List<Long> due = closed.stream().filter(each -> !acquired.contains(Math.abs(each))).toList();
      closed.removeAll(due);
      assertDestroyed(due.toArray(Long[]::new));
    }
  }

  private static void throwFromTheDestructor() {
    RuntimeException failure = new ArithmeticException();
    CountedPeer.destructor =
        (pointer, otherwise) -> {
          throw failure;
        };
    assertSame(failure, assertThrows(Throwable.class, () -> new CountedPeer(8).close(false)));

    RuntimeException first = new IllegalStateException();
    assertSame(first, assertThrows(Throwable.class, () -> new CountedPeer(8).throwAndClose(first)));
    CountedPeer peer = new CountedPeer(8);
    Throwable thrown =
        assertThrows(
            Throwable.class,
            () ->
                peer.use(
                    pointer -> {
                      peer.close(false);
                      throw first;
                    }));
    assertSame(first, thrown);
    assertEquals(List.of(failure, failure), List.of(first.getSuppressed()));
  }

  /** An address is used again as soon as it is free, as with malloc. Users close too. */
  @SuppressWarnings("ThreadPriorityCheck") // Yielding makes a close within a use likely.
  private static void race() throws Exception {
    AtomicIntegerArray isOpen = new AtomicIntegerArray(16);
    AtomicInteger closedInUse = new AtomicInteger();
    AtomicBoolean over = new AtomicBoolean();
    AtomicReference<CountedPeer> current = new AtomicReference<>(new CountedPeer(0));
    CountedPeer.destructor =
        (pointer, otherwise) -> assertEquals(1, isOpen.getAndSet((int) pointer, 0), "freed twice");
    Runnable user =
        () -> {
          for (int round = 0; !over.get(); round++) {
            CountedPeer peer = current.get();
            try {
              peer.use(
                  pointer -> {
                    Thread.yield();
                    closedInUse.addAndGet(peer.pointer == 0 ? 1 : 0);
                    assertEquals(1, isOpen.get((int) pointer), "used after free");
                  });
            } catch (SQLException closed) {
              Thread.yield();
            }
            if (round % 8 == 0) {
              peer.close(false);
            }
          }
        };
    List<Thread> users = List.of(Threads.startDaemon(user), Threads.startVirtual(user));
    while (closedInUse.get() < 100) {
      int address = 1;
      while (!isOpen.compareAndSet(address, 0, 1)) {
        address++;
      }
      current.getAndSet(new CountedPeer(address)).close(false);
      Thread.yield();
    }
    over.set(true);
    for (Thread thread : users) {
      thread.join();
    }
    current.get().close(false);
    assertEquals(new AtomicIntegerArray(16).toString(), isOpen.toString(), "never freed");
  }
}
