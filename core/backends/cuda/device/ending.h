#ifndef SKIFF_CORE_BACKENDS_CUDA_DEVICE_ENDING_H_
#define SKIFF_CORE_BACKENDS_CUDA_DEVICE_ENDING_H_

#include "core/backends/common/ramp.h"
#include "core/backends/cuda/device/elementwise.h"

namespace skiff::cuda {

// What a kernel does to its sums before it stores them: tail(ramp(sum * gain + bias + residual)).
// The default does nothing.
struct Ending {
  bool IsIdentity() const {
    return gain == nullptr && bias == nullptr && residual == nullptr && ramp.IsIdentity() &&
           tail.number == Formula::kNone;
  }

  // For the sums of the channels from `channel` on, which go to `offset` in the result.
  template <int kLanes>
  SKIFF_HOST_DEVICE Lanes<kLanes> operator()(const Lanes<kLanes>& sums, int64_t channel,
                                             int64_t offset) const {
    using Run = Lanes<kLanes>;
    Run values = bias != nullptr ? Run::At(bias + channel) : Run::All(0);
    values.AddProduct(sums, gain != nullptr ? Run::At(gain + channel) : Run::All(1));
    if (residual != nullptr) values.AddProduct(Run::At(residual + offset), Run::All(1));
    if (!ramp.IsIdentity()) {
      for (float& value : values.of) value = ramp.OnSlope(value);
    }
    tail.Visit<float, /*kOnlyActivations=*/true>([&](const auto& function) {
      SKIFF_UNROLL
      for (int i = 0; i < kLanes; ++i) values.of[i] = function(values.of[i]);
    });
    return values;
  }

  const float* gain = nullptr;
  const float* bias = nullptr;
  // It lies as the result does.
  const float* residual = nullptr;
  BasicRamp<float> ramp = {};
  // An activation.
  Formula tail = {};
};

// The powers of two by which the lines of a product's operands were divided. Null if they were not.
struct Exponents {
  const int* of_rows = nullptr;
  const int* of_columns = nullptr;
};

// Ends, in place, the sums that cuBLAS has left.
template <int kLanes>
struct Finish {
  SKIFF_HOST_DEVICE void operator()(int64_t item) const {
    const int64_t offset = item * kLanes;
    int64_t row = offset;
    const int64_t channel = channels.Take(row);
    auto values = Lanes<kLanes>::At(sums + offset);
    if (exponents.of_rows != nullptr) {
      for (int i = 0; i < kLanes; ++i)
        values.of[i] =
            ::ldexpf(values.of[i], exponents.of_rows[row] + exponents.of_columns[channel + i]);
    }
    ending(values, channel, offset).Store(sums + offset);
  }

  float* sums;
  Divisor channels;
  Exponents exponents;
  Ending ending;
};

}  // namespace skiff::cuda

#endif  // SKIFF_CORE_BACKENDS_CUDA_DEVICE_ENDING_H_
