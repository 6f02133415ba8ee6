#ifndef SKIFF_CORE_OPS_SHAPES_MOVEMENT_H_
#define SKIFF_CORE_OPS_SHAPES_MOVEMENT_H_

#include "core/ops/shapes/strided_view.h"
#include "generated/args/movement.h"

namespace skiff {

// The elements of `x` that make each op's result.
absl::StatusOr<StridedView> ViewOf(const ExpandArgs& args);
absl::StatusOr<StridedView> ViewOf(const StridedSliceArgs& args);
absl::StatusOr<StridedView> ViewOf(const CropArgs& args);
absl::StatusOr<StridedView> ViewOf(const FlipArgs& args);
absl::StatusOr<StridedView> ViewOf(const FrameArgs& args);
// For a result that has its shape, and is not empty. It has two axes for each of the result's.
StridedView ViewOf(const TileArgs& args);

// The size before and the size after, for each of the five axes.
Shape PaddingsOf(const Pad3dArgs& args);

}  // namespace skiff

#endif  // SKIFF_CORE_OPS_SHAPES_MOVEMENT_H_
