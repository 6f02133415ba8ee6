#ifndef SKIFF_CORE_BACKENDS_CUDA_DEVICE_ELEMENTWISE_H_
#define SKIFF_CORE_BACKENDS_CUDA_DEVICE_ELEMENTWISE_H_

#include <type_traits>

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

  // Calls `apply` with the op as a function of elements. To know only the activations of one input
  // takes far less code.
  template <class T, bool kOnlyActivations = false, class Apply>
  SKIFF_HOST_DEVICE void Visit(const Apply& apply) const {
    using M = ScalarMath<T>;
    switch (number) {
#include "generated/kernels/cuda_formulas.inc"
      default:
        break;
    }
  }

  int number = kNone;
  Scalar attrs[kMostAttrs] = {};
};

// A condition goes into a formula and comes out as 0 or 1. With several lanes there is none, and
// the walk has runs of that many.
template <class T, int kLanes = 1>
struct Map {
  using Run = Lanes<kLanes, T>;

  SKIFF_HOST_DEVICE void operator()(int64_t item) const {
    const auto offsets = walk.At(item * kLanes);
    Run x[Formula::kMostInputs] = {};
    for (int i = 0; i < Formula::kMostInputs; ++i) {
      if (inputs[i] != nullptr) x[i] = Read(i, offsets.of[i]);
    }
    Run result = {};
    formula.Visit<T>([&](const auto& function) {
      SKIFF_UNROLL
      for (int lane = 0; lane < kLanes; ++lane)
        result.of[lane] =
            Call(function, x[0].of[lane], x[1].of[lane], x[2].of[lane], x[3].of[lane]);
    });
    if (kLanes == 1 && gives_condition) {
      static_cast<bool*>(out)[item] = result.of[0] != 0;
    } else {
      result.Store(static_cast<T*>(out) + item * kLanes);
    }
  }

  SKIFF_HOST_DEVICE Run Read(int input, int64_t offset) const {
    if (kLanes == 1 && is_condition[input])
      return Run::All(static_cast<const bool*>(inputs[input])[offset]);
    const T* first = static_cast<const T*>(inputs[input]) + offset;
    return kLanes > 1 && walk.strides[0][input] == 0 ? Run::All(*first) : Run::At(first);
  }

  // Passes as many of the operands as the function takes.
  template <class Function>
  SKIFF_HOST_DEVICE static T Call(const Function& function, T a, T b, T c, T d) {
    if constexpr (std::is_invocable_v<Function, T>) {
      return function(a);
    } else if constexpr (std::is_invocable_v<Function, T, T>) {
      return function(a, b);
    } else if constexpr (std::is_invocable_v<Function, T, T, T>) {
      return function(a, b, c);
    } else {
      return function(a, b, c, d);
    }
  }

  Formula formula;
  Walk<Formula::kMostInputs> walk;
  const void* inputs[Formula::kMostInputs] = {};
  bool is_condition[Formula::kMostInputs] = {};
  void* out = nullptr;
  bool gives_condition = false;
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
