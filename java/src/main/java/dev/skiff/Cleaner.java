package dev.skiff;

import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Runs an action once an object is unreachable, as Java 9's Cleaner does. Its thread ends when it
 * has nothing to watch, so that it does not keep a web application's class loader alive.
 */
final class Cleaner {
  private static final long IDLE_MILLIS = 10_000;

  private static final ReferenceQueue<Object> UNREACHABLE = new ReferenceQueue<>();
  private static final Set<Watch> WATCHES = ConcurrentHashMap.newKeySet();
  private static final AtomicBoolean HAS_THREAD = new AtomicBoolean();

  private static volatile boolean never;
  private static Object kept;

  static final class Watch extends PhantomReference<Object> {
    private final Runnable action;

    private Watch(Object watched, Runnable action) {
      super(watched, UNREACHABLE);
      this.action = action;
    }

    /** The action will not start after this. */
    void cancel() {
      WATCHES.remove(this);
    }
  }

  static Watch watch(Object watched, Runnable action) {
    Watch watch = new Watch(watched, action);
    WATCHES.add(watch);
    if (!HAS_THREAD.get() && HAS_THREAD.compareAndSet(false, true)) {
      Thread thread = new Thread(Cleaner::serve, "skiff-cleaner");
      thread.setContextClassLoader(null);
      thread.setDaemon(true);
      thread.start();
    }
    keepAlive(watched);
    return watch;
  }

  /** No compiler can know that it will not need {@code object} here, so that lives until now. */
  static void keepAlive(Object object) {
    if (never) {
      kept = object;
    }
  }

  private static void serve() {
    do {
      while (!WATCHES.isEmpty()) {
        runUntilIdle();
      }
      HAS_THREAD.set(false);
      // A watch that began meanwhile may have counted on this thread.
    } while (!WATCHES.isEmpty() && HAS_THREAD.compareAndSet(false, true));
  }

  private static void runUntilIdle() {
    try {
      for (Reference<?> watch; (watch = UNREACHABLE.remove(IDLE_MILLIS)) != null; ) {
        if (WATCHES.remove(watch)) {
          ((Watch) watch).action.run();
        }
      }
    } catch (InterruptedException | OutOfMemoryError passing) {
      // The other watches still need this thread.
    }
  }

  private Cleaner() {}
}
