package dev.skiff;

/**
 * What a {@link Scope} or a weights file holds: a {@link Tensor} or a {@link Vocabulary}. Skiff
 * refuses any other class that implements this.
 */
public interface Variable {}
