package dev.skiff;

import java.nio.channels.AsynchronousCloseException;
import java.nio.channels.spi.AbstractInterruptibleChannel;
import java.util.function.Supplier;

/**
 * Turns an interrupt into a cancellation. It is a channel since only those hear of an interrupt
 * while their thread is in native code.
 */
final class Interruption extends AbstractInterruptibleChannel {
  final Cancellation cancellation = new Cancellation();

  /** The thread keeps its interrupted status. */
  <T> T during(Supplier<T> work) {
    begin();
    try {
      return work.get();
    } finally {
      try {
        end(true);
      } catch (AsynchronousCloseException interrupted) {
        // The work has thrown that it was cancelled, or was done by then.
      }
    }
  }

  @Override
  protected void implCloseChannel() {
    cancellation.cancel();
  }
}
