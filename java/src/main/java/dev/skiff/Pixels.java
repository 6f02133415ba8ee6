package dev.skiff;

import java.util.Objects;

/** The caller's pixels, row by row from the top. It does not copy them. */
public final class Pixels {
  final byte[] bytes;
  final int width;
  final int height;
  final PixelFormat format;
  final int stride;

  /** For rows with no gap between them. */
  public Pixels(byte[] bytes, int width, int height, PixelFormat format) {
    this(bytes, width, height, format, 0);
  }

  /** For rows that start {@code stride} bytes apart. */
  public Pixels(byte[] bytes, int width, int height, PixelFormat format, int stride) {
    this.bytes = Objects.requireNonNull(bytes, "bytes");
    this.width = width;
    this.height = height;
    this.format = Objects.requireNonNull(format, "format");
    this.stride = stride;
  }
}
