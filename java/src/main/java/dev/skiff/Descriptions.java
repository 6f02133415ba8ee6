package dev.skiff;

import java.util.Arrays;

/** The text of each result whose schema says {@code own_text}. */
final class Descriptions {
  /** Such as "image: float32[-1, 1, 8, 8]". */
  static String of(TensorInfo info) {
    String shape = info.hasRank() ? Arrays.toString(info.shape()) : " of any rank";
    return info.name() + ": " + info.dataType() + shape;
  }

  static String of(OpTime time) {
    return time.op() + " " + time.shapes() + ": " + time.time().toNanos() + " ns";
  }

  static String of(TextLine line) {
    return line.text();
  }

  static String of(TextLine.Point point) {
    return "(" + point.x() + ", " + point.y() + ")";
  }

  private Descriptions() {}
}
