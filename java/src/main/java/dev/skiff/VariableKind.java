package dev.skiff;

/** Which of the two a {@link Variable} is. */
public enum VariableKind {
  // The order is that of skiff::VariableKind.

  /** A {@link Tensor}. */
  TENSOR,
  /** A {@link Vocabulary}. */
  VOCABULARY
}
