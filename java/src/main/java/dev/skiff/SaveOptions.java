package dev.skiff;

import java.util.Objects;
import java.util.function.BiConsumer;

/** How {@link Model#save} is to write a model. */
public final class SaveOptions {
  ModelFormat format = null;
  boolean fp16 = false;
  BiConsumer<LogLevel, String> log = (level, message) -> {};

  /** Starts from the defaults. */
  public SaveOptions() {}

  /** By default, the format that the model was loaded from, and JSON for one that was built. */
  public SaveOptions format(ModelFormat format) {
    this.format = Objects.requireNonNull(format, "format");
    return this;
  }

  /**
   * Stores float32 weights as float16. The program widens them again, and computes in float32. A
   * weight with a value that float16 cannot hold stays as it is, with a warning.
   */
  public SaveOptions fp16(boolean fp16) {
    this.fp16 = fp16;
    return this;
  }

  /** Is given any warnings, on the saving thread and once the files are written. */
  public SaveOptions log(BiConsumer<LogLevel, String> log) {
    this.log = Objects.requireNonNull(log, "log");
    return this;
  }
}
