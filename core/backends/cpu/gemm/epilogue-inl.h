// The part of a CpuEpilogue that is applied in registers.
#if defined(SKIFF_CORE_BACKENDS_CPU_GEMM_EPILOGUE_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef SKIFF_CORE_BACKENDS_CPU_GEMM_EPILOGUE_INL_H_
#undef SKIFF_CORE_BACKENDS_CPU_GEMM_EPILOGUE_INL_H_
#else
#define SKIFF_CORE_BACKENDS_CPU_GEMM_EPILOGUE_INL_H_
#endif

#include "core/backends/cpu/gemm/epilogue.h"
#include "core/backends/cpu/simd/math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace skiff::HWY_NAMESPACE {

// Calls `use` with the epilogue's ramp as a function from Vector to Vector, so that the choice
// between the forms is made once for a whole tile.
template <class Use>
HWY_INLINE void WithActivation(const CpuEpilogue& epilogue, const Use& use) {
  if (epilogue.form == CpuEpilogue::Form::kNone) return use([](Vector v) HWY_ATTR { return v; });
  const Vector low = Splat(epilogue.ramp.low);
  const Vector high = Splat(epilogue.ramp.high);
  if (epilogue.form == CpuEpilogue::Form::kClamp) {
    return use([&](Vector v) HWY_ATTR { return SimdMath::Clamp(v, low, high); });
  }
  if (epilogue.form == CpuEpilogue::Form::kRectify) {
    return use([&](Vector v) HWY_ATTR { return SimdMath::Min(SimdMath::Max(low, v), high); });
  }
  // The same arithmetic twice, or the compiler would share it and hold two copies of a whole tile.
  const Vector offset = Splat(epilogue.ramp.offset);
  if (epilogue.form == CpuEpilogue::Form::kRamp) {
    const Vector slope = Splat(epilogue.ramp.slope);
    const Vector at_nan = Splat(epilogue.ramp.at_nan);
    return use([&](Vector v) HWY_ATTR {
      const Vector line = hn::MulAdd(v, slope, offset);
      return hn::IfThenElse(hn::IsNaN(line), at_nan, SimdMath::Clamp(line, low, high));
    });
  }
  const CpuEpilogue* gate = &epilogue;
  KeepInOneRegister(gate);
  const Vector slope = Splat(gate->ramp.slope);
  const Vector shift = Splat(gate->ramp.shift);
  use([&](Vector v) HWY_ATTR {
    return hn::MulAdd(v, SimdMath::Clamp(hn::MulAdd(v, slope, offset), low, high), shift);
  });
}

// Adds the residual to `count` results and applies the ramp, but not the tail.
HWY_FLATTEN HWY_NOINLINE inline void Activate(const float* results, int64_t count,
                                              const FusedOutput& out) {
  WithActivation(*out.epilogue, [&](const auto& activation) HWY_ATTR {
    ForEachVector(count, [&](int64_t i, auto lanes) HWY_ATTR {
      Vector v = lanes.Load(results + i);
      if (out.residual != nullptr) v = hn::Add(v, lanes.Load(out.residual + i));
      lanes.Store(activation(v), out.data + i);
    });
  });
}

}  // namespace skiff::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // SKIFF_CORE_BACKENDS_CPU_GEMM_EPILOGUE_INL_H_
