// Ragged tensors: rows that offsets split into sequences.
#ifndef SKIFF_CORE_TENSOR_LOD_H_
#define SKIFF_CORE_TENSOR_LOD_H_

#include <cstdint>
#include <vector>

#include "core/tensor/tensor_view.h"

namespace skiff {

// In any file.
inline constexpr int kMaxLodLevels = 8;

// Fails unless `offsets` start at zero, never fall, and end at `rows`.
absl::Status CheckOffsets(IntList offsets, int64_t rows);

// Fails unless each level splits the next, and the last splits the first axis of `tensor`.
absl::Status CheckLod(const std::vector<std::vector<int64_t>>& lod, const TensorView& tensor);

// The offsets in the last of `levels`, which are int64 tensors, checked against `tensor`.
absl::StatusOr<IntList> SequenceOffsets(TensorList levels, const TensorView& tensor);

}  // namespace skiff

#endif  // SKIFF_CORE_TENSOR_LOD_H_
