package dev.skiff;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Tensors as native code takes them: with a name for each, or with none to go by position. */
final class NamedTensors {
  private static final String[] BY_POSITION = {};

  final String[] names;
  final List<Tensor> tensors;

  NamedTensors(String[] names, List<Tensor> tensors) {
    this.names = names;
    this.tensors = tensors;
  }

  static NamedTensors byPosition(List<Tensor> tensors) {
    return new NamedTensors(BY_POSITION, tensors);
  }

  static NamedTensors byName(Map<String, Tensor> map) {
    List<String> names = new ArrayList<>();
    List<Tensor> tensors = new ArrayList<>();
    map.forEach(
        (name, tensor) -> {
          names.add(name);
          tensors.add(tensor);
        });
    return new NamedTensors(names.toArray(new String[0]), tensors);
  }
}
