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
  Engine engine = Engine.SEQUENTIAL;
  boolean allowFileAccess = false;
  boolean keepSource = true;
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

  /** How a run orders its ops. */
  public LoadOptions engine(Engine engine) {
    this.engine = Objects.requireNonNull(engine, "engine");
    return this;
  }

  /**
   * Whether the model may read and write files, through the ops load_combine and save_combine. By
   * default, one that would throws {@link SkiffException.InvalidArgument} as it loads.
   */
  public LoadOptions allowFileAccess(boolean allow) {
    this.allowFileAccess = allow;
    return this;
  }

  /**
   * Whether {@link Model#parameter} and {@link Model#save} are to work, as they do by default. For
   * those, a model keeps its files open, or keeps a copy of the bytes or the graph that it was made
   * from.
   */
  public LoadOptions keepSource(boolean keep) {
    this.keepSource = keep;
    return this;
  }

  /** Is told how the model was prepared, on the loading thread and before loading returns. */
  public LoadOptions log(BiConsumer<LogLevel, String> log) {
    this.log = Objects.requireNonNull(log, "log");
    return this;
  }
}
