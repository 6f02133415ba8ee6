package dev.skiff;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/** What Java 8's streams lack. Neither method closes one. */
final class Streams {
  static void copy(InputStream from, OutputStream to) throws IOException {
    byte[] part = new byte[1 << 16];
    for (int count; (count = from.read(part)) >= 0; ) {
      to.write(part, 0, count);
    }
  }

  static byte[] readAll(InputStream stream) throws IOException {
    ByteArrayOutputStream all = new ByteArrayOutputStream(Math.max(stream.available(), 0));
    copy(stream, all);
    return all.toByteArray();
  }

  private Streams() {}
}
