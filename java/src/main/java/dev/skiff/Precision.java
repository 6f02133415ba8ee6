package dev.skiff;

/** The least precision in which float32 products may be computed. */
public enum Precision {
  // The order is that of skiff::Precision.

  /** True float32, which is the default. */
  FLOAT32,
  /** A GPU may round their operands to 10 bits of mantissa, which is much faster. */
  TF32
}
