// Shape rules that several ops share. A schema calls one by its name in snake_case.
#ifndef SKIFF_CORE_OPS_SHAPES_RULES_H_
#define SKIFF_CORE_OPS_SHAPES_RULES_H_

#include "absl/status/statusor.h"
#include "core/ops/op_call.h"
#include "skiff/enums/data_format.h"

namespace skiff::shapes {

// NumPy's broadcasting.
absl::StatusOr<Shape> Broadcast(IntList a, IntList b);

// The shape of `x`, which must have `axis`.
absl::StatusOr<Shape> SameWithAxis(const TensorView& x, int64_t axis);

// The shape of `x` with its axes in the order `perm`.
absl::StatusOr<Shape> Permuted(const TensorView& x, IntList perm);

// The shape of resized images.
absl::StatusOr<Shape> Resized(const TensorView& x, const TensorView* out_size,
                              TensorList size_tensor, const TensorView* scale_tensor,
                              DataFormat data_format, int64_t out_h, int64_t out_w,
                              FloatList scale);

}  // namespace skiff::shapes

#endif  // SKIFF_CORE_OPS_SHAPES_RULES_H_
