#ifndef SKIFF_BINDINGS_UNPACKER_H_
#define SKIFF_BINDINGS_UNPACKER_H_

#include <bit>
#include <cstring>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>

#include "bindings/encoding.h"
#include "bindings/packet.h"

namespace skiff::bindings {

// Reads one structure that managed code wrote, as packet.h lays it out.
class Unpacker {
 public:
  explicit Unpacker(Bytes packet) : rest_(packet) {}

  template <WordSized T>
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
    for (auto&& member : list) member = Get<T>();
  }

  template <class T, size_t kSize>
  void Take(std::array<T, kSize>& list) {
    if (Get<size_t>() != kSize)
      throw Error(ErrorCode::kInvalidArgument, "a list has the wrong size");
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

  template <PackedRecord T>
  void Take(T& record) {
    std::apply([&](auto... fields) { (this->Take(record.*fields), ...); }, kFields<T>);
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

}  // namespace skiff::bindings

#endif  // SKIFF_BINDINGS_UNPACKER_H_
