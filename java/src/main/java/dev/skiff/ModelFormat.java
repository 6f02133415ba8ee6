package dev.skiff;

/** One of Paddle's two formats for a program. */
public enum ModelFormat {
  // The order is that of skiff::ModelFormat.

  /** PREFIX.pdmodel, which Paddle 2 writes. */
  PDMODEL,
  /** PREFIX.json, the PIR of Paddle 3. */
  JSON
}
