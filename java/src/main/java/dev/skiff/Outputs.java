package dev.skiff;

import java.util.List;
import java.util.stream.Collectors;

/** The results of one run, in the order of {@link Model#outputs}. */
public final class Outputs extends TensorList {
  private final List<TensorInfo> infos;
  private final List<OpTime> profile;

  Outputs(List<TensorInfo> infos, List<Tensor> tensors, List<OpTime> profile) {
    super(tensors);
    this.infos = infos;
    this.profile = profile;
  }

  /**
   * The output of that name.
   *
   * @throws SkiffException.NotFound listing the outputs that there are
   */
  public Tensor get(String name) {
    for (int position = 0; position < size(); position++) {
      if (name.equals(name(position))) {
        return get(position);
      }
    }
    String names =
        infos.stream().map(info -> "'" + info.name() + "'").collect(Collectors.joining(", "));
    throw new SkiffException.NotFound(
        "there is no output '" + name + "'; the model gives " + names);
  }

  /** The name of the output at {@code position}. */
  public String name(int position) {
    return infos.get(position).name();
  }

  /** The time of each op, in the order in which they ran, if {@link RunOptions#profile} was set. */
  public List<OpTime> profile() {
    return profile;
  }
}
