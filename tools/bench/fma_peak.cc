// Prints the GFLOP/s of one core that does nothing but multiply and add.
#include <algorithm>
#include <array>
#include <chrono>
#include <iostream>

#include "core/backends/cpu/simd/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tools/bench/fma_peak.cc"
#include "hwy/foreach_target.h"  // IWYU pragma: keep
// Compiled once for each instruction set from here on.
#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace skiff::HWY_NAMESPACE {

// Returns how many operations it did.
double Multiply(float factor, float* result) {
  namespace hn = hwy::HWY_NAMESPACE;
  constexpr hn::ScalableTag<float> d;
  constexpr int kSteps = 1 << 20;
  // Enough independent chains to hide the latency.
  constexpr int kChains = 12;
  const auto scale = hn::Set(d, factor);
  hn::Vec<decltype(d)> sums[kChains];
  HWY_UNROLL(12)
  for (int i = 0; i < kChains; ++i) sums[i] = hn::Iota(d, i);
  for (int step = 0; step < kSteps; ++step) {
    HWY_UNROLL(12)
    for (auto& sum : sums) sum = hn::MulAdd(sum, scale, scale);
  }
  HWY_UNROLL(12)
  for (const auto& sum : sums) *result += hn::GetLane(sum);
  return 2.0 * kSteps * kChains * hn::Lanes(d);
}

}  // namespace skiff::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace skiff {

HWY_EXPORT(Multiply);

double PeakFlops() {
  using Clock = std::chrono::steady_clock;
  std::array<double, 101> rates;
  float result = 0;
  for (double& rate : rates) {
    const Clock::time_point start = Clock::now();
    rate = HWY_DYNAMIC_DISPATCH(Multiply)(0.5F, &result);
    rate /= std::chrono::duration<double>(Clock::now() - start).count();
  }
  std::ranges::sort(rates);
  return rates[rates.size() / 2];
}

}  // namespace skiff

int main() { std::cout << skiff::PeakFlops() / 1e9 << '\n'; }
#endif
