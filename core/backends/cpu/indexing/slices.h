// Turns indices into checked offsets, so that gathering and scattering only move elements.
#ifndef SKIFF_CORE_BACKENDS_CPU_INDEXING_SLICES_H_
#define SKIFF_CORE_BACKENDS_CPU_INDEXING_SLICES_H_

#include "core/device/cpu_context.h"
#include "core/ops/op_call.h"

namespace skiff {

// Runs of `length` consecutive elements of a tensor, each of which starts at one of `offsets`.
struct Slices {
  absl::Span<int64_t> offsets;
  int64_t length = 1;
};

// Whether a negative index counts from the end, or is an error.
enum class Negatives { kWrap, kRefuse };

// The slices of a row-major `shape` at each index along `axis`, for each position before that axis.
absl::StatusOr<Slices> SlicesAlongAxis(CpuContext& context, IntList shape, int64_t axis,
                                       const TensorView& index,
                                       Negatives negatives = Negatives::kWrap);

// The slices at the coordinates that lie along the last axis of `index`.
absl::StatusOr<Slices> SlicesAtCoordinates(CpuContext& context, IntList shape,
                                           const TensorView& index);

// One element for each of `index`: the one at the same position, but for its index along `axis`.
absl::StatusOr<Slices> ElementsAlongAxis(CpuContext& context, IntList shape, int64_t axis,
                                         const TensorView& index);

// NumPy's advanced indexing of the first axes. Sets `selected` to the shape of what it selects.
absl::StatusOr<Slices> SlicesAtIndices(CpuContext& context, IntList shape, TensorList indices,
                                       Shape& selected);

}  // namespace skiff

#endif  // SKIFF_CORE_BACKENDS_CPU_INDEXING_SLICES_H_
