#ifndef SKIFF_CORE_TENSOR_DATA_TYPE_H_
#define SKIFF_CORE_TENSOR_DATA_TYPE_H_

#include <cstdint>
#include <initializer_list>
#include <string>
#include <type_traits>

#include "skiff/data_type.h"
#include "skiff/scalar.h"

namespace skiff {

inline constexpr int kDataTypeCount = static_cast<int>(DataType::kFloat64) + 1;

constexpr bool IsFloat(DataType dtype) { return dtype >= DataType::kFloat16; }

// Lets StrCat print a dtype.
template <class Sink>
void AbslStringify(Sink& sink, DataType dtype) {
  sink.Append(NameOf(dtype));
}

class DataTypeSet {
 public:
  constexpr DataTypeSet(std::initializer_list<DataType> dtypes = {}) {
    for (const DataType dtype : dtypes) bits_ |= 1U << static_cast<int>(dtype);
  }
  static constexpr DataTypeSet All() {
    DataTypeSet all;
    all.bits_ = (1U << kDataTypeCount) - 1;
    return all;
  }

  constexpr bool contains(DataType dtype) const {
    return (bits_ >> static_cast<int>(dtype) & 1) != 0;
  }
  constexpr void insert(DataType dtype) { bits_ |= DataTypeSet{dtype}.bits_; }
  bool operator==(const DataTypeSet&) const = default;

  // "float32 or float64", or "any dtype".
  std::string ToString() const;

 private:
  uint32_t bits_ = 0;
};

template <class T>
concept HalfFloat = std::is_same_v<T, Float16> || std::is_same_v<T, Bfloat16>;

// The type in which arithmetic on T is done.
template <class T>
using Computed = std::conditional_t<HalfFloat<T>, float, T>;

// Converts one element. Unlike a cast it is defined for every value: a float goes to an integer as
// in Scalar, and then wraps around.
template <class To, class From>
constexpr To ConvertElement(From value) {
  const auto computed = static_cast<Computed<From>>(value);
  if constexpr (std::is_floating_point_v<Computed<From>> && std::is_integral_v<To> &&
                !std::is_same_v<To, bool>) {
    return static_cast<To>(Scalar(computed).integer());
  } else {
    return static_cast<To>(static_cast<Computed<To>>(computed));
  }
}

template <class To>
constexpr To ConvertElement(Scalar value) {
  return value.is_integer() ? ConvertElement<To>(value.integer())
                            : ConvertElement<To>(value.real());
}

// Calls `visit.template operator()<T>()` with the C++ type of `dtype`.
template <class Visitor>
decltype(auto) VisitDataType(DataType dtype, const Visitor& visit) {
  switch (dtype) {
    case DataType::kBool:
      return visit.template operator()<bool>();
    case DataType::kInt8:
      return visit.template operator()<int8_t>();
    case DataType::kUint8:
      return visit.template operator()<uint8_t>();
    case DataType::kInt16:
      return visit.template operator()<int16_t>();
    case DataType::kInt32:
      return visit.template operator()<int32_t>();
    case DataType::kInt64:
      return visit.template operator()<int64_t>();
    case DataType::kFloat16:
      return visit.template operator()<Float16>();
    case DataType::kBfloat16:
      return visit.template operator()<Bfloat16>();
    case DataType::kFloat32:
      return visit.template operator()<float>();
    case DataType::kFloat64:
      break;
  }
  return visit.template operator()<double>();
}

// As VisitDataType, for a dtype that a schema has limited to the types listed.
template <class First, class... Others, class Visitor>
decltype(auto) VisitAmong(DataType dtype, const Visitor& visit) {
  if constexpr (sizeof...(Others) > 0) {
    if (dtype != DataTypeOf<First>()) return VisitAmong<Others...>(dtype, visit);
  }
  return visit.template operator()<First>();
}

// As VisitDataType, with an unsigned integer of `bytes` bytes: for code that only moves elements.
template <class Visitor>
decltype(auto) VisitWidth(int64_t bytes, const Visitor& visit) {
  if (bytes == 4) return visit.template operator()<uint32_t>();
  if (bytes == 8) return visit.template operator()<uint64_t>();
  if (bytes == 2) return visit.template operator()<uint16_t>();
  return visit.template operator()<uint8_t>();
}

}  // namespace skiff

#endif  // SKIFF_CORE_TENSOR_DATA_TYPE_H_
