package dev.skiff;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * One op, in the names of the op reference: "add", with slots "x", "y" and "out". A type that only
 * .pdmodel files use, or a slot that starts with a capital, means that all the names are those of
 * .pdmodel files: "elementwise_add", with "X", "Y" and "Out".
 *
 * <p>Later changes do not affect an {@link Operator} that is already made.
 */
public final class OpDesc {
  private final String type;
  private final Map<String, List<String>> inputs = new LinkedHashMap<>();
  private final Map<String, List<String>> outputs = new LinkedHashMap<>();
  private final Map<String, Object> attributes = new LinkedHashMap<>();

  /** An op with no slots or attributes yet. */
  public OpDesc(String type) {
    this.type = Objects.requireNonNull(type, "type");
  }

  /** As {@link #input(String, List)}. */
  public OpDesc input(String slot, String... variables) {
    return input(slot, Lists.of(variables));
  }

  /** Names the variables in an input. An attribute that may be a tensor can be given here. */
  public OpDesc input(String slot, List<String> variables) {
    inputs.put(Objects.requireNonNull(slot, "slot"), Lists.copyOf(variables));
    return this;
  }

  /** As {@link #output(String, List)}. */
  public OpDesc output(String slot, String... variables) {
    return output(slot, Lists.of(variables));
  }

  /** Names the variables in an output. Outputs that are not wanted can be left out. */
  public OpDesc output(String slot, List<String> variables) {
    outputs.put(Objects.requireNonNull(slot, "slot"), Lists.copyOf(variables));
    return this;
  }

  /**
   * Sets an attribute.
   *
   * @param value a boolean, a number, a string or an enum, or else an array or a list of one of
   *     those. Null leaves the attribute out
   */
  public OpDesc attribute(String name, Object value) {
    attributes.put(Objects.requireNonNull(name, "name"), value);
    return this;
  }

  /** The op's name, as it was given. */
  public String type() {
    return type;
  }

  /** The names of the variables in each input. */
  public Map<String, List<String>> inputs() {
    return Collections.unmodifiableMap(inputs);
  }

  /** The names of the variables in each output. */
  public Map<String, List<String>> outputs() {
    return Collections.unmodifiableMap(outputs);
  }

  /** The value of each attribute that is set. */
  public Map<String, Object> attributes() {
    return Collections.unmodifiableMap(attributes);
  }
}
