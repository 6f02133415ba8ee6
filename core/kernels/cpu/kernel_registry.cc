#include "core/kernels/cpu/kernel_registry.h"

#include <algorithm>

#include "core/base/status.h"
#include "core/kernels/cpu/elementwise/elementwise.h"

namespace skiff {

absl::Status CpuKernel::Run(CpuContext& context, const OpCall& call) const {
  const auto all_empty = [](MutableTensorList outputs) {
    return std::ranges::all_of(outputs, &TensorView::empty);
  };
  if (!op_->data_dependent_shape && std::ranges::all_of(call.outputs, all_empty)) {
    return absl::OkStatus();
  }
  return entry_ != nullptr ? entry_->run(context, call) : RunElementwise(context, *op_, row_, call);
}

absl::StatusOr<CpuKernel> FindCpuKernel(const OpSpec& op, DataType dtype) {
  if (op.body == Body::kElementwise) {
    if (const Row row = FindRow(op, dtype)) return CpuKernel(op, row);
  }
  for (const CpuKernelEntry& entry : CpuKernels()) {
    if (entry.op == &op) return CpuKernel(entry);
  }
  return Unimplemented("there is no CPU kernel for ", dtype);
}

}  // namespace skiff
