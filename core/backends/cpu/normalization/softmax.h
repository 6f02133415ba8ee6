#ifndef SKIFF_CORE_BACKENDS_CPU_NORMALIZATION_SOFTMAX_H_
#define SKIFF_CORE_BACKENDS_CPU_NORMALIZATION_SOFTMAX_H_

#include <cstdint>

namespace skiff {

// Replaces some consecutive scores with their softmax.
void SoftmaxInPlace(float* scores, int64_t count);

}  // namespace skiff

#endif  // SKIFF_CORE_BACKENDS_CPU_NORMALIZATION_SOFTMAX_H_
