#include "core/backends/cpu/recurrent/cell.h"

#include "core/backends/cpu/simd/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/backends/cpu/recurrent/cell.cc"
#include "hwy/foreach_target.h"  // IWYU pragma: keep
// Compiled once for each instruction set from here on.
#include "core/backends/cpu/simd/math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace skiff::HWY_NAMESPACE {
namespace {

HWY_FLATTEN void Step(RnnMode mode, int64_t size, const float* from_input, const float* from_hidden,
                      float* hidden, float* memory) {
  using M = SimdMath;
  ForEachVector(size, [&](int64_t i, auto lanes) HWY_ATTR {
    const auto input = [&](int gate) HWY_ATTR { return lanes.Load(from_input + gate * size + i); };
    const auto state = [&](int gate) HWY_ATTR { return lanes.Load(from_hidden + gate * size + i); };
    const auto sum = [&](int gate) HWY_ATTR { return hn::Add(input(gate), state(gate)); };
    if (mode == RnnMode::kLstm) {
      const Vector kept = hn::Mul(M::Sigmoid(sum(1)), lanes.Load(memory + i));
      const Vector cell = hn::MulAdd(M::Sigmoid(sum(0)), M::Tanh(sum(2)), kept);
      lanes.Store(cell, memory + i);
      lanes.Store(hn::Mul(M::Sigmoid(sum(3)), M::Tanh(cell)), hidden + i);
    } else if (mode == RnnMode::kGru) {
      const Vector candidate = M::Tanh(hn::MulAdd(M::Sigmoid(sum(0)), state(2), input(2)));
      const Vector change = hn::Sub(lanes.Load(hidden + i), candidate);
      lanes.Store(hn::MulAdd(M::Sigmoid(sum(1)), change, candidate), hidden + i);
    } else {
      lanes.Store(mode == RnnMode::kRnnTanh ? M::Tanh(sum(0)) : M::Max(Splat(0), sum(0)),
                  hidden + i);
    }
  });
}

}  // namespace
}  // namespace skiff::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace skiff {

HWY_EXPORT(Step);

void StepCell(RnnMode mode, int64_t size, const float* from_input, const float* from_hidden,
              float* hidden, float* memory) {
  HWY_DYNAMIC_DISPATCH(Step)(mode, size, from_input, from_hidden, hidden, memory);
}

}  // namespace skiff
#endif
