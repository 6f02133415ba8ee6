package dev.skiff;

import java.util.List;
import java.util.Objects;

/** How {@link Variables} are to be loaded. */
public final class LoadVariablesOptions {
  List<VariableKind> kinds = List.of();
  boolean fp16 = false;
  String device = "cpu";

  /** Starts from the defaults. */
  public LoadVariablesOptions() {}

  /** What the file holds, which it does not say itself. The default is any number of tensors. */
  public LoadVariablesOptions kinds(VariableKind... kinds) {
    this.kinds = List.of(kinds);
    return this;
  }

  /** Gives floats as float16, on the terms of {@link SaveVariablesOptions#fp16}. */
  public LoadVariablesOptions fp16(boolean fp16) {
    this.fp16 = fp16;
    return this;
  }

  /** Where the tensors are to be, named as for {@link LoadOptions#device}. */
  public LoadVariablesOptions device(String device) {
    this.device = Objects.requireNonNull(device, "device");
    return this;
  }
}
