#include <algorithm>
#include <cmath>

#include "core/backends/cpu/simd/targets.h"
#include "core/device/cpu_context.h"
#include "generated/args/normalization.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/backends/cpu/normalization/layer_norm.cc"
#include "hwy/foreach_target.h"  // IWYU pragma: keep
// Compiled once for each instruction set from here on.
#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace skiff::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// In the place of a count of lanes: masked loads and stores are slow on some processors.
struct WholeVector {};

template <class D, class Count>
HWY_INLINE hn::Vec<D> LoadOr(hn::Vec<D> rest, D d, const hn::TFromD<D>* from, Count count) {
  if constexpr (std::is_same_v<Count, WholeVector>) {
    return hn::LoadU(d, from);
  } else {
    return hn::LoadNOr(rest, d, from, count);
  }
}

template <class D, class Count>
HWY_INLINE void Store(hn::Vec<D> value, D d, hn::TFromD<D>* to, Count count) {
  if constexpr (std::is_same_v<Count, WholeVector>) {
    hn::StoreU(value, d, to);
  } else {
    hn::StoreN(value, d, to, count);
  }
}

template <class T>
HWY_FLATTEN void NormalizeRow(const LayerNormArgs& args, int64_t first, int64_t length) {
  const hn::ScalableTag<T> d;
  constexpr int64_t kLanes = hn::MaxLanes(d);
  const T* x = args.x.data<T>() + first;
  T* out = args.out.data<T>() + first;
  const T* scale = args.scale != nullptr ? args.scale->data<T>() : nullptr;
  const T* bias = args.bias != nullptr ? args.bias->data<T>() : nullptr;
  const auto for_each_vector = [&](const auto& step) HWY_ATTR {
    int64_t i = 0;
    for (; i + kLanes <= length; i += kLanes) step(i, WholeVector());
    if (i < length) step(i, length - i);
  };

  const auto zero = hn::Zero(d);
  auto sum = zero;
  for_each_vector([&](int64_t i, auto n)
                      HWY_ATTR { sum = hn::Add(sum, LoadOr(zero, d, x + i, n)); });
  const auto mean = hn::Set(d, hn::ReduceSum(d, sum) / static_cast<T>(length));
  auto squares = zero;
  for_each_vector([&](int64_t i, auto n) HWY_ATTR {
    const auto deviation = hn::Sub(LoadOr(mean, d, x + i, n), mean);
    squares = hn::MulAdd(deviation, deviation, squares);
  });
  const T variance = hn::ReduceSum(d, squares) / static_cast<T>(length);
  const auto factor = hn::Set(d, 1 / std::sqrt(variance + static_cast<T>(args.epsilon)));
  for_each_vector([&](int64_t i, auto n) HWY_ATTR {
    auto value = hn::Mul(hn::Sub(LoadOr(zero, d, x + i, n), mean), factor);
    if (scale != nullptr) value = hn::Mul(value, LoadOr(zero, d, scale + i, n));
    if (bias != nullptr) value = hn::Add(value, LoadOr(zero, d, bias + i, n));
    Store(value, d, out + i, n);
  });
}

void Normalize(const LayerNormArgs& args, int64_t first, int64_t length) {
  if (args.x.dtype() == DataType::kFloat32) return NormalizeRow<float>(args, first, length);
  NormalizeRow<double>(args, first, length);
}

}  // namespace
}  // namespace skiff::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace skiff {

HWY_EXPORT(Normalize);

absl::Status LayerNormCpu(CpuContext& context, const LayerNormArgs& args) {
  const AxisSplit split = SplitAtAxis(args.x.shape(), args.begin_norm_axis);
  const int64_t length = split.size * split.inner;
  context.ParallelFor(split.outer, length + 50, [&](int64_t row) {
    HWY_DYNAMIC_DISPATCH(Normalize)(args, row * length, length);
  });
  return absl::OkStatus();
}

}  // namespace skiff
#endif
