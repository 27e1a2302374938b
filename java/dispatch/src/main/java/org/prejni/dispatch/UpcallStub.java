package org.prejni.dispatch;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;

/**
 * Makes the FFM stub for inline calls. It reaches {@code java.lang.foreign} by reflection, once, so
 * that a jar built on JDK 17 has the fast path too.
 */
final class UpcallStub {
  private static final int FIRST_JDK_WITH_FFM = 22;

  private UpcallStub() {}

  /** Returns the stub's address, which is valid for good, or 0 where JNI has to serve. */
  static long create(Dispatcher dispatcher) {
    if (Runtime.version().feature() < FIRST_JDK_WITH_FFM) {
      return 0;
    }
    try {
      // Without this right, making a stub prints a warning or throws.
      Object allowed =
          Module.class.getMethod("isNativeAccessEnabled").invoke(UpcallStub.class.getModule());
      return (Boolean) allowed ? link(dispatcher) : 0;
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("cannot make an FFM upcall stub", e);
    }
  }

  private static long link(Dispatcher dispatcher) throws ReflectiveOperationException {
    MethodType type =
        MethodType.methodType(long.class, long.class, long.class, long.class, long.class);
    MethodHandle target = MethodHandles.lookup().bind(dispatcher, "call", type);

    Class<?> layout = foreign("MemoryLayout");
    Object word = foreign("ValueLayout").getField("JAVA_LONG").get(null);
    Object words = Array.newInstance(layout, type.parameterCount());
    for (int i = 0; i < type.parameterCount(); i++) {
      Array.set(words, i, word);
    }
    Class<?> descriptor = foreign("FunctionDescriptor");
    Object function =
        descriptor.getMethod("of", layout, layout.arrayType()).invoke(null, word, words);

    Class<?> linker = foreign("Linker");
    Class<?> arena = foreign("Arena");
    Class<?> option = foreign("Linker$Option");
    Object stub =
        linker
            .getMethod("upcallStub", MethodHandle.class, descriptor, arena, option.arrayType())
            .invoke(
                linker.getMethod("nativeLinker").invoke(null),
                target,
                function,
                arena.getMethod("global").invoke(null),
                Array.newInstance(option, 0));
    return (Long) foreign("MemorySegment").getMethod("address").invoke(stub);
  }

  private static Class<?> foreign(String name) throws ClassNotFoundException {
    return Class.forName("java.lang.foreign." + name);
  }
}
