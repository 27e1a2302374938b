package org.prejni.opencl;

import java.nio.ByteBuffer;
import java.util.function.Consumer;
import org.prejni.opencl.internal.command.Callbacks;

/**
 * An error that a driver reports about a context, apart from any call's result.
 *
 * @param privateData a read-only copy of the bytes that came with the text, for the driver's vendor
 */
public record ContextError(String text, ByteBuffer privateData) {
  /** Returns a listener that logs to the {@link System.Logger} named {@code org.prejni.opencl}. */
  public static Consumer<ContextError> toSystemLog() {
    return error -> Callbacks.LOG.log(System.Logger.Level.WARNING, error.text);
  }

  public static Consumer<ContextError> toStdout() {
    return error -> System.out.println(error.text);
  }

  public static Consumer<ContextError> toStderr() {
    return error -> System.err.println(error.text);
  }
}
