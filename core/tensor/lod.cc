#include "core/tensor/lod.h"

#include <algorithm>

#include "core/base/status.h"

namespace skiff {

absl::Status CheckOffsets(IntList offsets, int64_t rows) {
  if (offsets.empty() || offsets.front() != 0 || !std::ranges::is_sorted(offsets)) {
    return InvalidArgument("LoD offsets must start at 0 and never fall");
  }
  if (offsets.back() == rows) return absl::OkStatus();
  return InvalidArgument("LoD offsets end at ", offsets.back(), ", but they split ", rows, " rows");
}

absl::Status CheckLod(const std::vector<std::vector<int64_t>>& lod, const TensorView& tensor) {
  if (lod.empty()) return absl::OkStatus();
  if (tensor.rank() == 0) return InvalidArgument("a tensor without axes cannot have LoD");
  int64_t rows = tensor.dim(0);
  for (auto level = lod.rbegin(); level != lod.rend(); ++level) {
    SKIFF_RETURN_IF_ERROR(CheckOffsets(*level, rows));
    rows = std::ssize(*level) - 1;
  }
  return absl::OkStatus();
}

absl::StatusOr<IntList> SequenceOffsets(TensorList levels, const TensorView& tensor) {
  if (levels.empty() || levels.back().empty() || tensor.rank() == 0) {
    return InvalidArgument("it takes ragged sequences; give the model's input its LoD");
  }
  const IntList offsets(levels.back().data<int64_t>(), levels.back().size());
  SKIFF_RETURN_IF_ERROR(CheckOffsets(offsets, tensor.dim(0)));
  return offsets;
}

}  // namespace skiff
