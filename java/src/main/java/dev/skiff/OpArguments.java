package dev.skiff;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/** The arguments of a call by name, laid out for CallOpByName in bindings/native.h. */
final class OpArguments {
  /** The list that holds a value. The order is that of CallOpByName's parameters. */
  private enum Kind {
    TENSOR,
    NUMBER,
    TEXT
  }

  private static final int LONE = -1;

  private final List<String> names = new ArrayList<>();
  private final LongStream.Builder layout = LongStream.builder();
  private final List<Tensor> tensors = new ArrayList<>();
  private final List<Number> numbers = new ArrayList<>();
  private final List<String> texts = new ArrayList<>();

  OpArguments(Map<String, ?> arguments) {
    arguments.forEach(this::add);
  }

  TensorList passTo(String op) {
    return new TensorList(
        Native.callOpByName(
            op,
            names.toArray(new String[0]),
            layout.build().toArray(),
            tensors,
            numbers.toArray(new Number[0]),
            texts.toArray(new String[0])));
  }

  private void add(String name, Object value) {
    if (value == null) {
      return;
    }
    names.add(name);
    if (value instanceof List) {
      addList(name, ((List<?>) value).toArray());
    } else if (value.getClass().isArray()) {
      addList(name, value);
    } else {
      layout.add(store(name, value).ordinal()).add(LONE);
    }
  }

  private void addList(String name, Object array) {
    int length = Array.getLength(array);
    Kind kind = length == 0 ? Kind.NUMBER : store(name, Array.get(array, 0));
    for (int i = 1; i < length; i++) {
      if (store(name, Array.get(array, i)) != kind) {
        throw new SkiffException.InvalidArgument("'" + name + "' mixes values of different kinds");
      }
    }
    layout.add(kind.ordinal()).add(length);
  }

  private Kind store(String name, Object value) {
    if (value instanceof Tensor) {
      tensors.add((Tensor) value);
      return Kind.TENSOR;
    }
    if (value instanceof Number) {
      numbers.add((Number) value);
      return Kind.NUMBER;
    }
    if (value instanceof Boolean) {
      numbers.add((Boolean) value ? 1 : 0);
      return Kind.NUMBER;
    }
    if (value instanceof String || value instanceof Enum) {
      texts.add(value.toString());
      return Kind.TEXT;
    }
    String found = value == null ? "null" : "a " + value.getClass().getName();
    throw new SkiffException.InvalidArgument(
        "'" + name + "' holds " + found + ", which no op takes");
  }
}
