#include "core/ops/shapes/rules.h"

#include <algorithm>

#include "core/base/status.h"
#include "core/ops/shapes/axes.h"

namespace skiff::shapes {

absl::StatusOr<Shape> Broadcast(IntList a, IntList b) {
  const IntList longer = a.size() >= b.size() ? a : b;
  const IntList shorter = a.size() >= b.size() ? b : a;
  Shape shape(longer.begin(), longer.end());
  auto* size = shape.end() - shorter.size();
  for (const int64_t other : shorter) {
    if (*size != other && *size != 1 && other != 1) {
      return InvalidArgument("shapes ", ToString(a), " and ", ToString(b), " do not broadcast");
    }
    if (*size == 1) *size = other;
    ++size;
  }
  return shape;
}

absl::StatusOr<Shape> SameWithAxis(const TensorView& x, int64_t axis) {
  SKIFF_RETURN_IF_ERROR(CheckedAxis(axis, x.rank()).status());
  return x.shape();
}

absl::StatusOr<Shape> Reduced(const TensorView& x, IntList axes, bool keepdim) {
  SKIFF_ASSIGN_OR_RETURN(const AxisSet reduced, AxisSet::OfOrAll(axes, x.rank()));
  if (!keepdim) return reduced.RemovedFrom(x.shape());
  Shape shape = x.shape();
  for (int axis = 0; axis < x.rank(); ++axis) {
    if (reduced.contains(axis)) shape[axis] = 1;
  }
  return shape;
}

absl::StatusOr<Shape> Permuted(const TensorView& x, IntList perm) {
  Shape shape;
  uint32_t seen = 0;
  for (const int64_t axis : perm) {
    if (axis < -x.rank() || axis >= x.rank()) break;
    seen |= 1U << WrappedAxis(axis, x.rank());
    shape.push_back(x.dim(static_cast<int>(axis)));
  }
  if (std::ssize(perm) == x.rank() && seen + 1 == 1U << x.rank()) return shape;
  return InvalidArgument("perm ", ToString(perm), " is not an order of ", x.rank(), " axes");
}

}  // namespace skiff::shapes
