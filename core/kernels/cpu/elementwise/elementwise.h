#ifndef SKIFF_CORE_KERNELS_CPU_ELEMENTWISE_ELEMENTWISE_H_
#define SKIFF_CORE_KERNELS_CPU_ELEMENTWISE_ELEMENTWISE_H_

#include "core/device/cpu_context.h"
#include "core/kernels/cpu/elementwise/row.h"
#include "core/ops/op_call.h"

namespace skiff {

// Applies `row` to `inputs`, broadcast to the shape of `out`, which is not empty.
absl::Status ApplyRow(CpuContext& context, Row row, TensorList inputs, const Scalar* attrs,
                      const MutableTensorView& out);

// The kernel of every element-wise op.
absl::Status RunElementwise(CpuContext& context, const OpSpec& op, Row row, const OpCall& call);

}  // namespace skiff

#endif  // SKIFF_CORE_KERNELS_CPU_ELEMENTWISE_ELEMENTWISE_H_
