package dev.skiff;

import java.time.Duration;

/** The time that one op took in one run. */
public final class OpTime {
  private final String op;
  private final String origin;
  private final String shapes;
  private final String device;
  private final Duration time;

  OpTime(String op, String origin, String shapes, String device, Duration time) {
    this.op = op;
    this.origin = origin;
    this.shapes = shapes;
    this.device = device;
    this.time = time;
  }

  /** The op that ran, with any that were fused into it: "conv2d+batch_norm+relu". */
  public String op() {
    return op;
  }

  /** Its place in the model. */
  public String origin() {
    return origin;
  }

  /** The shapes of its inputs and outputs. */
  public String shapes() {
    return shapes;
  }

  /** Where it ran. Copies to and from a GPU are the ops "upload" and "download". */
  public String device() {
    return device;
  }

  /** How long it took, by the clock. */
  public Duration time() {
    return time;
  }

  @Override
  public String toString() {
    return op + " " + shapes + ": " + time.toNanos() + " ns";
  }
}
