#include "core/formats/common/model_source.h"

#include "absl/hash/hash.h"
#include "core/base/status.h"

namespace skiff {

size_t ChecksumOf(std::string_view bytes) { return absl::HashOf(bytes); }

size_t ChecksumOf(const TensorView& tensor) {
  return ChecksumOf(std::string_view(tensor.data<char>(), tensor.byte_size()));
}

absl::Status WasWrittenTo(std::string_view file_name) {
  return DataLoss(file_name, " has been written to since the model was loaded; load it again");
}

}  // namespace skiff
