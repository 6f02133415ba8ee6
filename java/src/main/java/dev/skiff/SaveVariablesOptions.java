package dev.skiff;

/** How {@link Variables} are to be saved. */
public final class SaveVariablesOptions {
  boolean overwrite = true;
  boolean fp16 = false;

  /** Starts from the defaults. */
  public SaveVariablesOptions() {}

  /** If false, a file that exists throws {@link SkiffException.FileAccess}, and stays as it is. */
  public SaveVariablesOptions overwrite(boolean overwrite) {
    this.overwrite = overwrite;
    return this;
  }

  /**
   * Stores floats as float16, and other tensors as they are. A finite value that would become
   * infinite throws {@link SkiffException.InvalidArgument}.
   */
  public SaveVariablesOptions fp16(boolean fp16) {
    this.fp16 = fp16;
    return this;
  }
}
