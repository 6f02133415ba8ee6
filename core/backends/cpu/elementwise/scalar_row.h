// What the generated table of scalar rows is made of.
#ifndef SKIFF_CORE_BACKENDS_CPU_ELEMENTWISE_SCALAR_ROW_H_
#define SKIFF_CORE_BACKENDS_CPU_ELEMENTWISE_SCALAR_ROW_H_

#include <limits>
#include <utility>

#include "core/backends/common/scalar_math.h"
#include "core/backends/cpu/elementwise/row.h"
#include "generated/kernels/formula_enums.h"

namespace skiff {

#define SKIFF_FORMULA
#include "generated/kernels/formulas.inc"
#undef SKIFF_FORMULA

// A Row whose type variable is T.
template <template <class> class Formula, class T, class Out, class... In>
void ScalarRow(const void* const* inputs, void* out, int64_t count, const Scalar* attrs) {
  const Formula<ScalarMath<Computed<T>>> formula{attrs};
  const auto run = [&](const In*... input) {
    for (int64_t i = 0; i < count; ++i) {
      static_cast<Out*>(out)[i] = static_cast<Out>(formula(static_cast<Computed<In>>(input[i])...));
    }
  };
  [&]<size_t... kIndex>(std::index_sequence<kIndex...>) {
    run(static_cast<const In*>(inputs[kIndex])...);
  }(std::index_sequence_for<In...>());
}

}  // namespace skiff

#endif  // SKIFF_CORE_BACKENDS_CPU_ELEMENTWISE_SCALAR_ROW_H_
