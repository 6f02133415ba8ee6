package dev.skiff.spark;

import java.io.Serializable;
import java.util.function.Supplier;

/**
 * Makes options in each process that loads a model, since they cannot be sent there themselves.
 *
 * @param <T> the class of the options
 */
@FunctionalInterface
public interface OptionsFactory<T> extends Supplier<T>, Serializable {}
