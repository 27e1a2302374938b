package org.prejni.tests.opencl;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What is promised of a program's commands: which end before which, and which fail. It knows
 * nothing of the binding. Memory is counted in cells.
 */
final class OrderModel {
  static final int CELLS = 8;

  /** From the best to the worst. */
  enum Fate {
    SUCCEEDS,
    /** It was enqueued behind a command that may or may not have failed by then. */
    EITHER,
    FAILS
  }

  enum Kind {
    WORK,
    THROWING_NATIVE_KERNEL,
    MARKER,
    BARRIER,
    USER_EVENT
  }

  /** Some cells of an array, whose uses the binding orders, or of device memory. */
  record Use(Object memory, boolean isArray, int start, int count, boolean writes) {
    boolean conflictsWith(Use other) {
      return memory == other.memory
          && (writes || other.writes)
          && (!isArray || (start < other.start + other.count && other.start < start + count));
    }
  }

  record Queue(int index, boolean isInOrder) {}

  static final class Command {
    final int index;
    final Kind kind;
    final Queue queue;
    final List<Use> uses;
    final List<Command> waits = new ArrayList<>();

    /** Those that have ended when this has succeeded. */
    final Set<Command> before = new HashSet<>();

    /** The user events that must be set before it is safe to wait for this. */
    final Set<Command> userEvents = new HashSet<>();

    /** The user events and native kernels whose failure may reach this. */
    private final Set<Command> causes = new HashSet<>();

    Fate fate = Fate.SUCCEEDS;

    /** False for a native kernel that runs and throws: the commands behind it are not affected. */
    private boolean mayNotRun;

    private boolean isCopiedAtTheCall;

    /** Whether the program can know that it has ended. */
    boolean hasEnded;

    private Command(int index, Kind kind, Queue queue, List<Use> uses) {
      this.index = index;
      this.kind = kind;
      this.queue = queue;
      this.uses = uses;
    }

    private Stream<Use> conflicts(List<Use> others) {
      return uses.stream().filter(use -> others.stream().anyMatch(use::conflictsWith));
    }

    private void follow(Command earlier) {
      before.add(earlier);
      if (earlier.fate == Fate.SUCCEEDS) {
        before.addAll(earlier.before);
      }
    }

    private void inherit(Command earlier, Fate inherited) {
      if (inherited != Fate.SUCCEEDS) {
        fate = inherited.compareTo(fate) > 0 ? inherited : fate;
        causes.addAll(earlier.causes);
        mayNotRun = true;
      }
    }

    private boolean cannotHaveFailedYet() {
      return causes.stream().allMatch(cause -> cause.kind == Kind.USER_EVENT && !cause.hasEnded);
    }

    @Override
    public String toString() {
      return "#" + index;
    }
  }

  final List<Command> commands = new ArrayList<>();

  Command addUserEvent(boolean fails) {
    Command event = new Command(commands.size(), Kind.USER_EVENT, null, List.of());
    event.userEvents.add(event);
    if (fails) {
      event.fate = Fate.FAILS;
      event.causes.add(event);
    }
    commands.add(event);
    return event;
  }

  /** Adds a command, and to its wait list what it needs to have no race on device memory. */
  Command add(Kind kind, Queue queue, List<Command> waits, List<Use> uses) {
    Command command = new Command(commands.size(), kind, queue, uses);
    command.waits.addAll(waits);
    waits.forEach(command::follow);
    boolean followsAll = waits.isEmpty() && (kind == Kind.MARKER || kind == Kind.BARRIER);
    for (Command earlier : commands) {
      if (queue.equals(earlier.queue)) {
        // A driver may run any queue in order.
        command.userEvents.addAll(earlier.userEvents);
        if (queue.isInOrder || followsAll || earlier.kind == Kind.BARRIER) {
          command.follow(earlier);
          if (earlier.mayNotRun && !earlier.hasEnded) {
            command.inherit(earlier, earlier.cannotHaveFailedYet() ? earlier.fate : Fate.EITHER);
          }
        }
      }
    }
    for (Command earlier : commands) {
      if (!earlier.hasEnded
          && !command.before.contains(earlier)
          && earlier.conflicts(uses).anyMatch(use -> !use.isArray)) {
        command.waits.add(earlier);
        command.follow(earlier);
      }
    }
    for (Command earlier : command.waits) {
      command.inherit(earlier, earlier.fate);
      command.userEvents.addAll(earlier.userEvents);
    }
    orderByArrays(command);
    if (kind == Kind.THROWING_NATIVE_KERNEL) {
      command.fate = command.mayNotRun ? command.fate : Fate.FAILS;
      command.causes.add(command);
    }
    commands.add(command);
    return command;
  }

  private void orderByArrays(Command command) {
    command.isCopiedAtTheCall = true;
    for (Command earlier : commands) {
      for (Use use : earlier.conflicts(command.uses).filter(Use::isArray).toList()) {
        command.userEvents.addAll(earlier.userEvents);
        if (use.writes && !earlier.hasEnded) {
          command.isCopiedAtTheCall = false;
          if (earlier.fate == Fate.SUCCEEDS) {
            command.follow(earlier);
          }
        }
      }
    }
  }

  /** Notes that the program has waited for a command. */
  void end(Command command) {
    command.hasEnded = true;
    if (command.fate == Fate.SUCCEEDS) {
      command.before.forEach(earlier -> earlier.hasEnded = true);
    }
  }

  /** Whether the program itself may use these cells of an array now. */
  boolean isFree(Use wanted) {
    return commands.stream()
        .filter(command -> !command.hasEnded)
        .allMatch(
            command ->
                command
                    .conflicts(List.of(wanted))
                    .allMatch(use -> !use.writes && command.isCopiedAtTheCall));
  }
}
