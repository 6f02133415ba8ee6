#include "core/backends/cpu/kernel_registry.h"

#include <algorithm>

#include "core/backends/cpu/elementwise/regions.h"
#include "core/base/status.h"
#include "core/ops/foreign_kernels.h"

namespace skiff {

absl::Status CpuKernel::Run(CpuContext& context, const OpCall& call) const {
  const auto all_empty = [](MutableTensorList outputs) {
    return std::ranges::all_of(outputs, &TensorView::empty);
  };
  if (!op_->data_dependent_shape && std::ranges::all_of(call.outputs, all_empty)) {
    return absl::OkStatus();
  }
  if (entry_ != nullptr) return entry_->run(context, call);
  return op_->foreign != nullptr ? op_->foreign->RunOnCpu(context, call)
                                 : elementwise_.Run(context, *op_, call);
}

RegionResult CpuKernel::Regions(const OpCall& call) const {
  return entry_ != nullptr ? entry_->regions(call) : ElementwiseRegions(elementwise_.row, call);
}

absl::StatusOr<CpuKernel> FindCpuKernel(const OpSpec& op, DataType dtype) {
  if (op.body == Body::kElementwise) {
    SKIFF_ASSIGN_OR_RETURN(ElementwiseKernel kernel, ElementwiseKernel::Find(op, dtype));
    return CpuKernel(op, std::move(kernel));
  }
  if (op.foreign != nullptr) return CpuKernel(op);
  for (const CpuKernelEntry& entry : CpuKernels()) {
    if (entry.op == &op) return CpuKernel(entry);
  }
  return Unimplemented("there is no CPU kernel for ", dtype);
}

}  // namespace skiff
