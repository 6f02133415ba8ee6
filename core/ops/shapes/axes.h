#ifndef SKIFF_CORE_OPS_SHAPES_AXES_H_
#define SKIFF_CORE_OPS_SHAPES_AXES_H_

#include <cstdint>

#include "core/base/status.h"
#include "core/tensor/tensor_view.h"

namespace skiff {

// As CheckedAxis, but a 0-D tensor has no axis.
inline absl::StatusOr<int> ExistingAxis(int64_t axis, const TensorView& x) {
  if (x.rank() == 0) return InvalidArgument("a 0-D tensor has no axis ", axis);
  return CheckedAxis(axis, x.rank());
}

// Some of a tensor's axes.
class AxisSet {
 public:
  static absl::StatusOr<AxisSet> Of(IntList axes, int rank) {
    AxisSet set;
    for (const int64_t axis : axes) {
      SKIFF_ASSIGN_OR_RETURN(const int checked, CheckedAxis(axis, rank));
      set.bits_ |= 1U << checked;
    }
    return set;
  }
  // The same, but no axes means all.
  static absl::StatusOr<AxisSet> OfOrAll(IntList axes, int rank) {
    if (!axes.empty()) return Of(axes, rank);
    AxisSet all;
    all.bits_ = ~0U;
    return all;
  }

  bool contains(size_t axis) const { return (bits_ >> axis & 1) != 0; }
  void erase(int axis) { bits_ &= ~(1U << axis); }

  Shape RemovedFrom(IntList per_axis) const {
    Shape kept;
    for (size_t axis = 0; axis < per_axis.size(); ++axis) {
      if (!contains(axis)) kept.push_back(per_axis[axis]);
    }
    return kept;
  }

 private:
  uint32_t bits_ = 0;
};

}  // namespace skiff

#endif  // SKIFF_CORE_OPS_SHAPES_AXES_H_
