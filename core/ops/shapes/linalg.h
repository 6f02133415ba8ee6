#ifndef SKIFF_CORE_OPS_SHAPES_LINALG_H_
#define SKIFF_CORE_OPS_SHAPES_LINALG_H_

#include "generated/args/linalg.h"

namespace skiff {

// A matmul as a batch of [rows, depth] times [depth, columns], after any transposes.
struct MatmulGeometry {
  int64_t rows = 1;
  int64_t depth = 0;
  int64_t columns = 1;
  // The leading axes of each operand, and what they broadcast to.
  IntList x_batch;
  IntList y_batch;
  Shape batch;
  // An operand that is a vector never counts as transposed.
  bool x_is_transposed = false;
  bool y_is_transposed = false;
  Shape result_shape;
};

absl::StatusOr<MatmulGeometry> GeometryOf(const MatmulFusedArgs& args);

// The axis along which the vectors lie.
absl::StatusOr<int> AxisOf(const CrossArgs& args);

}  // namespace skiff

#endif  // SKIFF_CORE_OPS_SHAPES_LINALG_H_
