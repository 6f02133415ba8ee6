package dev.skiff;

/** The bytes of a pixel, in the order in which they lie in memory. Alpha is not premultiplied. */
public enum PixelFormat {
  // The order is that of skiff::PixelFormat.

  /** One byte. */
  GRAY,
  /** Red, green and blue. */
  RGB,
  /** Blue, green and red, as OpenCV has them. */
  BGR,
  /** Red, green, blue and alpha. */
  RGBA,
  /** Blue, green, red and alpha. */
  BGRA
}
