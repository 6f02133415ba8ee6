package dev.skiff;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/** What Java 8's streams lack. No method closes one. */
final class Streams {
  static void copy(InputStream from, OutputStream to) throws IOException {
    copyUntilPast(Long.MAX_VALUE, from, to);
  }

  static byte[] readAll(InputStream stream) throws IOException {
    ByteArrayOutputStream all = new ByteArrayOutputStream(Math.max(stream.available(), 0));
    copy(stream, all);
    return all.toByteArray();
  }

  /** Stops once it has more than any image may be, which decoding then refuses. */
  static byte[] readImage(InputStream stream) throws IOException {
    ByteArrayOutputStream all = new ByteArrayOutputStream();
    copyUntilPast(Native.maxImageBytes(), stream, all);
    return all.toByteArray();
  }

  private static void copyUntilPast(long limit, InputStream from, OutputStream to)
      throws IOException {
    byte[] part = new byte[1 << 16];
    for (int count; limit >= 0 && (count = from.read(part)) >= 0; limit -= count) {
      to.write(part, 0, count);
    }
  }

  private Streams() {}
}
