package dev.skiff;

import java.io.ByteArrayOutputStream;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;

/** Writes one structure for native code to read, as bindings/packet.h lays it out. */
final class Packer {
  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
  private final ByteBuffer word = Wire.toNativeOrder(ByteBuffer.allocate(Long.BYTES));
  private final Call call;

  /** Any tensors are borrowed for {@code call}. */
  Packer(Call call) {
    this.call = call;
  }

  byte[] pack(LoadOptions options) {
    put(options.device);
    put(options.threads);
    put(options.optimize);
    put(options.memoryLimit);
    put(options.precision);
    put(options.engine);
    put(options.allowFileAccess);
    put(options.keepSource);
    return bytes.toByteArray();
  }

  byte[] pack(OcrOptions options) {
    put(Wire.fromPath(options.classifier));
    put(Wire.fromPath(options.dictionary));
    putOptional(ValueKind.INT, options.minSide);
    putOptional(ValueKind.INT, options.maxSide);
    putOptional(ValueKind.REAL, options.pixelThreshold);
    putOptional(ValueKind.REAL, options.boxThreshold);
    putOptional(ValueKind.REAL, options.unclipRatio);
    putOptional(ValueKind.BOOL, options.dilate);
    put(options.addMargin);
    putAs(ValueKind.REAL, options.minConfidence);
    return pack(options.loadOptions);
  }

  byte[] pack(SaveOptions options) {
    ModelFormat format = options.format;
    put(format != null);
    if (format != null) {
      put(format);
    }
    put(options.fp16);
    return bytes.toByteArray();
  }

  byte[] pack(LoadVariablesOptions options) {
    putAll(options.kinds, this::put);
    put(options.fp16);
    put(options.device);
    return bytes.toByteArray();
  }

  byte[] pack(SaveVariablesOptions options) {
    put(options.overwrite);
    put(options.fp16);
    return bytes.toByteArray();
  }

  byte[] pack(Map<String, ?> arguments) {
    putArguments(arguments);
    return bytes.toByteArray();
  }

  byte[] pack(OpDesc desc) {
    put(desc.type());
    putSlots(desc.inputs());
    putSlots(desc.outputs());
    putArguments(desc.attributes());
    return bytes.toByteArray();
  }

  byte[] pack(Variable variable) {
    putVariable(variable);
    return bytes.toByteArray();
  }

  byte[] pack(List<? extends Variable> variables) {
    putAll(variables, this::putVariable);
    return bytes.toByteArray();
  }

  private void put(long number) {
    bytes.writeBytes(word.putLong(0, number).array());
  }

  private void put(boolean flag) {
    put(flag ? 1 : 0);
  }

  private void put(Enum<?> choice) {
    put(choice.ordinal());
  }

  private void put(String text) {
    put(Wire.fromText(text));
  }

  private void put(byte[] utf8) {
    put(utf8.length);
    bytes.writeBytes(utf8);
  }

  private void putOptional(ValueKind kind, Object value) {
    put(value != null);
    if (value != null) {
      putAs(kind, value);
    }
  }

  private <T> void putAll(Collection<? extends T> members, Consumer<T> putMember) {
    // A snapshot, so that the count is right even if the caller's collection changes meanwhile.
    List<T> snapshot = new ArrayList<>(members);
    put(snapshot.size());
    snapshot.forEach(putMember);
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
            given.add(Map.entry(name, value));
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
        put(Double.doubleToRawLongBits(numberOf(value).doubleValue()));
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
