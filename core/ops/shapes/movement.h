#ifndef SKIFF_CORE_OPS_SHAPES_MOVEMENT_H_
#define SKIFF_CORE_OPS_SHAPES_MOVEMENT_H_

#include "core/ops/shapes/strided_view.h"
#include "generated/args/movement.h"
#include "generated/args/shape.h"

namespace skiff {

// The elements of `x` that make each op's result, for its shape function and every back end.
StridedView ViewOf(const TransposeArgs& args);
absl::StatusOr<StridedView> ViewOf(const SliceArgs& args);
absl::StatusOr<StridedView> ViewOf(const ExpandAsArgs& args);
absl::StatusOr<StridedView> ViewOf(const DiagonalArgs& args);
absl::StatusOr<StridedView> ViewOf(const ExpandArgs& args);
absl::StatusOr<StridedView> ViewOf(const StridedSliceArgs& args);
absl::StatusOr<StridedView> ViewOf(const CropArgs& args);
absl::StatusOr<StridedView> ViewOf(const FlipArgs& args);
absl::StatusOr<StridedView> ViewOf(const FrameArgs& args);
// `args.out` must have its shape, and not be empty. The view has two axes for each of the result's.
StridedView ViewOf(const TileArgs& args);

// The size before and the size after, for each of the five axes.
Shape PaddingsOf(const Pad3dArgs& args);

}  // namespace skiff

#endif  // SKIFF_CORE_OPS_SHAPES_MOVEMENT_H_
