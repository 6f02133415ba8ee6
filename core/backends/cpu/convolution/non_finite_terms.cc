#include "core/backends/cpu/convolution/non_finite_terms.h"

#include <bit>
#include <cmath>

#include "core/base/status.h"
#include "core/tensor/dense_tensor.h"

namespace skiff {
namespace {

// The sign of a subnormal is zero, as a run takes it. Comparing floats would keep a loop from being
// vectorised.
int8_t SignOf(float weight) {
  constexpr int32_t kExponent = 0x7F800000;
  const auto bits = std::bit_cast<int32_t>(weight);
  return static_cast<int8_t>((bits >> 31 | 1) & ((bits & kExponent) != 0 ? -1 : 0));
}

}  // namespace

absl::StatusOr<NonFiniteTerms> NonFiniteTerms::Of(const TensorView& filter, const float* gain) {
  SKIFF_ASSIGN_OR_RETURN(const std::shared_ptr<void> memory, AllocateHostMemory(filter.size()));
  NonFiniteTerms terms;
  terms.outputs_ = filter.dim(0);
  terms.inputs_ = filter.dim(1);
  terms.signs_ = std::static_pointer_cast<int8_t>(memory);
  const int64_t count = terms.inputs_ * kTaps;
  for (int64_t output = 0; output < filter.dim(0); ++output) {
    const float* weights = filter.data<float>() + output * count;
    int8_t* signs = terms.signs_.get() + output * count;
    const float factor = gain != nullptr ? gain[output] : 1;
    for (int64_t i = 0; i < count; ++i) signs[i] = SignOf(weights[i] * factor);
  }
  return terms;
}

void NonFiniteTerms::AddTo(absl::Span<float> sums, int64_t first_output,
                           const std::array<const float*, kTaps>& window) const {
  for (int tap = 0; tap < kTaps; ++tap) {
    for (int64_t input = 0; input < inputs_; ++input) {
      const float value = window[tap][input];
      if (std::isfinite(value)) continue;
      int64_t weight = (first_output * inputs_ + input) * kTaps + tap;
      bool are_all_nan = true;
      for (float& sum : sums) {
        sum += value * static_cast<float>(signs_.get()[weight]);
        weight += inputs_ * kTaps;
        are_all_nan &= std::isnan(sum);
      }
      if (are_all_nan) return;
    }
  }
}

}  // namespace skiff
