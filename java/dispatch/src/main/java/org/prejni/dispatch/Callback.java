package org.prejni.dispatch;

/** What a token stands for: Java code that native code calls with three words. */
@FunctionalInterface
public interface Callback {
  /**
   * Receives the words that were given to {@code prejni_dispatch}.
   *
   * @return the native caller's result, if the callback is inline; otherwise it is dropped
   * @throws Exception for the dispatcher's handler; the native caller then gets 0
   */
  long call(long first, long second, long third) throws Exception;
}
