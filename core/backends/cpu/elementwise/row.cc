#include "core/backends/cpu/elementwise/row.h"

#include <limits>
#include <string_view>
#include <utility>

#include "core/backends/cpu/simd/targets.h"
#include "core/ops/registry.h"
#include "generated/kernels/formula_enums.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/backends/cpu/elementwise/row.cc"
#include "hwy/foreach_target.h"  // IWYU pragma: keep
// Compiled once for each instruction set from here on.
#include "core/backends/cpu/simd/math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace skiff::HWY_NAMESPACE {
namespace {

#define SKIFF_FORMULA HWY_INLINE
#include "generated/kernels/formulas.inc"
#undef SKIFF_FORMULA

template <class Formula, size_t... kIndex>
HWY_INLINE void Apply(const Formula& formula, const void* const* inputs, float* out, int64_t count,
                      std::index_sequence<kIndex...>) {
  const float* const from[] = {static_cast<const float*>(inputs[kIndex])...};
  ForEachVector(count, [&](int64_t i, auto lanes) HWY_ATTR {
    lanes.Store(formula(lanes.Load(from[kIndex] + i)...), out + i);
  });
}

template <template <class> class Formula, size_t kInputs>
HWY_FLATTEN void SimdRow(const void* const* inputs, void* out, int64_t count, const Scalar* attrs) {
  Apply(Formula<SimdMath>{attrs}, inputs, static_cast<float*>(out), count,
        std::make_index_sequence<kInputs>());
}

Row FindSimdRow(std::string_view op) {
  static constexpr std::pair<std::string_view, Row> kRows[] = {
#include "generated/kernels/cpu_simd_rows.inc"
  };
  for (const auto& [name, row] : kRows) {
    if (name == op) return row;
  }
  return nullptr;
}

}  // namespace
}  // namespace skiff::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace skiff {

HWY_EXPORT(FindSimdRow);

Row FindRow(const OpSpec& op, DataType dtype) {
  if (!IsBuiltIn(op)) return nullptr;
  for (const ScalarRowEntry& entry : ScalarRows()) {
    if (entry.op == &op && entry.dtype == dtype) return entry.row;
  }
  return dtype == DataType::kFloat32 ? HWY_DYNAMIC_DISPATCH(FindSimdRow)(op.name) : nullptr;
}

}  // namespace skiff
#endif
