#ifndef SKIFF_CORE_BACKENDS_CUDA_DEVICE_RECURRENT_H_
#define SKIFF_CORE_BACKENDS_CUDA_DEVICE_RECURRENT_H_

#include "core/backends/common/scalar_math.h"
#include "core/backends/cuda/device/walk.h"
#include "skiff/enums/rnn_mode.h"

namespace skiff::cuda {

// Advances each element of a [batch, units] state by one step.
struct RnnStep {
  // A product with a cell's weights, [batch, gates, units], and its bias, which may be null.
  struct Product {
    const float* values;
    const float* bias;
  };

  SKIFF_HOST_DEVICE void operator()(int64_t index) const {
    using M = ScalarMath<float>;
    int64_t sequence = index;
    const int64_t unit = units.Take(sequence);
    float& result = out[sequence * out_stride + unit];
    if (lengths != nullptr && step >= lengths[sequence]) {
      result = 0;
      return;
    }
    const auto read = [&](const Product& product, int gate) {
      const int64_t column = gate * units.size() + unit;
      return product.values[sequence * gate_width + column] +
             (product.bias != nullptr ? product.bias[column] : 0);
    };
    const auto sum = [&](int gate) { return read(from_input, gate) + read(from_hidden, gate); };
    if (mode == RnnMode::kLstm) {
      memory[index] = M::Sigmoid(sum(1)) * memory[index] + M::Sigmoid(sum(0)) * M::Tanh(sum(2));
      hidden[index] = M::Sigmoid(sum(3)) * M::Tanh(memory[index]);
    } else if (mode == RnnMode::kGru) {
      const float candidate =
          M::Tanh(M::Sigmoid(sum(0)) * read(from_hidden, 2) + read(from_input, 2));
      hidden[index] = M::Sigmoid(sum(1)) * (hidden[index] - candidate) + candidate;
    } else {
      hidden[index] = mode == RnnMode::kRnnTanh ? M::Tanh(sum(0)) : M::Max(0, sum(0));
    }
    result = hidden[index];
  }

  RnnMode mode;
  Divisor units;
  int64_t gate_width;
  Product from_input;
  Product from_hidden;
  // Null if every sequence has all the steps.
  const int64_t* lengths;
  int64_t step;
  float* hidden;
  float* memory;
  float* out;
  int64_t out_stride;
};

}  // namespace skiff::cuda

#endif  // SKIFF_CORE_BACKENDS_CUDA_DEVICE_RECURRENT_H_
