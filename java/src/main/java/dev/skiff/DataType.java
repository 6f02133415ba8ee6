package dev.skiff;

import java.util.Locale;

/** The type of a tensor's elements. */
public enum DataType {
  // The order is that of skiff::DataType.

  /** One byte, which is 0 or 1. */
  BOOL(1),
  INT8(1),
  UINT8(1),
  INT16(2),
  INT32(4),
  INT64(8),
  /** An IEEE 754 half-precision number. */
  FLOAT16(2),
  /** The upper half of a {@code float}. */
  BFLOAT16(2),
  FLOAT32(4),
  FLOAT64(8);

  private final int byteSize;

  DataType(int byteSize) {
    this.byteSize = byteSize;
  }

  /** The size of one element, in bytes. */
  public int byteSize() {
    return byteSize;
  }

  /** The name that NumPy and Paddle use, such as "float32". */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
