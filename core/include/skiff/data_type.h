#ifndef SKIFF_DATA_TYPE_H_
#define SKIFF_DATA_TYPE_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <type_traits>

#include "skiff/export.h"
#include "skiff/float16.h"

namespace skiff {

// The type of a tensor's elements. A bool takes one byte, which is 0 or 1.
enum class DataType : uint8_t {
  kBool = 0,
  kInt8 = 1,
  kUint8 = 2,
  kInt16 = 3,
  kInt32 = 4,
  kInt64 = 5,
  kFloat16 = 6,
  kBfloat16 = 7,
  kFloat32 = 8,
  kFloat64 = 9,
};

// The size of one element, in bytes.
SKIFF_API size_t SizeOf(DataType dtype);

// Names are those of NumPy and Paddle, such as "float32".
SKIFF_API std::string_view NameOf(DataType dtype);
SKIFF_API std::optional<DataType> DataTypeNamed(std::string_view name);

// The DataType whose elements are of the C++ type T.
template <class T>
consteval DataType DataTypeOf() {
  using U = std::remove_cv_t<T>;
  if (std::is_same_v<U, bool>) return DataType::kBool;
  if (std::is_same_v<U, int8_t>) return DataType::kInt8;
  if (std::is_same_v<U, uint8_t>) return DataType::kUint8;
  if (std::is_same_v<U, int16_t>) return DataType::kInt16;
  if (std::is_same_v<U, int32_t>) return DataType::kInt32;
  if (std::is_same_v<U, int64_t>) return DataType::kInt64;
  if (std::is_same_v<U, Float16>) return DataType::kFloat16;
  if (std::is_same_v<U, Bfloat16>) return DataType::kBfloat16;
  if (std::is_same_v<U, float>) return DataType::kFloat32;
  if (std::is_same_v<U, double>) return DataType::kFloat64;
  throw "Tensors cannot hold this type.";  // At compile time.
}

}  // namespace skiff

#endif  // SKIFF_DATA_TYPE_H_
