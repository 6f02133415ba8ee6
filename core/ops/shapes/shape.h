#ifndef SKIFF_CORE_OPS_SHAPES_SHAPE_H_
#define SKIFF_CORE_OPS_SHAPES_SHAPE_H_

#include "core/base/status.h"
#include "generated/args/shape.h"

namespace skiff {

// The box of elements that a slice takes, before any axis is removed.
struct SliceBox {
  Shape starts;
  Shape sizes;
};
absl::StatusOr<SliceBox> BoxOf(const SliceArgs& args);

}  // namespace skiff

#endif  // SKIFF_CORE_OPS_SHAPES_SHAPE_H_
