#ifndef SKIFF_BINDINGS_PACKER_H_
#define SKIFF_BINDINGS_PACKER_H_

#include <array>
#include <bit>
#include <chrono>
#include <limits>
#include <ranges>
#include <tuple>
#include <utility>
#include <variant>

#include "bindings/encoding.h"
#include "bindings/packet.h"

namespace skiff::bindings {

// A packet on its way out.
struct Packet {
  std::string bytes;
  Handover tensors;
};

// Writes one structure for managed code to read, as packet.h lays it out.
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
  template <WordSized T>
  void Put(const T& value) {
    const auto bytes = std::bit_cast<std::array<char, 8>>(static_cast<int64_t>(value));
    packet_.bytes.append(bytes.data(), bytes.size());
  }

  void Put(double real) { Put(std::bit_cast<int64_t>(real)); }
  void Put(std::chrono::nanoseconds time) { Put(time.count()); }
  void Put(const Place& place) { Put(place.ToString()); }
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

  template <PackedRecord T>
  void Put(const T& record) {
    std::apply([&](auto... fields) { (this->Put(record.*fields), ...); }, kFields<T>);
  }

  Packet packet_;
};

}  // namespace skiff::bindings

#endif  // SKIFF_BINDINGS_PACKER_H_
