package dev.skiff;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongConsumer;

/** Owns a native object, and counts the calls that use it. Closing marks; the last user frees. */
final class Handle {
  // The state is OPEN or zero, plus ONE_USER for each call in flight. Zero is final.
  private static final int OPEN = 1;
  private static final int ONE_USER = 2;

  private final AtomicInteger state = new AtomicInteger(OPEN);
  private final long address;
  private final LongConsumer free;
  private final Class<?> ownerType;
  private final Cleaner.Watch watch;
  private volatile Object retained;

  /** The handle closes itself when {@code owner} is collected. */
  Handle(Object owner, long address, LongConsumer free) {
    this.address = address;
    this.free = free;
    this.ownerType = owner.getClass();
    this.watch = Reclaimer.watch(owner, this);
    Reclaimer.collectIfDue();
    Cleaner.keepAlive(owner);
  }

  /** A handle for another owner. The object lives until both handles are done with it. */
  Handle shareWith(Object owner) {
    return new Handle(owner, acquire(), unused -> release());
  }

  /** Keeps {@code memory} reachable until the object is freed. For the owner's making only. */
  void retain(Object memory) {
    retained = memory;
  }

  /** Whether the object is over memory that only this handle keeps for it. */
  boolean retainsMemory() {
    return retained != null;
  }

  /** Returns the address, which is valid until the matching {@link #release}. */
  long acquire() {
    if (!isOpen(state.getAndUpdate(now -> isOpen(now) ? now + ONE_USER : now))) {
      throw new IllegalStateException("this " + ownerType.getSimpleName() + " is closed");
    }
    return address;
  }

  void release() {
    if (state.addAndGet(-ONE_USER) == 0) {
      destroy();
    }
  }

  boolean isClosed() {
    return !isOpen(state.get());
  }

  void close() {
    markClosed();
    watch.cancel();
  }

  void markClosed() {
    if (state.getAndUpdate(now -> now & ~OPEN) == OPEN) {
      destroy();
    }
  }

  private void destroy() {
    free.accept(address);
    retained = null;
  }

  private static boolean isOpen(int state) {
    return (state & OPEN) != 0;
  }
}
