// Structures cross as packets of bytes, which Packer writes and Unpacker reads in each language.
//
//   integer, bool or enum  An int64, in the machine's order.
//   duration               Its nanoseconds, likewise.
//   double                 Its bits, likewise.
//   text, path or Place    Its length, and then its UTF-8.
//   Tensor                 Its address. One that comes in is borrowed for the call.
//   list or map            Its size, and then each member, or each key and value.
//   optional               Whether there is a value, and then any value.
//   variant                The position of its value's type in Kinds, and then the value.
//   record                 The fields that kFields lists.
//
// Options with no packet keep their defaults, which spares most runs any packing.
#ifndef SKIFF_BINDINGS_PACKET_H_
#define SKIFF_BINDINGS_PACKET_H_

#include <algorithm>
#include <array>
#include <concepts>
#include <tuple>
#include <type_traits>
#include <variant>

#include "bindings/types.h"

namespace skiff::bindings {

// All that any variant may hold. The managed ValueKind lists them in this order.
using Kinds = std::variant<Tensor, Vocabulary, bool, int64_t, double, std::string, DataType,
                           Tensors, Ints, Floats, Strings>;

// The position of T among a variant's types, or -1.
template <class T, class Variant>
constexpr int64_t kPosition = -1;
template <class T, class... Types>
constexpr int64_t kPosition<T, std::variant<Types...>> = [] {
  const std::array matches = {std::same_as<T, Types>...};
  const auto found = std::ranges::find(matches, true);
  return found != matches.end() ? found - matches.begin() : -1;
}();

// A tuple of pointers to the members of T that cross. generated/swig/api.i has one for each record
// of the API's schemas.
template <class T>
inline constexpr auto kFields = nullptr;
template <>
inline constexpr auto kFields<OpDesc> =
    std::tuple(&OpDesc::type, &OpDesc::inputs, &OpDesc::outputs, &OpDesc::attributes);

template <class T>
concept PackedRecord = !std::is_null_pointer_v<decltype(kFields<T>)>;

template <class T>
concept WordSized = std::integral<T> || std::is_enum_v<T>;

template <class T, class... Types>
concept OneOf = (std::same_as<T, Types> || ...);

// What crosses as a packet when it is an argument or a result.
template <class T>
concept Packed = PackedRecord<T> || PackedRecord<typename T::value_type> ||
                 OneOf<T, OpArguments, Properties, TensorsByName, Variable, OptionalVariable,
                       Variables, Vocabulary, Vocabularies>;

}  // namespace skiff::bindings

#endif  // SKIFF_BINDINGS_PACKET_H_
