#include "core/formats/paddle/paddle_codes.h"

#include <algorithm>

#include "core/base/status.h"
#include "core/base/text.h"

namespace skiff {
namespace {

struct Codes {
  DataType dtype;
  int number;
  std::string_view tag;
};

constexpr Codes kCodes[] = {
    {DataType::kBool, 0, "0.t_bool"},   {DataType::kInt8, 21, "0.t_i8"},
    {DataType::kUint8, 20, "0.t_ui8"},  {DataType::kInt16, 1, "0.t_i16"},
    {DataType::kInt32, 2, "0.t_i32"},   {DataType::kInt64, 3, "0.t_i64"},
    {DataType::kFloat16, 4, "0.t_f16"}, {DataType::kBfloat16, 22, "0.t_bf16"},
    {DataType::kFloat32, 5, "0.t_f32"}, {DataType::kFloat64, 6, "0.t_f64"},
};
static_assert(std::size(kCodes) == kDataTypeCount);

const Codes& CodesOf(DataType dtype) { return *std::ranges::find(kCodes, dtype, &Codes::dtype); }

}  // namespace

absl::StatusOr<DataType> DataTypeFromPaddleCode(int64_t code) {
  const Codes* found = std::ranges::find(kCodes, code, &Codes::number);
  if (found != std::end(kCodes)) return found->dtype;
  if (IsComplexCode(code)) {
    return Unimplemented("complex numbers are not supported here, but only between ops");
  }
  return Unimplemented("Paddle's dtype number ", code, " is not supported");
}

int PaddleCodeOf(DataType dtype) { return CodesOf(dtype).number; }

absl::StatusOr<DataType> DataTypeFromPirTag(std::string_view tag) {
  if (tag == "0.t_index") return DataType::kInt64;
  const Codes* found = std::ranges::find(kCodes, tag, &Codes::tag);
  if (found != std::end(kCodes)) return found->dtype;
  return Unimplemented("element type ", Quoted(tag), " is not supported");
}

std::string_view PirTagOf(DataType dtype) { return CodesOf(dtype).tag; }

}  // namespace skiff
