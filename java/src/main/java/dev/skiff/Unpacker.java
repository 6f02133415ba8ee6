package dev.skiff;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Reads one structure that native code wrote, as bindings/packet.h lays it out. */
final class Unpacker {
  private static final ValueKind[] KINDS = ValueKind.values();

  private final ByteBuffer bytes;

  private Unpacker(byte[] packet) {
    bytes = Wire.toNativeOrder(ByteBuffer.wrap(packet));
  }

  static List<TensorInfo> toTensorInfos(byte[] packet) {
    return new Unpacker(packet).list(Unpacker::tensorInfo);
  }

  static Map<String, Object> toProperties(byte[] packet) {
    return new Unpacker(packet).map(Unpacker::value);
  }

  static Vocabulary toVocabulary(byte[] packet) {
    return new Unpacker(packet).vocabulary();
  }

  static Map<String, Vocabulary> toVocabularies(byte[] packet) {
    return new Unpacker(packet).map(Unpacker::vocabulary);
  }

  static Map<String, Tensor> toTensorsByName(byte[] packet) {
    return new Unpacker(packet).map(unpacker -> new Tensor(unpacker.word()));
  }

  static List<TextLine> toTextLines(byte[] packet) {
    return new Unpacker(packet).list(Unpacker::textLine);
  }

  static OpDesc toOpDesc(byte[] packet) {
    Unpacker unpacker = new Unpacker(packet);
    OpDesc desc = new OpDesc(unpacker.text());
    unpacker.map(Unpacker::texts).forEach(desc::input);
    unpacker.map(Unpacker::texts).forEach(desc::output);
    unpacker.map(Unpacker::value).forEach(desc::attribute);
    return desc;
  }

  static Optional<Variable> toOptionalVariable(byte[] packet) {
    Unpacker unpacker = new Unpacker(packet);
    return unpacker.flag() ? Optional.of(unpacker.variable()) : Optional.empty();
  }

  static List<Variable> toVariables(byte[] packet) {
    return new Unpacker(packet).list(Unpacker::variable);
  }

  private long word() {
    return bytes.getLong();
  }

  private int integer() {
    return (int) word();
  }

  private boolean flag() {
    return word() != 0;
  }

  private double real() {
    return bytes.getDouble();
  }

  private DataType dataType() {
    return Wire.toDataType(integer());
  }

  private String text() {
    byte[] utf8 = new byte[integer()];
    bytes.get(utf8);
    return Wire.toText(utf8);
  }

  private List<String> texts() {
    return list(Unpacker::text);
  }

  private <T> List<T> list(Function<Unpacker, T> member) {
    List<T> members = new ArrayList<>();
    for (int left = integer(); left > 0; left--) {
      members.add(member.apply(this));
    }
    return Collections.unmodifiableList(members);
  }

  private <T> Map<String, T> map(Function<Unpacker, T> value) {
    Map<String, T> entries = new LinkedHashMap<>();
    for (int left = integer(); left > 0; left--) {
      entries.put(text(), value.apply(this));
    }
    return Collections.unmodifiableMap(entries);
  }

  private TensorInfo tensorInfo() {
    return new TensorInfo(
        text(),
        dataType(),
        flag(),
        integer(),
        list(Unpacker::word).stream().mapToLong(Long::longValue).toArray());
  }

  private TextLine textLine() {
    return new TextLine(text(), real(), list(unused -> new TextLine.Point(integer(), integer())));
  }

  private Vocabulary vocabulary() {
    return new Vocabulary(map(Unpacker::integer));
  }

  private Variable variable() {
    return (Variable) value();
  }

  private Object value() {
    ValueKind kind = KINDS[integer()];
    switch (kind) {
      case TENSOR:
        return new Tensor(word());
      case VOCABULARY:
        return vocabulary();
      case BOOL:
        return flag();
      case INT:
        return word();
      case REAL:
        return real();
      case TEXT:
        return text();
      case DATA_TYPE:
        return dataType();
      case INTS:
        return list(Unpacker::word);
      case REALS:
        return list(Unpacker::real);
      case TEXTS:
        return texts();
      default:
        throw new SkiffException.Internal("native code gave a value of the kind " + kind);
    }
  }
}
