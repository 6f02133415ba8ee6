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

template <class T>
HWY_FLATTEN void NormalizeRow(const LayerNormArgs& args, int64_t first, int64_t length) {
  const hn::ScalableTag<T> d;
  constexpr int64_t kLanes = hn::MaxLanes(d);
  const T* x = args.x.data<T>() + first;
  T* out = args.out.data<T>() + first;
  const auto for_each_vector = [&](const auto& step) HWY_ATTR {
    int64_t i = 0;
    for (; i + kLanes <= length; i += kLanes) step(i, kLanes);
    if (i < length) step(i, length - i);
  };

  auto sum = hn::Zero(d);
  for_each_vector([&](int64_t i, int64_t n)
                      HWY_ATTR { sum = hn::Add(sum, hn::LoadN(d, x + i, n)); });
  const auto mean = hn::Set(d, hn::ReduceSum(d, sum) / static_cast<T>(length));
  auto squares = hn::Zero(d);
  for_each_vector([&](int64_t i, int64_t n) HWY_ATTR {
    const auto deviation = hn::Sub(hn::LoadNOr(mean, d, x + i, n), mean);
    squares = hn::MulAdd(deviation, deviation, squares);
  });
  const T variance = hn::ReduceSum(d, squares) / static_cast<T>(length);
  const auto factor = hn::Set(d, 1 / std::sqrt(variance + static_cast<T>(args.epsilon)));
  for_each_vector([&](int64_t i, int64_t n) HWY_ATTR {
    auto value = hn::Mul(hn::Sub(hn::LoadN(d, x + i, n), mean), factor);
    if (args.scale != nullptr) value = hn::Mul(value, hn::LoadN(d, args.scale->data<T>() + i, n));
    if (args.bias != nullptr) value = hn::Add(value, hn::LoadN(d, args.bias->data<T>() + i, n));
    hn::StoreN(value, d, out + i, n);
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
