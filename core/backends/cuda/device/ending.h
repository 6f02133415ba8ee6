#ifndef SKIFF_CORE_BACKENDS_CUDA_DEVICE_ENDING_H_
#define SKIFF_CORE_BACKENDS_CUDA_DEVICE_ENDING_H_

#include "core/backends/common/ramp.h"
#include "core/backends/cuda/device/elementwise.h"

namespace skiff::cuda {

// A kernel ends many runs of lanes, and has room for only one copy of the activations.
template <int kLanes>
SKIFF_HOST_DEVICE SKIFF_ONE_COPY_ON_DEVICE Lanes<kLanes> Activate(const Formula& activation,
                                                                  Lanes<kLanes> values) {
  activation.Visit<float, /*kOnlyActivations=*/true>([&](const auto& function) {
    for (float& value : values.of) value = function(value);
  });
  return values;
}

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
    return Bend(values);
  }

  // The ramp and the tail.
  template <int kLanes>
  SKIFF_HOST_DEVICE Lanes<kLanes> Bend(Lanes<kLanes> values) const {
    if (!ramp.IsIdentity()) {
      for (float& value : values.of) value = ramp.OnSlope(value);
    }
    return tail.number == Formula::kNone ? values : Activate(tail, values);
  }

  const float* gain = nullptr;
  const float* bias = nullptr;
  // It lies as the result does.
  const float* residual = nullptr;
  BasicRamp<float> ramp = {};
  // An activation.
  Formula tail = {};
};

// Ends the sums that another kernel has left in `parts` arrays, which it first adds up.
template <int kLanes>
struct Finish {
  SKIFF_HOST_DEVICE void operator()(int64_t item) const {
    using Run = Lanes<kLanes>;
    const int64_t offset = item * kLanes;
    Run total = Run::At(sums + offset);
    for (int part = 1; part < parts; ++part)
      total.AddProduct(Run::At(sums + part * part_stride + offset), Run::All(1));
    int64_t rest = offset;
    ending(total, channels.Take(rest), offset).Store(out + offset);
  }

  const float* sums;
  int parts;
  int64_t part_stride;
  Divisor channels;
  Ending ending;
  float* out;
};

}  // namespace skiff::cuda

#endif  // SKIFF_CORE_BACKENDS_CUDA_DEVICE_ENDING_H_
