#include "core/tensor/data_type.h"

#include <array>
#include <vector>

#include "core/base/text.h"

namespace skiff {
namespace {

constexpr std::array<std::string_view, kDataTypeCount> kNames = {
    "bool",  "int8",    "uint8",    "int16",   "int32",
    "int64", "float16", "bfloat16", "float32", "float64"};

}  // namespace

size_t SizeOf(DataType dtype) {
  return VisitDataType(dtype, []<class T> { return sizeof(T); });
}

std::string_view NameOf(DataType dtype) {
  const auto index = static_cast<size_t>(dtype);
  return index < kNames.size() ? kNames[index] : "invalid";
}

std::optional<DataType> DataTypeNamed(std::string_view name) {
  for (int i = 0; i < kDataTypeCount; ++i) {
    if (kNames[i] == name) return static_cast<DataType>(i);
  }
  return std::nullopt;
}

std::string DataTypeSet::ToString() const {
  if (*this == All()) return "any dtype";
  std::vector<std::string_view> names;
  for (int i = 0; i < kDataTypeCount; ++i) {
    if (contains(static_cast<DataType>(i))) names.push_back(kNames[i]);
  }
  return Alternatives(names);
}

}  // namespace skiff
