#ifndef SKIFF_CORE_OPS_SHAPES_ATTENTION_H_
#define SKIFF_CORE_OPS_SHAPES_ATTENTION_H_

#include <utility>

#include "generated/args/linalg.h"

namespace skiff {

// The sizes of one call, after the mask has been broadcast with the scores.
struct AttentionGeometry {
  Shape batch;
  int64_t queries = 0;
  int64_t depth = 0;
  int64_t keys = 0;
  int64_t value_depth = 0;
};

// Takes the sizes or strides of `q`, `k`, `v` or `out` to those of its matrices, or back.
inline Shape WithHeadsOutside(Shape axes, const AttentionFusedArgs& args) {
  if (args.heads_inside) std::swap(axes[1], axes[2]);
  return axes;
}

absl::StatusOr<AttentionGeometry> GeometryOf(const AttentionFusedArgs& args);

}  // namespace skiff

#endif  // SKIFF_CORE_OPS_SHAPES_ATTENTION_H_
