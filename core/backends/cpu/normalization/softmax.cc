#include "core/backends/cpu/normalization/softmax.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/backends/common/softmax_rules.h"
#include "core/backends/cpu/simd/targets.h"
#include "core/device/cpu_context.h"
#include "generated/args/activation.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/backends/cpu/normalization/softmax.cc"
#include "hwy/foreach_target.h"  // IWYU pragma: keep
// Compiled once for each instruction set from here on.
#include "core/backends/cpu/simd/math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace skiff::HWY_NAMESPACE {
namespace {

constexpr float kLowest = -std::numeric_limits<float>::infinity();

// The classes are consecutive. Unless `is_strict`, Paddle's rules for extreme scores hold.
HWY_FLATTEN void SoftmaxRow(const float* x, int64_t classes, bool is_strict, float* out) {
  Vector most = Splat(x[0]);
  ForEachVector(classes, [&](int64_t i, auto lanes)
                             HWY_ATTR { most = SimdMath::Max(most, lanes.Load(x + i, kLowest)); });
  most = hn::MaxOfLanes(kFloats, most);
  const Vector least = Splat(is_strict ? kLowest : softmax::kLeastExponent);
  Vector sum = Splat(0);
  const auto raise = [&](Vector exponent, auto lanes, float* to) HWY_ATTR {
    const Vector power = SimdMath::Exp(exponent);
    sum = hn::Add(sum, lanes.ZeroRest(power));
    lanes.Store(power, to);
  };
  const int64_t head = is_strict ? 0 : softmax::ClassesThatDropNan(classes, 1);
  ForEachVector(head, [&](int64_t i, auto lanes) HWY_ATTR {
    raise(SimdMath::Max(least, hn::Sub(lanes.Load(x + i), most)), lanes, out + i);
  });
  ForEachVector(classes - head, [&](int64_t i, auto lanes) HWY_ATTR {
    raise(SimdMath::Max(hn::Sub(lanes.Load(x + head + i), most), least), lanes, out + head + i);
  });
  const Vector factor = hn::Div(Splat(1), hn::SumOfLanes(kFloats, sum));
  ForEachVector(classes, [&](int64_t i, auto lanes) HWY_ATTR {
    lanes.Store(hn::Mul(lanes.Load(out + i), factor), out + i);
  });
}

// The classes are `stride` apart, and vectors run over `count` neighbouring positions.
HWY_FLATTEN void SoftmaxColumns(const float* x, int64_t classes, int64_t stride, int64_t count,
                                bool is_strict, float* out) {
  const int64_t end = classes * stride;
  const Vector least = Splat(is_strict ? kLowest : softmax::kLeastExponent);
  ForEachVector(count, [&](int64_t first, auto lanes) HWY_ATTR {
    Vector most = Splat(kLowest);
    for (int64_t i = first; i < end; i += stride) most = hn::Max(most, lanes.Load(x + i));
    Vector sum = Splat(0);
    for (int64_t i = first; i < end; i += stride) {
      const Vector power = SimdMath::Exp(SimdMath::Max(hn::Sub(lanes.Load(x + i), most), least));
      sum = hn::Add(sum, power);
      lanes.Store(power, out + i);
    }
    const Vector factor = hn::Div(Splat(1), sum);
    for (int64_t i = first; i < end; i += stride)
      lanes.Store(hn::Mul(lanes.Load(out + i), factor), out + i);
  });
}

}  // namespace
}  // namespace skiff::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace skiff {

namespace {

HWY_EXPORT(SoftmaxRow);
HWY_EXPORT(SoftmaxColumns);

void SoftmaxOfDoubles(const double* x, int64_t classes, int64_t stride, bool is_strict,
                      double* out) {
  const double least =
      is_strict ? -std::numeric_limits<double>::infinity() : softmax::kLeastExponent;
  const int64_t end = classes * stride;
  double most = x[0];
  for (int64_t i = 0; i < end; i += stride) most = std::max(most, x[i]);
  double sum = 0;
  for (int64_t i = 0; i < end; i += stride) {
    sum += out[i] = std::exp(std::max(x[i] - most, least));
  }
  for (int64_t i = 0; i < end; i += stride) out[i] /= sum;
}

absl::Status Softmax(CpuContext& context, const auto& args, bool is_strict) {
  const auto [outer, classes, inner] = SplitAtAxis(args.x.shape(), args.axis);
  const int64_t step = args.x.dtype() == DataType::kFloat32 ? std::min<int64_t>(inner, 256) : 1;
  const int64_t steps = DivideRoundingUp(inner, step);
  context.ParallelFor(outer * steps, 3 * classes * step + 50, [&](int64_t index) {
    const int64_t position = index % steps * step;
    const int64_t first = index / steps * classes * inner + position;
    if (args.x.dtype() == DataType::kFloat64) {
      return SoftmaxOfDoubles(args.x.template data<double>() + first, classes, inner, is_strict,
                              args.out.template data<double>() + first);
    }
    const float* x = args.x.template data<float>() + first;
    float* out = args.out.template data<float>() + first;
    if (inner == 1) return HWY_DYNAMIC_DISPATCH(SoftmaxRow)(x, classes, is_strict, out);
    HWY_DYNAMIC_DISPATCH(SoftmaxColumns)(x, classes, inner, std::min(step, inner - position),
                                         is_strict, out);
  });
  return absl::OkStatus();
}

}  // namespace

void SoftmaxInPlace(float* scores, int64_t count) {
  HWY_DYNAMIC_DISPATCH(SoftmaxRow)(scores, count, /*is_strict=*/false, scores);
}

absl::Status SoftmaxCpu(CpuContext& context, const SoftmaxArgs& args) {
  return Softmax(context, args, /*is_strict=*/false);
}

absl::Status SoftmaxStrictCpu(CpuContext& context, const SoftmaxStrictArgs& args) {
  return Softmax(context, args, /*is_strict=*/true);
}

}  // namespace skiff
#endif
