package org.prejni.opencl;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.prejni.opencl.internal.command.Callbacks;
import org.prejni.opencl.internal.command.Command;
import org.prejni.opencl.internal.command.Launch;
import org.prejni.opencl.internal.command.Marker;
import org.prejni.opencl.internal.command.QueueState;
import org.prejni.opencl.internal.driver.Frame;
import org.prejni.opencl.internal.memory.HostData;
import org.prejni.opencl.internal.memory.HostUse;

/** Turns a kernel's arguments into a command, which keeps them valid for as long as it needs to. */
final class LaunchEncoder {
  private LaunchEncoder() {}

  /** Unless the arguments are {@code kept} for later launches, the command takes their words. */
  static Command encode(Arguments arguments, boolean kept, QueueState queue, Range range) {
    Kernel kernel = arguments.kernel;
    kernel.handle.checked();
    @Nullable Object[] objects = arguments.objects;
    long[] words = kept ? arguments.words.clone() : arguments.words;
    System.arraycopy(range.words, 0, words, 0, Launch.RANGE_WORDS);
    long local = kernel.ownLocalMemory;
    boolean hasHostData = false;
    for (int i = 0; i < objects.length; i++) {
      Object object = objects[i];
      if (words[Arguments.placeOf(i)] == 0) {
        throw new IllegalStateException(kernel.describe(i) + " is not set");
      } else if (object instanceof Value value) {
        local += value.bytes == null ? value.size : 0;
        words = value.bytes == null ? words : append(words, i, value.bytes);
      } else {
        hasHostData |= object != null && !(object instanceof Resource);
      }
    }
    // PoCL aborts the process instead of refusing.
    if (local > kernel.context.localMemory) {
      throw new IllegalArgumentException(
          kernel
              + " needs "
              + local
              + " bytes of local memory, but a work-group has "
              + kernel.context.localMemory);
    }
    if (Callbacks.LOG.isLoggable(System.Logger.Level.TRACE)) {
      Callbacks.LOG.log(System.Logger.Level.TRACE, arguments + " over " + range);
    }
    if (range.isEmpty()) {
      return Marker.nothing(queue);
    }
    Launch launch =
        new Launch(kernel.target, range, words, hasHostData ? hostData(kernel, objects) : null);
    for (int i = 0; i < objects.length; i++) {
      // Drivers keep buffers and images alive, but not SVM or samplers.
      if (objects[i] instanceof Resource resource
          && !launch.hold(
              resource.handle, resource instanceof DeviceBuffer || resource instanceof Image)) {
        launch.discard();
        throw new IllegalStateException(kernel.describe(i) + " is closed");
      }
    }
    return launch;
  }

  private static long[] append(long[] words, int index, byte[] bytes) {
    long[] longer = Arrays.copyOf(words, Math.addExact(words.length, Frame.wordsOf(bytes)));
    Frame.pack(bytes, longer, words.length);
    longer[Arguments.placeOf(index) + 1] = words.length;
    return longer;
  }

  /** Data that is passed twice is one buffer, so that both pointers see each other's writes. */
  private static Launch.HostArguments hostData(Kernel kernel, @Nullable Object[] objects) {
    List<HostUse> uses = new ArrayList<>();
    int[] useOf = new int[objects.length];
    Arrays.fill(useOf, -1);
    for (int i = 0; i < objects.length; i++) {
      Object object = objects[i];
      if (object == null || !HostData.isHostData(object)) {
        continue;
      }
      boolean isWritten = !kernel.parameters[i].isConstant;
      HostData host = hostOf(kernel, i, object, isWritten);
      if (host.size == 0) {
        continue;
      }
      kernel.context.memory.checkSize(host.size);
      for (int j = 0; j < i && useOf[i] < 0; j++) {
        if (useOf[j] >= 0 && (objects[j] == object || host.isSameAs(uses.get(useOf[j]).host()))) {
          useOf[i] = useOf[j];
        }
      }
      if (useOf[i] < 0) {
        useOf[i] = uses.size();
        uses.add(new HostUse(host, true, isWritten));
      } else if (isWritten) {
        uses.set(useOf[i], new HostUse(host, true, true));
      }
    }
    checkApart(kernel, uses, useOf);
    return new Launch.HostArguments(
        kernel.context.engine.staging, uses.toArray(HostUse[]::new), useOf);
  }

  private static HostData hostOf(Kernel kernel, int index, Object object, boolean isWritten) {
    try {
      return HostData.of(object, isWritten);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(kernel.describe(index) + ": " + e.getMessage(), e);
    }
  }

  private static void checkApart(Kernel kernel, List<HostUse> uses, int[] useOf) {
    for (int i = 0; i < useOf.length; i++) {
      for (int j = 0; j < i && useOf[i] >= 0; j++) {
        if (useOf[j] < 0 || useOf[j] == useOf[i]) {
          continue;
        }
        HostUse one = uses.get(useOf[i]);
        HostUse other = uses.get(useOf[j]);
        if ((one.isWritten() || other.isWritten()) && one.host().overlaps(other.host())) {
          throw new IllegalArgumentException(
              kernel.describe(i)
                  + " may overlap argument "
                  + j
                  + ", and the kernel may write to them; pass the same part twice, or parts that"
                  + " are apart");
        }
      }
    }
  }
}
