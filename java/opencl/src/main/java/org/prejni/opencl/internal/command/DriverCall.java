package org.prejni.opencl.internal.command;

import org.jspecify.annotations.Nullable;
import org.prejni.opencl.internal.driver.Cl;
import org.prejni.opencl.internal.driver.Driver;
import org.prejni.opencl.internal.driver.Handle;
import org.prejni.opencl.internal.memory.HostUse;

/** A command that is one call, which takes a queue, these arguments, a wait list and an event. */
public class DriverCall extends Command {
  private final Cl function;
  private final @Nullable Object[] arguments;

  /**
   * Takes over the arguments, which are those of a {@link Frame}. A {@link HostUse} among them is
   * passed as its address.
   */
  public DriverCall(Cl function, @Nullable Object... arguments) {
    super(function.name(), hostDataAmong(arguments));
    this.function = function;
    this.arguments = arguments;
  }

  /** A place in shared virtual memory, which drivers do not keep alive. */
  public record SvmPointer(Handle memory, long offset) {}

  @Override
  void prepare() {
    for (int i = 0; i < arguments.length; i++) {
      if (arguments[i] instanceof Handle handle) {
        arguments[i] = untilEnqueued.add(handle);
      } else if (arguments[i] instanceof SvmPointer pointer) {
        arguments[i] = untilStopped().add(pointer.memory) + pointer.offset;
      } else if (arguments[i] instanceof HostUse use) {
        arguments[i] = use.address();
      }
    }
  }

  @Override
  void enqueue(Driver driver, long queue, long[] waits) {
    event = driver.enqueue(function, queue, waits, arguments);
  }

  private static HostUse[] hostDataAmong(@Nullable Object[] arguments) {
    for (Object argument : arguments) {
      if (argument instanceof HostUse use) {
        return new HostUse[] {use};
      }
    }
    return NO_HOST_DATA;
  }
}
