package dev.skiff;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;

/** What NIO's buffers do not offer for every type of element. */
final class Buffers {
  static int elementSize(Buffer buffer) {
    if (buffer instanceof ByteBuffer) {
      return Byte.BYTES;
    }
    if (buffer instanceof ShortBuffer) {
      return Short.BYTES;
    }
    return buffer instanceof LongBuffer || buffer instanceof DoubleBuffer
        ? Long.BYTES
        : Integer.BYTES;
  }

  static Buffer slice(Buffer buffer) {
    if (buffer instanceof ByteBuffer) {
      return ((ByteBuffer) buffer).slice();
    }
    if (buffer instanceof ShortBuffer) {
      return ((ShortBuffer) buffer).slice();
    }
    if (buffer instanceof IntBuffer) {
      return ((IntBuffer) buffer).slice();
    }
    if (buffer instanceof LongBuffer) {
      return ((LongBuffer) buffer).slice();
    }
    return buffer instanceof FloatBuffer
        ? ((FloatBuffer) buffer).slice()
        : ((DoubleBuffer) buffer).slice();
  }

  /** Copies elements from one byte order to the other's, without moving {@code from}. */
  static void copy(DataType type, ByteBuffer from, ByteBuffer to) {
    if (type == DataType.BOOL) {
      for (int i = from.position(); i < from.limit(); i++) {
        to.put((byte) (from.get(i) == 0 ? 0 : 1));
      }
    } else if (type.byteSize() == Byte.BYTES) {
      to.put(from.slice());
    } else if (type.byteSize() == Short.BYTES) {
      to.asShortBuffer().put(from.asShortBuffer());
    } else if (type.byteSize() == Integer.BYTES) {
      to.asIntBuffer().put(from.asIntBuffer());
    } else {
      to.asLongBuffer().put(from.asLongBuffer());
    }
  }

  private Buffers() {}
}
