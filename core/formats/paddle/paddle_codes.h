// What Paddle's files call dtypes and kinds of variable.
#ifndef SKIFF_CORE_FORMATS_PADDLE_PADDLE_CODES_H_
#define SKIFF_CORE_FORMATS_PADDLE_PADDLE_CODES_H_

#include <cstdint>
#include <string_view>

#include "absl/status/statusor.h"
#include "core/tensor/data_type.h"

namespace skiff {

// In .pdmodel files.
enum StoredKind {
  kDenseTensor = 7,
  kSelectedRows = 8,
  kFeedList = 9,
  kFetchList = 10,
  kStepScopes = 11,
  kTensorArray = 13,
  kReader = 15,
  kRaw = 17,
  kVocabulary = 27,
};

// The numbers of .pdmodel files and weight records.
absl::StatusOr<DataType> DataTypeFromPaddleCode(int64_t code);
int PaddleCodeOf(DataType dtype);
constexpr bool IsComplexCode(int64_t code) { return code == 23 || code == 24; }

// The element types of PIR, such as "0.t_f32".
absl::StatusOr<DataType> DataTypeFromPirTag(std::string_view tag);
std::string_view PirTagOf(DataType dtype);
constexpr bool IsComplexTag(std::string_view tag) { return tag == "0.t_c64" || tag == "0.t_c128"; }

}  // namespace skiff

#endif  // SKIFF_CORE_FORMATS_PADDLE_PADDLE_CODES_H_
