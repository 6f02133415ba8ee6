package dev.skiff;

import java.util.AbstractList;
import java.util.List;
import java.util.RandomAccess;
import java.util.stream.Collectors;

/** An unmodifiable list of results, which owns them: closing it closes each one. */
public class TensorList extends AbstractList<Tensor> implements RandomAccess, AutoCloseable {
  private final List<Tensor> tensors;

  TensorList(List<Tensor> tensors) {
    this.tensors = tensors;
  }

  static List<TensorList> ofEach(List<List<Tensor>> groups) {
    return Lists.copyOf(groups.stream().map(TensorList::new).collect(Collectors.toList()));
  }

  @Override
  public final Tensor get(int position) {
    return tensors.get(position);
  }

  @Override
  public final int size() {
    return tensors.size();
  }

  /** Closes every tensor in the list. */
  @Override
  public final void close() {
    tensors.forEach(Tensor::close);
  }
}
