#ifndef SKIFF_CORE_OPS_SHAPES_INDEXING_H_
#define SKIFF_CORE_OPS_SHAPES_INDEXING_H_

#include "core/ops/shapes/strided_view.h"
#include "generated/args/indexing.h"

namespace skiff {

// Where `set_value` writes.
absl::StatusOr<StridedView> TargetOf(const SetValueArgs& args);

// `values` broadcast to `shape`. They may have more axes, if those have size one.
absl::StatusOr<StridedView> ValuesFor(const TensorView& values, IntList shape);

}  // namespace skiff

#endif  // SKIFF_CORE_OPS_SHAPES_INDEXING_H_
