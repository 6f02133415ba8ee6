package dev.skiff;

import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.Executor;

/**
 * How one run is to go. Runs only read the options, and do so when they are called, so any number
 * may share them.
 */
public final class RunOptions {
  // Each is null until it is set.
  Duration timeout;
  Cancellation cancellation;
  Executor executor;

  boolean profile;
  String outputDevice = "cpu";

  /** Starts from the defaults: no limit and no profile. */
  public RunOptions() {}

  /**
   * Sets a deadline, this long after the call of {@code run} or {@code runAsync}. A run looks at it
   * before each op, and throws {@link SkiffException.DeadlineExceeded}.
   */
  public RunOptions timeout(Duration timeout) {
    this.timeout = Objects.requireNonNull(timeout, "timeout");
    return this;
  }

  /** Lets another thread stop the run. */
  public RunOptions cancellation(Cancellation cancellation) {
    this.cancellation = Objects.requireNonNull(cancellation, "cancellation");
    return this;
  }

  /** Where the results are to be, wherever the model runs. The default is "cpu". */
  public RunOptions outputDevice(String device) {
    this.outputDevice = Objects.requireNonNull(device, "device");
    return this;
  }

  /** True times each op, for {@link Outputs#profile}. */
  public RunOptions profile(boolean profile) {
    this.profile = profile;
    return this;
  }

  /**
   * Where {@code runAsync} runs. The default is a pool of Skiff's, with up to one daemon thread for
   * each core.
   */
  public RunOptions executor(Executor executor) {
    this.executor = Objects.requireNonNull(executor, "executor");
    return this;
  }
}
