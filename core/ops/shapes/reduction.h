#ifndef SKIFF_CORE_OPS_SHAPES_REDUCTION_H_
#define SKIFF_CORE_OPS_SHAPES_REDUCTION_H_

#include "core/ops/shapes/axes.h"

namespace skiff {

// Each sweep reduces the middle axis of what the sweep before it left.
using ReductionSweeps = absl::InlinedVector<AxisSplit, 2>;

// One sweep for each run of neighbouring `axes`, from the last. No axes means all.
inline absl::StatusOr<ReductionSweeps> SweepsToReduce(IntList shape, IntList axes) {
  SKIFF_ASSIGN_OR_RETURN(const AxisSet reduced,
                         AxisSet::OfOrAll(axes, static_cast<int>(shape.size())));
  ReductionSweeps sweeps;
  int64_t inner = 1;
  for (size_t axis = shape.size(); axis > 0;) {
    int64_t size = 1;
    while (axis > 0 && reduced.contains(axis - 1)) size *= shape[--axis];
    if (size != 1) sweeps.push_back({ElementCount(shape.first(axis)), size, inner});
    if (axis > 0) inner *= shape[--axis];
  }
  return sweeps;
}

}  // namespace skiff

#endif  // SKIFF_CORE_OPS_SHAPES_REDUCTION_H_
