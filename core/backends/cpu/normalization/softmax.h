#ifndef SKIFF_CORE_BACKENDS_CPU_NORMALIZATION_SOFTMAX_H_
#define SKIFF_CORE_BACKENDS_CPU_NORMALIZATION_SOFTMAX_H_

#include <cstdint>

namespace skiff {

// What attention adds to a row of scores: `values[i * step]`, where the step is 0 or 1.
struct ScoreMask {
  // Null for nothing.
  const float* values = nullptr;
  int64_t step = 1;
};

// Replaces some scores with softmax(scores * scale + mask), to the bit as those three ops would.
void SoftmaxOfScaledRow(float* scores, int64_t count, float scale, ScoreMask mask);

}  // namespace skiff

#endif  // SKIFF_CORE_BACKENDS_CPU_NORMALIZATION_SOFTMAX_H_
