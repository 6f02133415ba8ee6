#ifndef SKIFF_CORE_BACKENDS_CPU_CONVOLUTION_NON_FINITE_TERMS_H_
#define SKIFF_CORE_BACKENDS_CPU_CONVOLUTION_NON_FINITE_TERMS_H_

#include <array>
#include <cstdint>
#include <memory>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "core/tensor/tensor_view.h"

namespace skiff {

// The terms of a 3 x 3 convolution whose inputs are NaN or infinite. Winograd's transforms would
// spread those over a whole tile, so they take them as zero, and this adds them where they belong.
// Such a term depends only on the sign of its weight, so the filter itself need not be kept.
class NonFiniteTerms {
 public:
  static constexpr int kTaps = 9;

  // `filter` is float32 [outputs, inputs, 3, 3], and finite. `gain` is null, or scales each output.
  static absl::StatusOr<NonFiniteTerms> Of(const TensorView& filter, const float* gain);

  // `window` has the pixel under each tap. `sums` are those of the channels from `first_output` on.
  void AddTo(absl::Span<float> sums, int64_t first_output,
             const std::array<const float*, kTaps>& window) const;

  int64_t byte_size() const { return outputs_ * inputs_ * kTaps; }

 private:
  int64_t outputs_ = 0;
  int64_t inputs_ = 0;
  // -1, 0 or 1 for each weight, in the filter's order.
  std::shared_ptr<int8_t> signs_;
};

}  // namespace skiff

#endif  // SKIFF_CORE_BACKENDS_CPU_CONVOLUTION_NON_FINITE_TERMS_H_
