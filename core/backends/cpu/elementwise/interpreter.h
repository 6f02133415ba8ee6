#ifndef SKIFF_CORE_BACKENDS_CPU_ELEMENTWISE_INTERPRETER_H_
#define SKIFF_CORE_BACKENDS_CPU_ELEMENTWISE_INTERPRETER_H_

#include "core/device/cpu_context.h"
#include "core/ops/formula.h"

namespace skiff {

// Computes a formula that was not compiled in: one function at a time, over blocks that stay in
// the first-level cache. The results are those of the compiled formula, to the bit. `dtype` is
// that of the type variable; the rest is as for ApplyRow.
absl::Status Interpret(CpuContext& context, const Term& formula, DataType dtype, TensorList inputs,
                       const Scalar* attrs, const MutableTensorView& out);

}  // namespace skiff

#endif  // SKIFF_CORE_BACKENDS_CPU_ELEMENTWISE_INTERPRETER_H_
