package dev.skiff;

import java.util.List;

/** What a value in a packet is. The order is that of Kinds, in bindings/packet.h. */
enum ValueKind {
  TENSOR,
  VOCABULARY,
  BOOL,
  INT,
  REAL,
  TEXT,
  DATA_TYPE,
  TENSORS,
  INTS,
  REALS,
  TEXTS;

  /** The kind of an op's argument that is no list. */
  static ValueKind of(String name, Object value) {
    if (value instanceof Tensor) {
      return TENSOR;
    }
    if (value instanceof Boolean) {
      return BOOL;
    }
    if (value instanceof Number) {
      return Wire.isInteger((Number) value) ? INT : REAL;
    }
    if (value instanceof DataType) {
      return DATA_TYPE;
    }
    if (value instanceof String || value instanceof Enum) {
      return TEXT;
    }
    String found = value == null ? "null" : "a " + value.getClass().getName();
    throw new SkiffException.InvalidArgument(
        "'" + name + "' holds " + found + ", which no op takes");
  }

  /** The kind of a list. One real number makes them all real. */
  static ValueKind ofList(String name, List<?> members) {
    return members.stream()
        .map(member -> of(name, member).list())
        .reduce(
            (first, second) -> {
              if (first == second) {
                return first;
              }
              if (first.holdsNumbers() && second.holdsNumbers()) {
                return REALS;
              }
              throw new SkiffException.InvalidArgument(
                  "'" + name + "' mixes values of different kinds");
            })
        .orElse(INTS);
  }

  /** The kind of list that holds values of this kind. */
  private ValueKind list() {
    switch (this) {
      case TENSOR:
        return TENSORS;
      case BOOL:
      case INT:
        return INTS;
      case REAL:
        return REALS;
      default:
        return TEXTS;
    }
  }

  private boolean holdsNumbers() {
    return this == INTS || this == REALS;
  }
}
