package dev.skiff;

import java.util.Arrays;
import java.util.Objects;

/** An input, an output or a weight, as its model or its {@link Operator} declares it. */
public final class TensorInfo {
  private final String name;
  private final DataType dataType;
  private final boolean hasRank;
  private final int lodLevel;
  private final long[] shape;

  TensorInfo(String name, DataType dataType, boolean hasRank, int lodLevel, long... shape) {
    this.name = name;
    this.dataType = dataType;
    this.hasRank = hasRank;
    this.lodLevel = lodLevel;
    this.shape = shape;
  }

  /** Its name in the model, or in the scope. */
  public String name() {
    return name;
  }

  /** The type of its elements. */
  public DataType dataType() {
    return dataType;
  }

  /** False if even the number of dimensions is unknown. {@link #shape} is then empty. */
  public boolean hasRank() {
    return hasRank;
  }

  /** The sizes are hints, and -1 is a size that varies. */
  public long[] shape() {
    return shape.clone();
  }

  /** How many levels of offsets split it into sequences; see {@link Tensor#withLod}. */
  public int lodLevel() {
    return lodLevel;
  }

  @Override
  public boolean equals(Object other) {
    if (!(other instanceof TensorInfo)) {
      return false;
    }
    TensorInfo that = (TensorInfo) other;
    return name.equals(that.name)
        && dataType == that.dataType
        && hasRank == that.hasRank
        && lodLevel == that.lodLevel
        && Arrays.equals(shape, that.shape);
  }

  @Override
  public int hashCode() {
    return Objects.hash(name, dataType, hasRank, lodLevel, Arrays.hashCode(shape));
  }

  /** Such as "image: float32[-1, 1, 8, 8]". */
  @Override
  public String toString() {
    return name + ": " + dataType + (hasRank ? Arrays.toString(shape) : " of any rank");
  }
}
