#ifndef SKIFF_CORE_OPS_SHAPES_POOL_WINDOWS_H_
#define SKIFF_CORE_OPS_SHAPES_POOL_WINDOWS_H_

#include "absl/container/inlined_vector.h"
#include "core/ops/shapes/window.h"
#include "generated/args/pooling.h"

namespace skiff {

using Windows = absl::InlinedVector<Window, 3>;

// One for each axis that is pooled.
absl::StatusOr<Windows> WindowsOf(const PoolWindowsArgs& args);

}  // namespace skiff

#endif  // SKIFF_CORE_OPS_SHAPES_POOL_WINDOWS_H_
