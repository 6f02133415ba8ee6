package dev.skiff;

import java.util.Objects;
import java.util.function.BiConsumer;

/** How a {@link Model} is to run. Later changes do not affect a model that is already loaded. */
public final class LoadOptions {
  String device = "cpu";
  int threads = 0;
  boolean optimize = true;
  long memoryLimit = 0;
  Precision precision = Precision.FLOAT32;
  BiConsumer<LogLevel, String> log = (level, message) -> {};

  /** Starts from the defaults. */
  public LoadOptions() {}

  /** "cpu", which is the default, "cuda" or "cuda:INDEX". */
  public LoadOptions device(String device) {
    this.device = Objects.requireNonNull(device, "device");
    return this;
  }

  /**
   * The most threads that one run uses, the caller's among them. The default, 0, means one for each
   * core that the process may use, which is also the upper bound.
   */
  public LoadOptions threads(int threads) {
    this.threads = threads;
    return this;
  }

  /** False runs the program op by op, with nothing fused or rearranged. */
  public LoadOptions optimize(boolean optimize) {
    this.optimize = optimize;
    return this;
  }

  /**
   * The most bytes that one run may hold on each device for its results and temporaries; a run that
   * needs more throws {@link SkiffException.ResourceExhausted}. Weights and inputs do not count.
   * The default, 0, means all that the process may use.
   */
  public LoadOptions memoryLimit(long bytes) {
    this.memoryLimit = bytes;
    return this;
  }

  /** The least precision in which float32 products may be computed. */
  public LoadOptions precision(Precision precision) {
    this.precision = Objects.requireNonNull(precision, "precision");
    return this;
  }

  /** Is told how the model was prepared, on the loading thread and before loading returns. */
  public LoadOptions log(BiConsumer<LogLevel, String> log) {
    this.log = Objects.requireNonNull(log, "log");
    return this;
  }
}
