package dev.skiff;

import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.AbstractMap.SimpleEntry;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;

/** Writes one structure for native code to read, as bindings/packet.h lays it out. */
final class Packer {
  private final Call call;
  private ByteBuffer bytes = Wire.toNativeOrder(ByteBuffer.allocate(32));

  /** Any tensors are borrowed for {@code call}. */
  Packer(Call call) {
    this.call = call;
  }

  byte[] pack(Map<String, ?> arguments) {
    putArguments(arguments);
    return finish();
  }

  byte[] pack(OpDesc desc) {
    put(desc.type());
    putSlots(desc.inputs());
    putSlots(desc.outputs());
    putArguments(desc.attributes());
    return finish();
  }

  byte[] pack(Variable variable) {
    putVariable(variable);
    return finish();
  }

  byte[] pack(List<? extends Variable> variables) {
    putAll(variables, this::putVariable);
    return finish();
  }

  byte[] finish() {
    return Arrays.copyOf(bytes.array(), bytes.position());
  }

  void put(long number) {
    roomFor(Long.BYTES).putLong(number);
  }

  void put(double real) {
    put(Double.doubleToRawLongBits(real));
  }

  void put(boolean flag) {
    put(flag ? 1 : 0);
  }

  void put(Enum<?> choice) {
    put(choice.ordinal());
  }

  void put(String text) {
    putUtf8(Wire.fromText(text));
  }

  void put(Path path) {
    putUtf8(Wire.fromPath(path));
  }

  /** Null is no value. */
  <T> void putOptional(T value, Consumer<T> putValue) {
    put(value != null);
    if (value != null) {
      putValue.accept(value);
    }
  }

  <T> void putAll(Collection<? extends T> members, Consumer<T> putMember) {
    // A snapshot, so that the count is right even if the caller's collection changes meanwhile.
    List<T> snapshot = new ArrayList<>(members);
    put(snapshot.size());
    snapshot.forEach(putMember);
  }

  private void putUtf8(byte[] utf8) {
    put(utf8.length);
    roomFor(utf8.length).put(utf8);
  }

  private ByteBuffer roomFor(int size) {
    if (bytes.remaining() < size) {
      byte[] written = bytes.array();
      int length = bytes.position();
      int capacity = Math.max(Math.addExact(length, size), 2 * written.length);
      bytes = Wire.toNativeOrder(ByteBuffer.allocate(capacity)).put(written, 0, length);
    }
    return bytes;
  }

  private void putSlots(Map<String, List<String>> slots) {
    putAll(
        slots.entrySet(),
        slot -> {
          put(slot.getKey());
          putAll(slot.getValue(), this::put);
        });
  }

  private void putVariable(Variable variable) {
    if (Objects.requireNonNull(variable, "variable") instanceof Tensor) {
      put(ValueKind.TENSOR);
      put(call.borrow((Tensor) variable));
    } else if (variable instanceof Vocabulary) {
      put(ValueKind.VOCABULARY);
      putAll(
          ((Vocabulary) variable).entrySet(),
          token -> {
            put(token.getKey());
            put(token.getValue());
          });
    } else {
      throw new SkiffException.InvalidArgument(
          "a " + variable.getClass().getName() + " is neither a Tensor nor a Vocabulary");
    }
  }

  /** Those that are null are left out. */
  private void putArguments(Map<String, ?> arguments) {
    List<Map.Entry<String, Object>> given = new ArrayList<>();
    arguments.forEach(
        (name, value) -> {
          if (value != null) {
            given.add(new SimpleEntry<>(name, value));
          }
        });
    putAll(given, argument -> putArgument(argument.getKey(), argument.getValue()));
  }

  private void putArgument(String name, Object value) {
    put(name);
    if (value instanceof List || value.getClass().isArray()) {
      List<?> members = membersOf(value);
      ValueKind kind = ValueKind.ofList(name, members);
      put(kind);
      putAll(members, member -> putAs(kind, member));
    } else {
      ValueKind kind = ValueKind.of(name, value);
      put(kind);
      putAs(kind, value);
    }
  }

  /** Puts a lone value, or one member of a list. */
  private void putAs(ValueKind kind, Object value) {
    switch (kind) {
      case TENSOR:
      case TENSORS:
        put(call.borrow((Tensor) value));
        break;
      case BOOL:
      case INT:
      case INTS:
        put(numberOf(value).longValue());
        break;
      case REAL:
      case REALS:
        put(numberOf(value).doubleValue());
        break;
      case DATA_TYPE:
        put((DataType) value);
        break;
      default:
        put(value.toString());
    }
  }

  private static Number numberOf(Object value) {
    return value instanceof Boolean ? Integer.valueOf((Boolean) value ? 1 : 0) : (Number) value;
  }

  private static List<?> membersOf(Object listOrArray) {
    if (listOrArray instanceof List) {
      return new ArrayList<>((List<?>) listOrArray);
    }
    List<Object> members = new ArrayList<>();
    for (int i = 0; i < Array.getLength(listOrArray); i++) {
      members.add(Array.get(listOrArray, i));
    }
    return members;
  }
}
