package dev.skiff;

import java.nio.file.Path;
import java.util.AbstractList;
import java.util.List;
import java.util.Objects;
import java.util.RandomAccess;
import java.util.stream.Stream;

/**
 * The contents of one of Paddle's combined files, such as a .pdiparams: variables in order, with no
 * names. The ops save_combine and load_combine write and read the same files.
 *
 * <p>The list is unmodifiable, and owns its tensors: closing it closes each one.
 */
public final class Variables extends AbstractList<Variable> implements RandomAccess, AutoCloseable {
  private final List<? extends Variable> variables;

  private Variables(List<? extends Variable> variables) {
    this.variables = variables;
  }

  /** As {@link #save(Path, List, SaveVariablesOptions)}, with the default options. */
  public static void save(Path path, List<? extends Variable> variables) {
    save(path, variables, new SaveVariablesOptions());
  }

  /**
   * Writes at least one variable, and makes any folders that are missing. Tensors keep their LoD,
   * may be on any device, and are not copied whole. However it ends, the file is the old one or the
   * new.
   */
  public static void save(
      Path path, List<? extends Variable> variables, SaveVariablesOptions options) {
    Native.combineToFile(path, variables, Objects.requireNonNull(options));
  }

  /** As {@link #saveToBytes(List, SaveVariablesOptions)}, with the default options. */
  public static byte[] saveToBytes(List<? extends Variable> variables) {
    return saveToBytes(variables, new SaveVariablesOptions());
  }

  /** What {@link #save} would write, which must be less than 2 GiB. */
  public static byte[] saveToBytes(
      List<? extends Variable> variables, SaveVariablesOptions options) {
    try (Tensor bytes = Native.combineToBytes(variables, Objects.requireNonNull(options))) {
      return bytes.toByteArray();
    }
  }

  /** As {@link #load(Path, LoadVariablesOptions)}, for a file of tensors. */
  public static Variables load(Path path) {
    return load(path, new LoadVariablesOptions());
  }

  /**
   * Reads a combined file.
   *
   * @throws SkiffException.DataLoss if it is damaged, or holds more or less than {@link
   *     LoadVariablesOptions#kinds}
   */
  public static Variables load(Path path, LoadVariablesOptions options) {
    return new Variables(Native.variablesFromFile(path, Objects.requireNonNull(options)));
  }

  /** As {@link #load(byte[], LoadVariablesOptions)}, for a file of tensors. */
  public static Variables load(byte[] bytes) {
    return load(bytes, new LoadVariablesOptions());
  }

  /** As {@link #load(Path, LoadVariablesOptions)}, from a file's contents. */
  public static Variables load(byte[] bytes, LoadVariablesOptions options) {
    return new Variables(Native.variablesFromBytes(bytes, Objects.requireNonNull(options)));
  }

  @Override
  public Variable get(int position) {
    return variables.get(position);
  }

  @Override
  public int size() {
    return variables.size();
  }

  /**
   * The tensor at {@code position}.
   *
   * @throws SkiffException.InvalidArgument if it is a vocabulary
   */
  public Tensor getTensor(int position) {
    return get(position, Tensor.class, "tensor");
  }

  /**
   * The vocabulary at {@code position}.
   *
   * @throws SkiffException.InvalidArgument if it is a tensor
   */
  public Vocabulary getVocabulary(int position) {
    return get(position, Vocabulary.class, "vocabulary");
  }

  /** Closes every tensor in the list. */
  @Override
  public void close() {
    tensors().forEach(Tensor::close);
  }

  Stream<Tensor> tensors() {
    return stream().filter(Tensor.class::isInstance).map(Tensor.class::cast);
  }

  private <T> T get(int position, Class<T> type, String kind) {
    if (!type.isInstance(get(position))) {
      throw new SkiffException.InvalidArgument("variable " + position + " is not a " + kind);
    }
    return type.cast(get(position));
  }
}
