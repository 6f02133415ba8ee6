#ifndef SKIFF_CORE_OPS_SHAPES_POOLING_H_
#define SKIFF_CORE_OPS_SHAPES_POOLING_H_

#include "core/ops/shapes/window.h"
#include "generated/args/pooling.h"

namespace skiff {

// The windows of a pooling op along one axis.
struct PoolAxis {
  // The input indices [begin, end) of one window; `padded_size` also counts its padding.
  struct Cell {
    int64_t begin;
    int64_t end;
    int64_t padded_size;
  };

  Cell operator[](int64_t index) const;

  Window window;
  bool adaptive = false;
};

// `axis` is 0 for rows and 1 for columns.
absl::StatusOr<PoolAxis> AxisOf(const Pool2dArgs& args, int axis);

}  // namespace skiff

#endif  // SKIFF_CORE_OPS_SHAPES_POOLING_H_
