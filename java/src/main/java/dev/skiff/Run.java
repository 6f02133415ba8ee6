package dev.skiff;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** The options and limits of one run, fixed when it was asked for. */
final class Run {
  /** A native call that a timeout or a monitor, which may be null, can stop. */
  interface Work<T> {
    T run(long timeoutNanos, Monitor monitor);
  }

  /** Never changed, so it need be neither copied nor packed. */
  static final RunOptions DEFAULTS = new RunOptions();

  private static final long NO_TIMEOUT = -1;

  final RunOptions options;
  private final long timeoutNanos;
  private final long startNanos;
  private final List<Cancellation> cancellations = new ArrayList<>();

  Run(RunOptions given) {
    options = given == DEFAULTS ? given : new RunOptions(given);
    boolean timed = options.timeout != null;
    timeoutNanos = timed ? nanosOf(options.timeout) : NO_TIMEOUT;
    startNanos = timed ? System.nanoTime() : 0;
    if (options.cancellation != null) {
      stopOn(options.cancellation);
    }
  }

  void stopOn(Cancellation cancellation) {
    cancellations.add(cancellation);
  }

  Outputs execute(Model model, NamedTensors inputs) {
    RunOptions packed = options == DEFAULTS ? null : options;
    return execute(
        (nanos, monitor) -> {
          List<Tensor> results =
              Native.runModel(
                  model, inputs.names, inputs.tensors, packed, options.profile, nanos, monitor);
          List<OpTime> profile = options.profile ? Native.runProfile(monitor) : Lists.of();
          return new Outputs(model.outputs(), results, profile);
        });
  }

  /** For work that is long enough to be worth watching for an interrupt. */
  <T> T executeInterruptibly(Work<T> work) {
    Interruption interruption = new Interruption();
    stopOn(interruption.cancellation);
    return interruption.during(() -> execute(work));
  }

  private <T> T execute(Work<T> work) {
    Reclaimer.collectIfDue();
    if (!options.profile && cancellations.isEmpty()) {
      return work.run(nanosLeft(), null);
    }
    try (Monitor monitor = Native.makeMonitor()) {
      try {
        cancellations.forEach(cancellation -> cancellation.attach(monitor));
        return work.run(nanosLeft(), monitor);
      } finally {
        cancellations.forEach(cancellation -> cancellation.detach(monitor));
      }
    }
  }

  private long nanosLeft() {
    return timeoutNanos == NO_TIMEOUT
        ? NO_TIMEOUT
        : Math.max(0, timeoutNanos - (System.nanoTime() - startNanos));
  }

  private static long nanosOf(Duration timeout) {
    if (timeout.isNegative()) {
      return 0;
    }
    return timeout.compareTo(Duration.ofNanos(Long.MAX_VALUE)) < 0
        ? timeout.toNanos()
        : Long.MAX_VALUE;
  }
}
