#ifndef SKIFF_CORE_OPS_SHAPES_SEQUENCE_H_
#define SKIFF_CORE_OPS_SHAPES_SEQUENCE_H_

#include "generated/args/sequence.h"

namespace skiff {

// The size of a cell's state. Fails unless `weight` is [size, gates * size].
absl::StatusOr<int64_t> StateSize(const TensorView& weight, int64_t gates);

}  // namespace skiff

#endif  // SKIFF_CORE_OPS_SHAPES_SEQUENCE_H_
