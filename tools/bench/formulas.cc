// Times ops that are only a schema against the same arithmetic as a hand-written Highway loop.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <functional>
#include <string>
#include <vector>

#include "core/backends/cpu/simd/targets.h"
#include "skiff/skiff.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tools/bench/formulas.cc"
#include "hwy/foreach_target.h"  // IWYU pragma: keep
// Compiled once for each instruction set from here on.
#include "hwy/contrib/math/math-inl.h"
#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace skiff::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::ScalableTag<float> d;

// `size` is a multiple of any vector's.
void Softsign(const float* from, float* to, int64_t size) {
  for (int64_t i = 0; i < size; i += hn::Lanes(d)) {
    const auto x = hn::LoadU(d, from + i);
    hn::StoreU(hn::Div(x, hn::Add(hn::Set(d, 1), hn::Abs(x))), d, to + i);
  }
}

void Hardswish(const float* from, float* to, int64_t size) {
  for (int64_t i = 0; i < size; i += hn::Lanes(d)) {
    const auto x = hn::LoadU(d, from + i);
    const auto gate = hn::Clamp(hn::Add(x, hn::Set(d, 3)), hn::Zero(d), hn::Set(d, 6));
    hn::StoreU(hn::Mul(hn::Mul(x, gate), hn::Set(d, 1 / 6.0F)), d, to + i);
  }
}

void Silu(const float* from, float* to, int64_t size) {
  for (int64_t i = 0; i < size; i += hn::Lanes(d)) {
    const auto x = hn::LoadU(d, from + i);
    hn::StoreU(hn::Div(x, hn::Add(hn::Set(d, 1), hn::Exp(d, hn::Neg(x)))), d, to + i);
  }
}

}  // namespace skiff::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace skiff {

HWY_EXPORT(Softsign);
HWY_EXPORT(Hardswish);
HWY_EXPORT(Silu);

namespace {

constexpr int kRounds = 101;
constexpr int64_t kSize = 1 << 18;

double Microseconds(const std::function<void()>& run) {
  using Clock = std::chrono::steady_clock;
  constexpr int kRuns = 20;
  run();
  const Clock::time_point start = Clock::now();
  for (int i = 0; i < kRuns; ++i) run();
  return std::chrono::duration<double, std::micro>(Clock::now() - start).count() / kRuns;
}

Model ModelOf(const std::string& op) {
  GraphBuilder graph;
  const Tensor x = graph.Input("x", DataType::kFloat32, {-1});
  return graph.Build({{"out", CallOp(op, {{"x", x}})[0]}}, {.threads = 1});
}

// The op's schema as far as its body, under another name.
std::string AddedTwin(const std::string& op) {
  std::string text = OpDefText(op);
  text.resize(text.find("\n}", text.find("\nelementwise")) + 2);
  return RegisterOpText(text.insert(text.find(op), "added_"))[0];
}

void Race(const std::string& op, void (*loop)(const float*, float*, int64_t)) {
  const Tensor x = ops::Uniform({kSize}, {.min = -4, .max = 4});
  Tensor out = Tensor::Allocate(DataType::kFloat32, {kSize});
  const auto by_hand = [&] {
    loop(x.values<float>().data(), out.mutable_values<float>().data(), kSize);
    return out;
  };
  const Model built_in = ModelOf(op);
  const Model added = ModelOf(AddedTwin(op));
  const Tensor agree = ops::Allclose(built_in.Run({x})[0], by_hand(), {.atol = 1e-6});
  if (!agree.values<bool>()[0]) {
    throw Error(ErrorCode::kInternal, op + ": the loop disagrees");
  }
  std::vector<double> times, built_in_ratios, added_ratios;
  for (int round = 0; round < kRounds; ++round) {
    times.push_back(Microseconds(by_hand));
    built_in_ratios.push_back(Microseconds([&] { built_in.Run({x}); }) / times.back());
    added_ratios.push_back(Microseconds([&] { added.Run({x}); }) / times.back());
  }
  for (auto* values : {&times, &built_in_ratios, &added_ratios}) std::ranges::sort(*values);
  std::printf("| `%s` | %.0f | %.2f (%.2f–%.2f) | %.1f |\n", op.c_str(), times[kRounds / 2],
              built_in_ratios[kRounds / 2], built_in_ratios[kRounds / 4],
              built_in_ratios[3 * kRounds / 4], added_ratios[kRounds / 2]);
}

}  // namespace
}  // namespace skiff

int main() try {
  using namespace skiff;
  std::puts("| Op | By hand, µs | Built in / by hand | Added / by hand |\n|---|---:|---:|---:|");
  Race("softsign", HWY_DYNAMIC_POINTER(Softsign));
  Race("hardswish", HWY_DYNAMIC_POINTER(Hardswish));
  Race("silu", HWY_DYNAMIC_POINTER(Silu));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
#endif
