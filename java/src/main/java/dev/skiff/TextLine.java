package dev.skiff;

import java.util.List;
import java.util.Objects;

/** A line that {@link Ocr} has read. */
public final class TextLine {
  /** In pixels from the top left of the image, once that has been turned as its EXIF says. */
  public static final class Point {
    private final int x;
    private final int y;

    /** The point with these coordinates. */
    public Point(int x, int y) {
      this.x = x;
      this.y = y;
    }

    /** To the right. */
    public int x() {
      return x;
    }

    /** Down. */
    public int y() {
      return y;
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Point && x == ((Point) other).x && y == ((Point) other).y;
    }

    @Override
    public int hashCode() {
      return 31 * x + y;
    }

    @Override
    public String toString() {
      return "(" + x + ", " + y + ")";
    }
  }

  private final String text;
  private final double confidence;
  private final List<Point> corners;

  /** A line with these values. */
  public TextLine(String text, double confidence, List<Point> corners) {
    this.text = Objects.requireNonNull(text, "text");
    this.confidence = confidence;
    this.corners = List.copyOf(corners);
  }

  /** What it says. */
  public String text() {
    return text;
  }

  /** The mean probability of its characters. */
  public double confidence() {
    return confidence;
  }

  /** Four, clockwise from the top left, as the line is held to be read. */
  public List<Point> corners() {
    return corners;
  }

  @Override
  public boolean equals(Object other) {
    if (!(other instanceof TextLine)) {
      return false;
    }
    TextLine that = (TextLine) other;
    return text.equals(that.text)
        && Double.compare(confidence, that.confidence) == 0
        && corners.equals(that.corners);
  }

  @Override
  public int hashCode() {
    return Objects.hash(text, confidence, corners);
  }

  /** Its text. */
  @Override
  public String toString() {
    return text;
  }
}
