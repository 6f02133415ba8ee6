#include "core/backends/cpu/elementwise/function_rows.h"

#include <type_traits>
#include <utility>

#include "core/backends/common/scalar_math.h"
#include "core/backends/cpu/simd/targets.h"
#include "core/ops/formula.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/backends/cpu/elementwise/function_rows.cc"
#include "hwy/foreach_target.h"  // IWYU pragma: keep
// Compiled once for each instruction set from here on.
#include "core/backends/cpu/simd/math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace skiff::HWY_NAMESPACE {
namespace {

#define SKIFF_FUNCTION(member, name, arity, kind)             \
  struct member##Function {                                   \
    static constexpr FunctionKind kKind = FunctionKind::kind; \
    using Operands = std::make_index_sequence<arity>;         \
    template <class M>                                        \
    static HWY_INLINE auto Apply(auto... operands) {          \
      return M::member(operands...);                          \
    }                                                         \
  };
SKIFF_FORMULA_FUNCTIONS(SKIFF_FUNCTION)
#undef SKIFF_FUNCTION

template <class M, class Function>
HWY_INLINE M::Number OnNumbers(auto first, auto... rest) {
  const typename M::Number zero = M::Splat(0);
  if constexpr (Function::kKind == FunctionKind::kChoice) {
    return M::Select(M::NotEqual(first, zero), rest...);
  } else if constexpr (Function::kKind == FunctionKind::kLogic) {
    return M::Select(
        Function::template Apply<M>(M::NotEqual(first, zero), M::NotEqual(rest, zero)...),
        M::Splat(1), zero);
  } else if constexpr (Function::kKind == FunctionKind::kComparison) {
    return M::Select(Function::template Apply<M>(first, rest...), M::Splat(1), zero);
  } else {
    return Function::template Apply<M>(first, rest...);
  }
}

template <class Function, size_t... kIndex>
HWY_FLATTEN void VectorRow(const void* const* inputs, void* out, int64_t count, const Scalar*) {
  const float* const from[] = {static_cast<const float*>(inputs[kIndex])...};
  ForEachVector(count, [&](int64_t i, auto lanes) HWY_ATTR {
    lanes.Store(OnNumbers<SimdMath, Function>(lanes.Load(from[kIndex] + i)...),
                static_cast<float*>(out) + i);
  });
}

template <class Function, size_t... kIndex>
constexpr Row VectorRowOf(std::index_sequence<kIndex...>) {
  if constexpr (Function::kKind < FunctionKind::kScalar) return VectorRow<Function, kIndex...>;
  return nullptr;
}

Row FindVectorRow(int function) {
#define SKIFF_ROW(member, ...) VectorRowOf<member##Function>(member##Function::Operands()),
  static constexpr Row kRows[] = {SKIFF_FORMULA_FUNCTIONS(SKIFF_ROW)};
#undef SKIFF_ROW
  return kRows[function];
}

// These three are instantiated for the baseline alone.
template <class T, class Function, size_t... kIndex>
void ElementRow(const void* const* inputs, void* out, int64_t count, const Scalar*) {
  const T* const from[] = {static_cast<const T*>(inputs[kIndex])...};
  for (int64_t i = 0; i < count; ++i) {
    static_cast<T*>(out)[i] = OnNumbers<ScalarMath<T>, Function>(from[kIndex][i]...);
  }
}

template <class T, class Function, size_t... kIndex>
constexpr Row ElementRowOf(std::index_sequence<kIndex...>) {
  constexpr FunctionKind kLast = std::is_floating_point_v<T> ? FunctionKind::kScalar
                                 : std::is_same_v<T, bool>   ? FunctionKind::kBits
                                                             : FunctionKind::kShift;
  if constexpr (Function::kKind <= kLast) return ElementRow<T, Function, kIndex...>;
  return nullptr;
}

template <class T>
Row FindElementRow(int function) {
#define SKIFF_ROW(member, ...) ElementRowOf<T, member##Function>(member##Function::Operands()),
  static constexpr Row kRows[] = {SKIFF_FORMULA_FUNCTIONS(SKIFF_ROW)};
#undef SKIFF_ROW
  return kRows[function];
}

}  // namespace
}  // namespace skiff::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace skiff {

HWY_EXPORT(FindVectorRow);

Row FindFunctionRow(int function, DataType dtype) {
  if (dtype == DataType::kFloat32) {
    if (const Row row = HWY_DYNAMIC_DISPATCH(FindVectorRow)(function)) return row;
  }
  return VisitDataType(
      dtype, [&]<class T> { return HWY_NAMESPACE::FindElementRow<Computed<T>>(function); });
}

}  // namespace skiff
#endif
