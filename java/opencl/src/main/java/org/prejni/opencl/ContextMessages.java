package org.prejni.opencl;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.prejni.opencl.internal.command.Callbacks;
import org.prejni.opencl.internal.driver.Native;

/**
 * Receives a context's errors and printf output, which share one {@code user_data}. It is inline
 * only to copy the driver's memory; the listeners are queued, in order.
 */
record ContextMessages(
    Callbacks callbacks,
    @Nullable Consumer<? super ContextError> onError,
    @Nullable Consumer<? super String> onPrintf) {
  private static final long PRINTED = -1;

  long receive(long text, long second, long third) {
    if (third == PRINTED) {
      String printed = decode(text, second);
      if (onPrintf != null) {
        callbacks.queueInOrder(() -> onPrintf.accept(printed));
      }
    } else if (onError != null) {
      ByteBuffer data = ByteBuffer.wrap(Native.bytes(second, third)).asReadOnlyBuffer();
      ContextError error =
          new ContextError(
              decode(text, text == 0 ? 0 : Native.length(text)),
              data.order(ByteOrder.nativeOrder()));
      callbacks.queueInOrder(() -> onError.accept(error));
    }
    return 0;
  }

  private static String decode(long text, long size) {
    return new String(Native.bytes(text, size), StandardCharsets.UTF_8);
  }
}
