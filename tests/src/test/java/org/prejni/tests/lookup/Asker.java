package org.prejni.tests.lookup;

/** Makes JNI look-ups. An answer is a class, a {declaring class, words} pair or what was thrown. */
final class Asker {
  static final int FIELD = 0;
  static final int STATIC_FIELD = 1;
  static final int METHOD = 2;
  static final int STATIC_METHOD = 3;
  static final int CLASS = 4;

  static final String ASK_DESCRIPTOR =
      "(ILjava/lang/Class;Ljava/lang/String;Ljava/lang/String;Ljava/lang/Throwable;)Ljava/lang/Object;";

  static {
    System.loadLibrary("lookup_asker");
  }

  private Asker() {}

  /** Unless {@code pending} is null, it is pending during the look-up. */
  static native Object ask(
      int function, Class<?> type, String name, String descriptor, Throwable pending);

  /** Asks on a new native thread, which has no Java frame. */
  static native Object askAttached(int function, Class<?> type, String name, String descriptor);

  /** Gives another class's native method {@code ask} the code of this one's. */
  static native void lendAsk(Class<?> to, String descriptor);

  /** Returns JVMTI's error code. */
  static native int redefine(Class<?> type, byte[] bytes);

  static native boolean throwNew(Class<?> type);

  /** The class that declares the member, which must be there. */
  static Object holderOf(int function, Class<?> type, String name, String descriptor) {
    Object answer = ask(function, type, name, descriptor, null);
    if (answer instanceof Object[] pair && ((String) pair[1]).startsWith(name + " " + descriptor)) {
      return pair[0];
    }
    throw new AssertionError(
        name + ": " + (answer instanceof Object[] pair ? pair[1] : answer) + " in " + type);
  }
}
