#include "core/backends/cuda/kernel_registry.h"

#include <algorithm>

#include "core/backends/common/blocked_loop.h"
#include "core/backends/cuda/launch.h"
#include "core/ops/expression.h"
#include "core/ops/foreign_kernels.h"
#include "core/ops/registry.h"

namespace skiff {
namespace {

template <class T>
void RunFormula(CudaContext& context, const CudaKernelEntry& entry, const OpCall& call) {
  const MutableTensorView& out = call.outputs[0][0];
  cuda::Map<T> map;
  absl::InlinedVector<Shape, cuda::Formula::kMostInputs> strides;
  for (size_t i = 0; i < call.inputs.size(); ++i) {
    const TensorView& input = call.inputs[i][0];
    strides.push_back(BroadcastStrides(input.shape(), out.shape()));
    map.inputs[i] = input.bytes();
    map.is_condition[i] = input.dtype() == DataType::kBool;
  }
  map.walk = WalkOf<cuda::Formula::kMostInputs>(out.shape(), strides);
  map.formula.number = entry.formula;
  std::ranges::transform(call.attrs, map.formula.attrs, FormulaValue);
  map.out = out.bytes();
  map.gives_condition = out.dtype() == DataType::kBool;
  Launch(context, out.size(), map);
}

bool StaysOnGpu(const OpSpec& op) {
  if (IsBuiltIn(op)) return std::ranges::binary_search(OpsOnCuda(), op.name);
  if (op.foreign != nullptr) return op.foreign->cuda_kernel() != nullptr;
  return op.body == Body::kComposite &&
         std::ranges::all_of(FunctionsCalledBy(op.nodes), [](const std::string& name) {
           const OpSpec* callee = FindOp(name);
           return callee == nullptr || StaysOnGpu(*callee);
         });
}

}  // namespace

absl::Status CudaKernelEntry::Run(CudaContext& context, const OpCall& call) const {
  const auto all_empty = [](MutableTensorList outputs) {
    return std::ranges::all_of(outputs, &TensorView::empty);
  };
  if (std::ranges::all_of(call.outputs, all_empty)) return absl::OkStatus();
  if (op->foreign != nullptr) return op->foreign->RunOnCuda(context, call);
  if (run != nullptr) return run(context, call);
  const auto typed = std::ranges::find(op->inputs, 0, &OperandSpec::type_var) - op->inputs.begin();
  VisitAmong<float, int32_t, int64_t, bool>(call.inputs[typed][0].dtype(),
                                            [&]<class T> { RunFormula<T>(context, *this, call); });
  return absl::OkStatus();
}

Strings DevicesOf(std::string_view op) {
  if (const OpSpec* spec = FindOp(op); spec != nullptr && !StaysOnGpu(*spec)) return {"cpu"};
  return {"cpu", "cuda"};
}

const CudaKernelEntry* FindCudaKernel(const OpSpec& op, DataType dtype) {
  const auto* entry = std::ranges::find(CudaKernels(), &op, &CudaKernelEntry::op);
  if (entry == CudaKernels().end())
    entry = op.foreign != nullptr ? op.foreign->cuda_kernel() : nullptr;
  return entry != nullptr && entry->dtypes.contains(dtype) ? entry : nullptr;
}

}  // namespace skiff
