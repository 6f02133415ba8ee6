package dev.skiff;

import java.util.Arrays;
import java.util.Objects;

/** An input or an output, as its model declares it. */
public final class TensorInfo {
  private final String name;
  private final DataType dataType;
  private final long[] shape;

  TensorInfo(String name, DataType dataType, long... shape) {
    this.name = name;
    this.dataType = dataType;
    this.shape = shape;
  }

  public String name() {
    return name;
  }

  public DataType dataType() {
    return dataType;
  }

  /** The sizes are hints, and -1 is a size that varies. */
  public long[] shape() {
    return shape.clone();
  }

  @Override
  public boolean equals(Object other) {
    if (!(other instanceof TensorInfo)) {
      return false;
    }
    TensorInfo that = (TensorInfo) other;
    return name.equals(that.name) && dataType == that.dataType && Arrays.equals(shape, that.shape);
  }

  @Override
  public int hashCode() {
    return Objects.hash(name, dataType, Arrays.hashCode(shape));
  }

  /** Such as "image: float32[-1, 1, 8, 8]". */
  @Override
  public String toString() {
    return name + ": " + dataType + Arrays.toString(shape);
  }
}
