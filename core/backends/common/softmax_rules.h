// What Paddle's softmax does with extreme scores, for the kernels of every device to copy.
#ifndef SKIFF_CORE_BACKENDS_COMMON_SOFTMAX_RULES_H_
#define SKIFF_CORE_BACKENDS_COMMON_SOFTMAX_RULES_H_

#include <cstdint>

#include "core/base/host_device.h"

namespace skiff::softmax {

// A score's distance from the largest is raised to this, so no probability is zero. The largest is
// NaN only if the first score is.
inline constexpr float kLeastExponent = -64;

// For float32 classes that are `stride` apart: in how many, from the first, a distance of NaN is
// raised too. Paddle takes consecutive classes eight at a time, with an instruction that drops NaN.
SKIFF_HOST_DEVICE constexpr int64_t ClassesThatDropNan(int64_t classes, int64_t stride) {
  return stride == 1 ? classes / 8 * 8 : 0;
}

}  // namespace skiff::softmax

#endif  // SKIFF_CORE_BACKENDS_COMMON_SOFTMAX_RULES_H_
