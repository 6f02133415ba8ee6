package dev.skiff;

import java.util.HashSet;
import java.util.Set;

/**
 * Stops the runs that have it in their {@link RunOptions}. Any number of runs may share one, and
 * any thread may call it.
 */
public final class Cancellation {
  private final Set<Monitor> running = new HashSet<>(); // Also the lock.
  private volatile boolean cancelled;

  /** One that has not been cancelled. */
  public Cancellation() {}

  /**
   * Makes each of those runs, present and future, throw {@link SkiffException.Cancelled} before its
   * next op. Does not wait for them.
   */
  public void cancel() {
    synchronized (running) {
      cancelled = true;
      running.forEach(Native::requestStop);
    }
  }

  /** Whether {@link #cancel} has been called. */
  public boolean isCancelled() {
    return cancelled;
  }

  /** {@code monitor} must stay open until it is detached. */
  void attach(Monitor monitor) {
    synchronized (running) {
      running.add(monitor);
      if (cancelled) {
        Native.requestStop(monitor);
      }
    }
  }

  void detach(Monitor monitor) {
    synchronized (running) {
      running.remove(monitor);
    }
  }
}
