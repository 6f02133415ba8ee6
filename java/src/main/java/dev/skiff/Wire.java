package dev.skiff;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** The managed half of SWIG's typemaps. bindings/java/wire.h is the other half. */
final class Wire {
  private static final DataType[] DATA_TYPES = DataType.values();

  /** JNI would crash on a null array. */
  static <T> T nonNull(T array) {
    return Objects.requireNonNull(array);
  }

  /** A list that nobody can change. It refuses null members. */
  static <T> List<T> copyOf(List<T> members) {
    return Lists.copyOf(members);
  }

  static byte[] fromText(String text) {
    return text.getBytes(UTF_8);
  }

  static byte[][] fromTexts(String[] texts) {
    byte[][] encoded = new byte[texts.length][];
    for (int i = 0; i < texts.length; i++) {
      encoded[i] = fromText(texts[i]);
    }
    return encoded;
  }

  static byte[] fromPath(Path path) {
    if (path.getFileSystem() != FileSystems.getDefault()) {
      throw new SkiffException.InvalidArgument(
          "native code cannot open " + path.toUri() + "; read it as a stream or as bytes");
    }
    return fromText(path.toString());
  }

  /** The address and the size in bytes of what lies between the position and the limit. */
  static long[] fromDirectBuffer(Buffer buffer) {
    Buffer window = Buffers.slice(buffer);
    long address = Native.addressOf(window);
    if (!window.isDirect() || (address == 0 && window.hasRemaining())) {
      throw new SkiffException.InvalidArgument(
          "only a direct buffer can be wrapped; Tensor.of and Tensor.fromBytes copy any other");
    }
    return new long[] {address, (long) window.capacity() * Buffers.elementSize(window)};
  }

  /** Two words for each: 1 and an integer, or 0 and the bits of a double. */
  static long[] fromNumbers(Number... numbers) {
    long[] words = new long[2 * numbers.length];
    for (int i = 0; i < numbers.length; i++) {
      Number number = numbers[i];
      boolean integer = isInteger(number);
      words[2 * i] = integer ? 1 : 0;
      words[2 * i + 1] =
          integer ? number.longValue() : Double.doubleToRawLongBits(number.doubleValue());
    }
    return words;
  }

  static boolean isInteger(Number number) {
    boolean floating = number instanceof Double || number instanceof Float;
    return !floating && number.doubleValue() == (double) number.longValue();
  }

  static String toText(byte[] utf8) {
    return new String(utf8, UTF_8);
  }

  static String[] toTexts(byte[][] utf8) {
    return Arrays.stream(utf8).map(Wire::toText).toArray(String[]::new);
  }

  static DataType toDataType(int number) {
    return DATA_TYPES[number];
  }

  static ByteBuffer toNativeOrder(ByteBuffer bytes) {
    return bytes.order(ByteOrder.nativeOrder());
  }

  static List<Tensor> toTensors(long[] addresses) {
    List<Tensor> tensors = new ArrayList<>(addresses.length);
    for (long address : addresses) {
      tensors.add(new Tensor(address));
    }
    return tensors;
  }

  /** A zero follows the addresses of each group. */
  static List<List<Tensor>> toTensorGroups(long[] addresses) {
    List<List<Tensor>> groups = new ArrayList<>();
    List<Tensor> group = new ArrayList<>();
    for (long address : addresses) {
      if (address != 0) {
        group.add(new Tensor(address));
      } else {
        groups.add(group);
        group = new ArrayList<>();
      }
    }
    return groups;
  }

  private Wire() {}
}
