package dev.skiff;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.lang.ref.Cleaner;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Counts the native memory that tensors hold, and asks for a collection when it has grown. The
 * collector sees only their small Java objects, and would let forgotten ones fill the machine.
 *
 * <p>The threshold moves only at a collection, so a program that closes its tensors causes a few on
 * the way to its peak, and none afterwards.
 */
final class NativeMemory {
  static final Cleaner CLEANER = Cleaner.create();

  private static final long LEAST_HEADROOM = 64 << 20;
  private static final long CLEANER_START_MILLIS = 200;
  private static final long CLEANER_QUIET_MILLIS = 10;

  private static final AtomicLong HELD = new AtomicLong();
  private static volatile long threshold = thresholdAbove(0);

  static long held() {
    return HELD.get();
  }

  static void add(long bytes) {
    if (HELD.addAndGet(bytes) > threshold) {
      collect();
    }
  }

  static void subtract(long bytes) {
    HELD.addAndGet(-bytes);
  }

  /** Other threads that allocate wait here too, or they could outrun the cleaner. */
  private static synchronized void collect() {
    if (held() <= threshold) {
      return;
    }
    CountDownLatch cleanerStarted = new CountDownLatch(1);
    CLEANER.register(new Object(), cleanerStarted::countDown);
    System.gc();
    try {
      cleanerStarted.await(CLEANER_START_MILLIS, MILLISECONDS);
      long before;
      do {
        before = held();
        MILLISECONDS.sleep(CLEANER_QUIET_MILLIS);
      } while (held() < before);
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    }
    threshold = thresholdAbove(held());
  }

  /** A larger heap takes longer to collect, so it is asked less often. */
  private static long thresholdAbove(long live) {
    long heap = Runtime.getRuntime().totalMemory();
    return live + Math.max(LEAST_HEADROOM, Math.max(live / 2, heap / 4));
  }

  private NativeMemory() {}
}
