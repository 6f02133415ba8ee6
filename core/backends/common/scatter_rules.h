#ifndef SKIFF_CORE_BACKENDS_COMMON_SCATTER_RULES_H_
#define SKIFF_CORE_BACKENDS_COMMON_SCATTER_RULES_H_

#include "core/backends/common/scalar_math.h"
#include "skiff/enums/scatter_reduction.h"

namespace skiff {

// An element after an update that does not replace it. A mean is left as a sum.
template <class T>
SKIFF_HOST_DEVICE T Combined(ScatterReduction reduction, T old, T update) {
  using M = ScalarMath<Computed<T>>;
  const auto a = static_cast<Computed<T>>(old);
  const auto b = static_cast<Computed<T>>(update);
  switch (reduction) {
    case ScatterReduction::kMul:
      return static_cast<T>(M::Multiply(a, b));
    case ScatterReduction::kAmax:
      return static_cast<T>(M::Max(a, b));
    case ScatterReduction::kAmin:
      return static_cast<T>(M::Min(a, b));
    default:
      return static_cast<T>(M::Add(a, b));
  }
}

}  // namespace skiff

#endif  // SKIFF_CORE_BACKENDS_COMMON_SCATTER_RULES_H_
