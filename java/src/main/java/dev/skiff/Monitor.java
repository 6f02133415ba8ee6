package dev.skiff;

import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;

/** Accompanies one load, save or run, and keeps what it reports. See bindings/monitor.h. */
final class Monitor implements AutoCloseable {
  final Handle handle;

  Monitor(long address) {
    handle = new Handle(this, address, Native::freeMonitor);
  }

  /** Passes what {@code load} reports to {@code log}. Its result is closed if the log throws. */
  static <T> T logged(
      BiConsumer<LogLevel, String> log, Consumer<T> close, Function<Monitor, T> load) {
    try (Monitor monitor = Native.makeMonitor()) {
      T loaded = load.apply(monitor);
      try {
        monitor.replayLog(log);
      } catch (RuntimeException | Error failure) {
        close.accept(loaded);
        throw failure;
      }
      return loaded;
    }
  }

  /** Passes on the messages of a load or a save. */
  void replayLog(BiConsumer<LogLevel, String> log) {
    String[] messages = Native.logMessages(this);
    long[] levels = Native.logLevels(this);
    for (int i = 0; i < messages.length; i++) {
      log.accept(LogLevel.values()[(int) levels[i]], messages[i]);
    }
  }

  @Override
  public void close() {
    handle.close();
  }
}
