#ifndef SKIFF_CORE_BACKENDS_CUDA_DEVICE_ELEMENTWISE_H_
#define SKIFF_CORE_BACKENDS_CUDA_DEVICE_ELEMENTWISE_H_

#include <type_traits>

#include "core/backends/common/ramp.h"
#include "core/backends/common/scalar_math.h"
#include "core/backends/cuda/device/walk.h"
#include "generated/kernels/formula_enums.h"

namespace skiff::cuda {

template <class T, class... Allowed>
concept Among = (std::is_same_v<T, Allowed> || ...);

#define SKIFF_FORMULA SKIFF_HOST_DEVICE
#include "generated/kernels/formulas.inc"
#undef SKIFF_FORMULA

// An element-wise op of the schemas, with its attributes. Every thread takes the same branch, so
// one kernel serves them all.
struct Formula {
  static constexpr int kMostInputs = 4;
  static constexpr int kMostAttrs = 8;
  static constexpr int kNone = -1;

  // A condition goes in and comes out as 0 or 1.
  template <class T>
  SKIFF_HOST_DEVICE T operator()(const T* x) const {
    using M = ScalarMath<T>;
    switch (number) {
#include "generated/kernels/cuda_formulas.inc"
      default:
        break;
    }
    return x[0];
  }

  int number = kNone;
  Scalar attrs[kMostAttrs] = {};
};

template <class T>
struct Map {
  SKIFF_HOST_DEVICE void operator()(int64_t index) const {
    const auto offsets = walk.At(index);
    T x[Formula::kMostInputs] = {};
    for (int i = 0; i < Formula::kMostInputs; ++i) {
      if (inputs[i] == nullptr) continue;
      x[i] = is_condition[i] ? static_cast<const bool*>(inputs[i])[offsets.of[i]]
                             : static_cast<const T*>(inputs[i])[offsets.of[i]];
    }
    const T result = formula(x);
    if (gives_condition) {
      static_cast<bool*>(out)[index] = result != 0;
    } else {
      static_cast<T*>(out)[index] = result;
    }
  }

  Formula formula;
  Walk<Formula::kMostInputs> walk;
  const void* inputs[Formula::kMostInputs] = {};
  bool is_condition[Formula::kMostInputs] = {};
  void* out = nullptr;
  bool gives_condition = false;
};

// Applies an op's epilogue: tail(ramp(result * gain + bias + residual)).
template <class T>
struct Finish {
  SKIFF_HOST_DEVICE void operator()(int64_t index) const {
    const auto offsets = walk.At(index);
    int64_t position = offsets.of[0];
    T value = results[position];
    const int64_t channel = TakeCoordinate(position, channels);
    if (gain != nullptr) value *= gain[channel];
    if (bias != nullptr) value += bias[channel];
    if (residual != nullptr) value += residual[offsets.of[1]];
    const T x[Formula::kMostInputs] = {ramp(value)};
    out[index] = tail(x);
  }

  Walk<2> walk;
  const T* results;
  int64_t channels;
  const T* gain;
  const T* bias;
  const T* residual;
  T* out;
  BasicRamp<T> ramp;
  Formula tail = {};
};

struct Cast {
  // Integers and reals each pass through their widest type, which rounds no more than once.
  SKIFF_HOST_DEVICE void operator()(int64_t index) const {
    if (from == DataType::kFloat32) return Store(index, static_cast<const float*>(x)[index]);
    if (from == DataType::kInt64) return Store(index, static_cast<const int64_t*>(x)[index]);
    if (from == DataType::kInt32) return Store(index, static_cast<const int32_t*>(x)[index]);
    Store(index, static_cast<const uint8_t*>(x)[index]);
  }

  template <class T>
  SKIFF_HOST_DEVICE void Store(int64_t index, T value) const {
    const auto store = [&](auto* elements) {
      elements[index] = ConvertElement<std::remove_pointer_t<decltype(elements)>>(value);
    };
    if (to == DataType::kFloat32) return store(static_cast<float*>(out));
    if (to == DataType::kInt64) return store(static_cast<int64_t*>(out));
    if (to == DataType::kInt32) return store(static_cast<int32_t*>(out));
    if (to == DataType::kUint8) return store(static_cast<uint8_t*>(out));
    store(static_cast<bool*>(out));
  }

  const void* x;
  DataType from;
  void* out;
  DataType to;
};

}  // namespace skiff::cuda

#endif  // SKIFF_CORE_BACKENDS_CUDA_DEVICE_ELEMENTWISE_H_
