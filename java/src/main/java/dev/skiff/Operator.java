package dev.skiff;

import java.util.List;

/**
 * An op that reads and writes the variables of a {@link Scope}.
 *
 * <pre>{@code
 * try (Operator relu = new Operator(new OpDesc("relu").input("x", "a").output("out", "b"))) {
 *   relu.run(scope);
 * }
 * }</pre>
 *
 * <p>Any number of threads may use it at once. It is compiled once for each device, and each set of
 * input data types and ranks.
 */
public final class Operator implements AutoCloseable {
  final Handle handle;

  /**
   * Checks the description against the op's schema.
   *
   * @throws SkiffException.NotFound if there is no such op
   * @throws SkiffException.InvalidArgument naming the slot or attribute, if one is unknown, missing
   *     or wrong
   */
  public Operator(OpDesc desc) {
    handle = new Handle(this, Native.makeOperator(desc), Native::freeOperator);
  }

  /** A copy of its description, with numbers as Long or Double, and arrays as lists. */
  public OpDesc desc() {
    return Native.operatorDesc(this);
  }

  /** The op's name in the op reference. */
  public String name() {
    return Native.operatorName(this);
  }

  /**
   * The tensors that {@link #run} would write, in the order of the op's outputs. It writes nothing,
   * and computes nothing but the values that shapes depend on. It throws as a run does.
   */
  public List<TensorInfo> inferShapes(Scope scope) {
    return Native.inferShapes(this, scope);
  }

  /** As {@link #run(Scope, String)}, on the CPU. */
  public void run(Scope scope) {
    run(scope, "cpu");
  }

  /**
   * Runs on a device, wherever the inputs are, and sets the outputs in {@code scope} itself, as new
   * tensors on that device. A run that throws sets nothing.
   *
   * @param device as for {@link LoadOptions#device}
   * @throws SkiffException.NotFound if an input is not in the scope
   * @throws SkiffException.InvalidArgument if an input does not suit the op
   */
  public void run(Scope scope, String device) {
    Reclaimer.collectIfDue();
    Native.runOperator(this, scope, device);
  }

  /** Such as {@code "scale(x = a; bias = 1.5) -> (out = b)"}. */
  public String debugString() {
    return Native.operatorText(this);
  }

  /** As {@link #debugString()}, with the data type and the shape of each variable. */
  public String debugString(Scope scope) {
    return Native.operatorTextIn(this, scope);
  }

  /** Frees the operator, as soon as the runs that are under way have finished. */
  @Override
  public void close() {
    handle.close();
  }

  /** As {@link #debugString()}, but it never throws. */
  @Override
  public String toString() {
    try {
      return debugString();
    } catch (IllegalStateException closed) {
      return "closed operator";
    }
  }
}
