#include "core/backends/cpu/gemm/attention_weights.h"

#include <cmath>
#include <limits>
#include <numbers>

#include "core/backends/common/softmax_rules.h"
#include "core/backends/cpu/normalization/softmax.h"
#include "core/backends/cpu/simd/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/backends/cpu/gemm/attention_weights.cc"
#include "hwy/foreach_target.h"  // IWYU pragma: keep
// Compiled once for each instruction set from here on.
#include "core/backends/cpu/simd/math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace skiff::HWY_NAMESPACE {
namespace {

// So many running sums or maxima hide the latency of each.
constexpr int kChains = 4;

// Calls `step(index, lanes, chain)` for each vector of a row, taking the chains in turn.
template <class Step>
HWY_INLINE void ForEachVectorInChains(int64_t count, const Step& step) {
  int64_t first = 0;
  for (; first + kChains * kLanes <= count; first += kChains * kLanes) {
    HWY_UNROLL(4)
    for (int chain = 0; chain < kChains; ++chain) step(first + chain * kLanes, AllLanes(), chain);
  }
  ForEachVector(count - first, [&](int64_t i, auto lanes) HWY_ATTR { step(first + i, lanes, 0); });
}

// e^x for x from softmax::kLeastExponent to 0, which needs no care for overflow or for subnormals.
// The error is below 3e-7 of e^0.
HWY_INLINE Vector ExpOfDistance(Vector x) {
  const Vector log2e = Splat(std::numbers::log2e_v<float>);
  // Adding this rounds to a whole number, which the low bits then hold.
  const Vector shifter = Splat(0x1.8p23F);
  const Vector shifted = hn::MulAdd(x, log2e, shifter);
  const Vector fraction = hn::MulAdd(x, log2e, hn::Sub(shifter, shifted));
  // A minimax fit to 2^fraction, from -1/2 to 1/2.
  Vector power = hn::MulAdd(Splat(0.00132647272F), fraction, Splat(0.00967151281F));
  power = hn::MulAdd(power, fraction, Splat(0.0555073374F));
  power = hn::MulAdd(power, fraction, Splat(0.240222421F));
  power = hn::MulAdd(power, fraction, Splat(0.693146978F));
  power = hn::MulAdd(power, fraction, Splat(1));
  const hn::RebindToSigned<FloatTag> integers;
  const auto exponent = hn::ShiftLeft<23>(hn::BitCast(integers, shifted));
  return hn::BitCast(kFloats, hn::Add(hn::BitCast(integers, power), exponent));
}

// Scales the scores and adds to them. Returns the largest, or NaN if any may be NaN.
template <class Addend>
HWY_INLINE float Adjust(float* scores, int64_t count, float scale, const Addend& addend) {
  const Vector factor = Splat(scale);
  constexpr float kLowest = -std::numeric_limits<float>::infinity();
  const Vector lowest = Splat(kLowest);
  Vector most[kChains] = {lowest, lowest, lowest, lowest};
  Vector sums[kChains] = {Splat(0), Splat(0), Splat(0), Splat(0)};
  ForEachVectorInChains(count, [&](int64_t i, auto lanes, int chain) HWY_ATTR {
    const Vector score = hn::MulAdd(lanes.Load(scores + i), factor, addend(i, lanes));
    lanes.Store(score, scores + i);
    most[chain] = hn::Max(most[chain], lanes.Load(scores + i, kLowest));
    sums[chain] = hn::Add(sums[chain], lanes.ZeroRest(score));
  });
  const float sum =
      hn::ReduceSum(kFloats, hn::Add(hn::Add(sums[0], sums[1]), hn::Add(sums[2], sums[3])));
  if (std::isnan(sum)) return sum;
  return hn::ReduceMax(kFloats, hn::Max(hn::Max(most[0], most[1]), hn::Max(most[2], most[3])));
}

HWY_FLATTEN float ToWeights(float* scores, int64_t count, float scale, ScoreMask mask) {
  const Vector same = Splat(mask.values != nullptr ? mask.values[0] : 0);
  const float largest =
      mask.values != nullptr && mask.step == 1
          ? Adjust(scores, count, scale,
                   [&](int64_t i, auto lanes) HWY_ATTR { return lanes.Load(mask.values + i); })
          : Adjust(scores, count, scale, [&](int64_t, auto) HWY_ATTR { return same; });
  // The softmax op knows what Paddle makes of NaN and the infinities.
  if (!std::isfinite(largest)) {
    SoftmaxInPlace(scores, count);
    return 1;
  }
  const Vector most = Splat(largest);
  const Vector least = Splat(softmax::kLeastExponent);
  Vector sums[kChains] = {Splat(0), Splat(0), Splat(0), Splat(0)};
  ForEachVectorInChains(count, [&](int64_t i, auto lanes, int chain) HWY_ATTR {
    const Vector weight =
        ExpOfDistance(hn::Max(hn::Sub(lanes.Load(scores + i, largest), most), least));
    lanes.Store(weight, scores + i);
    sums[chain] = hn::Add(sums[chain], lanes.ZeroRest(weight));
  });
  return hn::ReduceSum(kFloats, hn::Add(hn::Add(sums[0], sums[1]), hn::Add(sums[2], sums[3])));
}

}  // namespace
}  // namespace skiff::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace skiff {
namespace {

HWY_EXPORT(ToWeights);

}  // namespace

float ToAttentionWeights(float* scores, int64_t count, float scale, ScoreMask mask) {
  return HWY_DYNAMIC_DISPATCH(ToWeights)(scores, count, scale, mask);
}

}  // namespace skiff
#endif
