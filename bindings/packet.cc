#include "bindings/packet.h"

#include <algorithm>
#include <array>
#include <bit>
#include <concepts>
#include <cstring>
#include <limits>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>

namespace skiff::bindings {
namespace {

// All that any variant may hold. The managed ValueKind lists them in this order.
using Kinds = std::variant<Tensor, Vocabulary, bool, int64_t, double, std::string, DataType,
                           Tensors, Ints, Floats, Strings>;

auto Fields(LoadOptions& options) {
  return std::tie(options.device, options.threads, options.optimize, options.memory_limit,
                  options.precision, options.engine, options.allow_file_access,
                  options.keep_source);
}
auto Fields(SaveOptions& options) { return std::tie(options.format, options.fp16); }
auto Fields(LoadVariablesOptions& options) {
  return std::tie(options.kinds, options.fp16, options.device);
}
auto Fields(SaveVariablesOptions& options) { return std::tie(options.overwrite, options.fp16); }
auto Fields(OcrOptions& options) {
  return std::tie(options.classifier, options.dictionary, options.min_side, options.max_side,
                  options.pixel_threshold, options.box_threshold, options.unclip_ratio,
                  options.dilate, options.add_margin, options.min_confidence, options.load_options);
}
auto Fields(const TextLine::Point& point) { return std::tie(point.x, point.y); }
auto Fields(const TextLine& line) { return std::tie(line.text, line.confidence, line.corners); }
auto Fields(const TensorInfo& info) {
  return std::tie(info.name, info.dtype, info.has_rank, info.lod_level, info.shape);
}
template <class Desc>
  requires std::same_as<const Desc, const OpDesc>
auto Fields(Desc& desc) {
  return std::tie(desc.type, desc.inputs, desc.outputs, desc.attributes);
}

template <class T>
concept Word = std::integral<T> || std::is_enum_v<T>;

// The position of T among a variant's types, or -1.
template <class T, class Variant>
constexpr int64_t kPosition = -1;
template <class T, class... Types>
constexpr int64_t kPosition<T, std::variant<Types...>> = [] {
  const std::array matches = {std::same_as<T, Types>...};
  const auto found = std::ranges::find(matches, true);
  return found != matches.end() ? found - matches.begin() : -1;
}();

class Packer {
 public:
  template <class T>
  static Packet Pack(const T& value) {
    Packer packer;
    packer.Put(value);
    if (std::ssize(packer.packet_.bytes) > std::numeric_limits<int32_t>::max()) {
      throw Error(ErrorCode::kResourceExhausted, "the result takes 2 GiB or more");
    }
    return std::move(packer.packet_);
  }

 private:
  template <Word T>
  void Put(const T& value) {
    const auto bytes = std::bit_cast<std::array<char, 8>>(static_cast<int64_t>(value));
    packet_.bytes.append(bytes.data(), bytes.size());
  }

  void Put(double real) { Put(std::bit_cast<int64_t>(real)); }
  void Put(const Tensor& tensor) { Put(packet_.tensors.Add(tensor)); }

  void Put(const std::string& text) {
    Put(text.size());
    packet_.bytes += text;
  }

  template <std::ranges::sized_range List>
  void Put(const List& list) {
    Put(list.size());
    for (const auto& member : list) Put(member);
  }

  template <class Key, class Value>
  void Put(const std::pair<Key, Value>& entry) {
    Put(entry.first);
    Put(entry.second);
  }

  template <class T>
  void Put(const std::optional<T>& value) {
    Put(value.has_value());
    if (value) Put(*value);
  }

  template <class... Types>
  void Put(const std::variant<Types...>& variant) {
    Put(std::array{kPosition<Types, Kinds>...}[variant.index()]);
    std::visit([this](const auto& value) { this->Put(value); }, variant);
  }

  template <class Struct>
    requires requires(const Struct& value) { Fields(value); }
  void Put(const Struct& value) {
    std::apply([this](const auto&... fields) { (this->Put(fields), ...); }, Fields(value));
  }

  Packet packet_;
};

class Unpacker {
 public:
  explicit Unpacker(Bytes packet) : rest_(packet) {}

  template <Word T>
  void Take(T& value) {
    int64_t word = 0;
    std::memcpy(&word, Next(sizeof(word)).data(), sizeof(word));
    value = static_cast<T>(word);
  }

  void Take(double& real) { real = std::bit_cast<double>(Get<int64_t>()); }
  void Take(Tensor& tensor) { tensor = *ObjectAt<Tensor>(Get<int64_t>()); }
  void Take(Path& path) { path = DecodePath(Get<std::string>()); }
  void Take(Place& place) { place = Place::Parse(Get<std::string>()); }

  void Take(std::string& text) {
    const Bytes utf8 = Next(Get<size_t>());
    text.assign(reinterpret_cast<const char*>(utf8.data()), utf8.size());
  }

  template <class T>
  void Take(std::vector<T>& list) {
    list.resize(Get<size_t>());
    for (T& member : list) Take(member);
  }

  template <class T, class Order>
  void Take(std::map<std::string, T, Order>& map) {
    for (auto count = Get<int64_t>(); count > 0; --count) {
      const auto [entry, is_new] = map.try_emplace(Get<std::string>());
      if (!is_new) Refuse(entry->first, "is given twice");
      TakeNamed(entry->first, entry->second);
    }
  }

  template <class T>
  void Take(std::optional<T>& value) {
    if (Get<bool>()) value = Get<T>();
  }

  template <class... Types>
  void Take(std::variant<Types...>& variant) {
    if (!TakeIfHeld(variant)) throw Error(ErrorCode::kInternal, "a packet holds an unknown kind");
  }

  template <class Struct>
    requires requires(Struct& value) { Fields(value); }
  void Take(Struct& value) {
    std::apply([this](auto&... fields) { (this->Take(fields), ...); }, Fields(value));
  }

 private:
  [[noreturn]] static void Refuse(const std::string& name, const std::string& fault) {
    throw Error(ErrorCode::kInvalidArgument, "'" + name + "' " + fault);
  }

  template <class T>
  T Get() {
    T value{};
    Take(value);
    return value;
  }

  void TakeNamed(const std::string& /*name*/, auto& value) { Take(value); }

  // Managed code writes attributes as it does an op's arguments, which may be tensors too.
  void TakeNamed(const std::string& name, Attribute& attribute) {
    if (!TakeIfHeld(attribute)) Refuse(name, "is a tensor; name a variable in that input instead");
  }

  // Returns false if the variant cannot hold the kind of value that comes next.
  template <class... Types>
  bool TakeIfHeld(std::variant<Types...>& variant) {
    const auto kind = Get<int64_t>();
    const auto take = [&]<class T>(std::type_identity<T>) {
      if constexpr (kPosition<T, Kinds> >= 0) {
        if (kind == kPosition<T, Kinds>) this->Take(variant.template emplace<T>());
      }
      return kind == kPosition<T, Kinds>;
    };
    return (take(std::type_identity<Types>()) || ...);
  }

  Bytes Next(size_t size) {
    if (size > rest_.size()) throw Error(ErrorCode::kInternal, "a packet is cut short");
    return std::exchange(rest_, rest_.subspan(size)).first(size);
  }

  Bytes rest_;
};

}  // namespace

void Unpack(Bytes packet, LoadOptions& options) { Unpacker(packet).Take(options); }
void Unpack(Bytes packet, SaveOptions& options) { Unpacker(packet).Take(options); }
void Unpack(Bytes packet, LoadVariablesOptions& options) { Unpacker(packet).Take(options); }
void Unpack(Bytes packet, SaveVariablesOptions& options) { Unpacker(packet).Take(options); }
void Unpack(Bytes packet, OcrOptions& options) { Unpacker(packet).Take(options); }
void Unpack(Bytes packet, OpArguments& arguments) { Unpacker(packet).Take(arguments); }
void Unpack(Bytes packet, OpDesc& desc) { Unpacker(packet).Take(desc); }
void Unpack(Bytes packet, Variable& variable) { Unpacker(packet).Take(variable); }
void Unpack(Bytes packet, Variables& variables) { Unpacker(packet).Take(variables); }

Packet Pack(const TensorInfos& infos) { return Packer::Pack(infos); }
Packet Pack(const Properties& properties) { return Packer::Pack(properties); }
Packet Pack(const Vocabulary& vocabulary) { return Packer::Pack(vocabulary); }
Packet Pack(const TensorsByName& tensors) { return Packer::Pack(tensors); }
Packet Pack(const Vocabularies& vocabularies) { return Packer::Pack(vocabularies); }
Packet Pack(const TextLines& lines) { return Packer::Pack(lines); }
Packet Pack(const OpDesc& desc) { return Packer::Pack(desc); }
Packet Pack(const OptionalVariable& variable) { return Packer::Pack(variable); }
Packet Pack(const Variables& variables) { return Packer::Pack(variables); }

}  // namespace skiff::bindings
