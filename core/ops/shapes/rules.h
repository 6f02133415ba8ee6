// Shape rules that several ops share. A schema calls one by its name in named_rule.cc.
#ifndef SKIFF_CORE_OPS_SHAPES_RULES_H_
#define SKIFF_CORE_OPS_SHAPES_RULES_H_

#include "absl/status/statusor.h"
#include "core/ops/op_call.h"

namespace skiff::shapes {

// NumPy's broadcasting.
absl::StatusOr<Shape> Broadcast(IntList a, IntList b);
inline absl::StatusOr<Shape> Broadcast(const TensorView& a, const TensorView& b) {
  return Broadcast(a.shape(), b.shape());
}

// The shape of `x`, which must have `axis`.
absl::StatusOr<Shape> SameWithAxis(const TensorView& x, int64_t axis);

// The shape of `x` without `axes`, or with a size of one on each. No axes means all.
absl::StatusOr<Shape> Reduced(const TensorView& x, IntList axes, bool keepdim);

// The shape of `x` with its axes in the order `perm`.
absl::StatusOr<Shape> Permuted(const TensorView& x, IntList perm);

}  // namespace skiff::shapes

#endif  // SKIFF_CORE_OPS_SHAPES_RULES_H_
