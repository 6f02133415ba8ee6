#ifndef SKIFF_CORE_OPS_SHAPES_POOLING_H_
#define SKIFF_CORE_OPS_SHAPES_POOLING_H_

#include "absl/container/inlined_vector.h"
#include "core/ops/shapes/window.h"
#include "generated/args/pooling.h"

namespace skiff {

// The windows of a pooling op along one axis.
struct PoolAxis {
  // The input indices [begin, end) of one window.
  struct Cell {
    int64_t begin;
    int64_t end;
    // This axis's factor of what a mean divides by. As in Paddle, it can be zero for a window that
    // only touches the input, whose mean is NaN, and negative for one further out, whose mean is 0.
    int64_t divisor;
  };

  Cell operator[](int64_t index) const;

  Window window;
  bool adaptive = false;
  // Whether a mean leaves out the padding.
  bool exclusive = true;
};

// The windows along each spatial axis.
using PoolAxes = absl::InlinedVector<PoolAxis, 3>;

absl::StatusOr<PoolAxes> AxesOf(const Pool2dArgs& args);
absl::StatusOr<PoolAxes> AxesOf(const Pool3dArgs& args);
absl::StatusOr<PoolAxes> AxesOf(const LpPool2dArgs& args);
absl::StatusOr<PoolAxes> AxesOf(const MaxPool2dWithIndexArgs& args);
absl::StatusOr<PoolAxes> AxesOf(const MaxPool3dWithIndexArgs& args);

}  // namespace skiff

#endif  // SKIFF_CORE_OPS_SHAPES_POOLING_H_
