package dev.skiff;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.util.ArrayList;
import java.util.List;

/** The limits of one run, fixed when it was asked for. */
final class Run {
  /** A native call that a timeout or a monitor, which may be null, can stop. */
  interface Work<T> {
    T run(long timeoutNanos, Monitor monitor);
  }

  private static final long NO_TIMEOUT = -1;

  private final long timeoutNanos;
  private final long startNanos;
  private final boolean profile;
  private final String outputDevice;
  private final List<Cancellation> cancellations = new ArrayList<>();

  Run(RunOptions options) {
    boolean timed = options.timeout != null;
    timeoutNanos = timed ? Math.max(0, NANOSECONDS.convert(options.timeout)) : NO_TIMEOUT;
    startNanos = timed ? System.nanoTime() : 0;
    profile = options.profile;
    outputDevice = options.outputDevice;
    if (options.cancellation != null) {
      stopOn(options.cancellation);
    }
  }

  void stopOn(Cancellation cancellation) {
    cancellations.add(cancellation);
  }

  Outputs execute(Model model, NamedTensors inputs) {
    return execute(
        (nanos, monitor) -> {
          List<Tensor> results =
              Native.runModel(
                  model, inputs.names, inputs.tensors, nanos, profile, outputDevice, monitor);
          return new Outputs(model.outputs(), results, profile ? monitor.profile() : List.of());
        });
  }

  <T> T execute(Work<T> work) {
    Reclaimer.collectIfDue();
    if (!profile && cancellations.isEmpty()) {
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
}
