package dev.skiff;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;

/** Accompanies one load, save or run, and keeps what it reports. See bindings/monitor.h. */
final class Monitor implements AutoCloseable {
  final Handle handle;

  Monitor(long address) {
    handle = new Handle(this, address, Native::freeMonitor);
  }

  /** Passes what {@code load} reports to the log. Its result is closed if the log throws. */
  static <T> T logged(LoadOptions options, Function<Monitor, T> load, Consumer<T> close) {
    try (Monitor monitor = Native.makeMonitor()) {
      T loaded = load.apply(monitor);
      try {
        monitor.replayLog(options.log);
      } catch (RuntimeException | Error failure) {
        close.accept(loaded);
        throw failure;
      }
      return loaded;
    }
  }

  /** Passes on the messages of a load or a save. */
  void replayLog(BiConsumer<LogLevel, String> log) {
    String[] messages = Native.monitorTexts(this);
    long[] levels = Native.monitorNumbers(this);
    for (int i = 0; i < messages.length; i++) {
      log.accept(LogLevel.values()[(int) levels[i]], messages[i]);
    }
  }

  /** The times of a run. */
  List<OpTime> profile() {
    String[] texts = Native.monitorTexts(this);
    List<OpTime> times = new ArrayList<>();
    for (long nanos : Native.monitorNumbers(this)) {
      int first = 4 * times.size();
      times.add(
          new OpTime(
              texts[first],
              texts[first + 1],
              texts[first + 2],
              texts[first + 3],
              Duration.ofNanos(nanos)));
    }
    return List.copyOf(times);
  }

  @Override
  public void close() {
    handle.close();
  }
}
