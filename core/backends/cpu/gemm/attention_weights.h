#ifndef SKIFF_CORE_BACKENDS_CPU_GEMM_ATTENTION_WEIGHTS_H_
#define SKIFF_CORE_BACKENDS_CPU_GEMM_ATTENTION_WEIGHTS_H_

#include <cstdint>

namespace skiff {

// What is added to a row of scores: `values[i * step]`, where the step is 0 or 1.
struct ScoreMask {
  // Null for nothing.
  const float* values = nullptr;
  int64_t step = 1;
};

// Replaces a row of scores with softmax(scores * scale + mask) times some number, which it returns.
// The caller divides by that after its product with the values, when there is less to divide.
float ToAttentionWeights(float* scores, int64_t count, float scale, ScoreMask mask);

}  // namespace skiff

#endif  // SKIFF_CORE_BACKENDS_CPU_GEMM_ATTENTION_WEIGHTS_H_
