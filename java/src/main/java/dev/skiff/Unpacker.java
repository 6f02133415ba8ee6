package dev.skiff;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** Reads one structure that native code wrote, as bindings/packet.h lays it out. */
final class Unpacker {
  private static final ValueKind[] KINDS = ValueKind.values();

  private final ByteBuffer bytes;

  private Unpacker(byte[] packet) {
    bytes = Wire.toNativeOrder(ByteBuffer.wrap(packet));
  }

  /** What reads a packet of one record, which {@code unpack} takes. */
  static <T> Function<byte[], T> one(Function<Unpacker, T> unpack) {
    return bytes -> unpack.apply(new Unpacker(bytes));
  }

  /** What reads a packet of a list of them. */
  static <T> Function<byte[], List<T>> many(Function<Unpacker, T> unpack) {
    return one(packet -> packet.takeList(() -> unpack.apply(packet)));
  }

  static Map<String, Object> toProperties(byte[] bytes) {
    Unpacker packet = new Unpacker(bytes);
    return packet.takeMap(packet::takeValue);
  }

  static Vocabulary toVocabulary(byte[] bytes) {
    return new Unpacker(bytes).takeVocabulary();
  }

  static Map<String, Vocabulary> toVocabularies(byte[] bytes) {
    Unpacker packet = new Unpacker(bytes);
    return packet.takeMap(packet::takeVocabulary);
  }

  static Map<String, Tensor> toTensorsByName(byte[] bytes) {
    Unpacker packet = new Unpacker(bytes);
    return packet.takeMap(() -> new Tensor(packet.takeWord()));
  }

  static OpDesc toOpDesc(byte[] bytes) {
    Unpacker packet = new Unpacker(bytes);
    OpDesc desc = new OpDesc(packet.takeText());
    packet.takeMap(packet::takeTexts).forEach(desc::input);
    packet.takeMap(packet::takeTexts).forEach(desc::output);
    packet.takeMap(packet::takeValue).forEach(desc::attribute);
    return desc;
  }

  static Optional<Variable> toOptionalVariable(byte[] bytes) {
    Unpacker packet = new Unpacker(bytes);
    return packet.takeFlag() ? Optional.of(packet.takeVariable()) : Optional.empty();
  }

  static List<Variable> toVariables(byte[] bytes) {
    Unpacker packet = new Unpacker(bytes);
    return packet.takeList(packet::takeVariable);
  }

  long takeWord() {
    return bytes.getLong();
  }

  int takeInt() {
    return (int) takeWord();
  }

  boolean takeFlag() {
    return takeWord() != 0;
  }

  double takeReal() {
    return bytes.getDouble();
  }

  Duration takeDuration() {
    return Duration.ofNanos(takeWord());
  }

  <T> T takeEnum(T[] values) {
    return values[takeInt()];
  }

  DataType takeDataType() {
    return Wire.toDataType(takeInt());
  }

  String takeText() {
    byte[] utf8 = new byte[takeInt()];
    bytes.get(utf8);
    return Wire.toText(utf8);
  }

  long[] takeShape() {
    return takeList(this::takeWord).stream().mapToLong(Long::longValue).toArray();
  }

  <T> List<T> takeList(Supplier<T> takeMember) {
    List<T> members = new ArrayList<>();
    for (int left = takeInt(); left > 0; left--) {
      members.add(takeMember.get());
    }
    return Collections.unmodifiableList(members);
  }

  private List<String> takeTexts() {
    return takeList(this::takeText);
  }

  private <T> Map<String, T> takeMap(Supplier<T> takeValue) {
    Map<String, T> entries = new LinkedHashMap<>();
    for (int left = takeInt(); left > 0; left--) {
      entries.put(takeText(), takeValue.get());
    }
    return Collections.unmodifiableMap(entries);
  }

  private Vocabulary takeVocabulary() {
    return new Vocabulary(takeMap(this::takeInt));
  }

  private Variable takeVariable() {
    return (Variable) takeValue();
  }

  private Object takeValue() {
    ValueKind kind = takeEnum(KINDS);
    switch (kind) {
      case TENSOR:
        return new Tensor(takeWord());
      case VOCABULARY:
        return takeVocabulary();
      case BOOL:
        return takeFlag();
      case INT:
        return takeWord();
      case REAL:
        return takeReal();
      case TEXT:
        return takeText();
      case DATA_TYPE:
        return takeDataType();
      case INTS:
        return takeList(this::takeWord);
      case REALS:
        return takeList(this::takeReal);
      case TEXTS:
        return takeTexts();
      default:
        throw new SkiffException.Internal("native code gave a value of the kind " + kind);
    }
  }
}
