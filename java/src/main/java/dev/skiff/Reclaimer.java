package dev.skiff;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;

/** Frees the objects that a program forgets to close. bindings/api/collection.h says when. */
final class Reclaimer {
  private static final long CLEANER_START_MILLIS = 200;
  private static final long CLEANER_QUIET_MILLIS = 10;

  /** Goes up as the cleaner starts on an object and as it ends, so it is odd in between. */
  private static final AtomicLong CLEANER_STEPS = new AtomicLong();

  /** Closes {@code handle} once {@code owner} is unreachable, unless it is closed by then. */
  static Cleaner.Watch watch(Object owner, Handle handle) {
    return Cleaner.watch(
        owner,
        () -> {
          if (!handle.isClosed()) {
            CLEANER_STEPS.incrementAndGet();
            handle.markClosed();
            CLEANER_STEPS.incrementAndGet();
          }
        });
  }

  /** For each call that makes an object, or may make one grow. */
  static void collectIfDue() {
    if (Native.isCollectionDue()) {
      collect();
    }
  }

  /** Other threads that allocate wait here too, or they could outrun the cleaner. */
  private static synchronized void collect() {
    if (!Native.isCollectionDue()) {
      return;
    }
    CountDownLatch cleanerStarted = new CountDownLatch(1);
    Cleaner.watch(new Object(), cleanerStarted::countDown);
    System.gc();
    try {
      cleanerStarted.await(CLEANER_START_MILLIS, MILLISECONDS);
      long steps;
      do {
        steps = CLEANER_STEPS.get();
        MILLISECONDS.sleep(CLEANER_QUIET_MILLIS);
      } while (steps % 2 == 1 || CLEANER_STEPS.get() != steps);
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    }
    Native.endCollection(Runtime.getRuntime().totalMemory());
  }

  private Reclaimer() {}
}
