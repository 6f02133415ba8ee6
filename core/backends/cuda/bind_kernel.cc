#include "core/backends/cuda/kernel_table.h"

#include <algorithm>
#include <list>
#include <mutex>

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

absl::Status RunPlugin(CudaContext& context, const OpSpec& op, const OpCall& call) {
  const auto scratch = [&](int64_t bytes) -> absl::StatusOr<void*> {
    return context.Scratch<std::byte>(bytes);
  };
  absl::Status status;
  context.stream().Lend([&](void* stream) {
    status = op.foreign->RunOnStream({context.gpu().place(), stream, scratch}, call);
  });
  return status;
}

class CudaKernel final : public Kernel {
 public:
  CudaKernel(const CudaKernelEntry& entry, DataType dtype) : entry_(entry), dtype_(dtype) {}

  std::string name() const override { return KernelName(*entry_.op, entry_.variant, dtype_); }

  absl::Status Run(KernelContext context, const OpCall& call) const override {
    return entry_.Run(static_cast<CudaContext&>(*context.queue), call);
  }

 private:
  const CudaKernelEntry& entry_;
  const DataType dtype_;
};

// Null if the op is not a plug-in's.
const CudaKernelEntry* PluginEntry(const OpSpec& op) {
  static auto* const mutex = new std::mutex;
  static auto* const entries = new std::list<CudaKernelEntry>;
  if (op.foreign == nullptr) return nullptr;
  const DataTypeSet dtypes = op.foreign->dtypes(DeviceKind::kCuda);
  const std::scoped_lock lock(*mutex);
  for (const CudaKernelEntry& entry : *entries) {
    if (entry.op == &op && entry.dtypes == dtypes) return &entry;
  }
  return &entries->emplace_back(&op, "", dtypes);
}

const CudaKernelEntry* FindEntry(const OpSpec& op, const KernelTypes& types) {
  for (const CudaKernelEntry& entry : CudaKernels()) {
    if (entry.op == &op && types.AreAmong(entry.dtypes)) return &entry;
  }
  const CudaKernelEntry* entry = PluginEntry(op);
  return entry != nullptr && types.AreAmong(entry->dtypes) ? entry : nullptr;
}

}  // namespace

absl::Status CudaKernelEntry::Run(CudaContext& context, const OpCall& call) const {
  if (HasNothingToCompute(*op, call)) return absl::OkStatus();
  if (op->foreign != nullptr) return RunPlugin(context, *op, call);
  if (run != nullptr) return run(context, call);
  const auto typed = std::ranges::find(op->inputs, 0, &OperandSpec::type_var) - op->inputs.begin();
  VisitAmong<float, int32_t, int64_t, bool>(call.inputs[typed][0].dtype(),
                                            [&]<class T> { RunFormula<T>(context, *this, call); });
  return absl::OkStatus();
}

const CudaKernelEntry* FindCudaKernel(const OpSpec& op, DataType dtype) {
  return FindEntry(op, {dtype});
}

std::unique_ptr<const Kernel> BindCudaKernel(const OpSpec& op, const KernelTypes& types) {
  const CudaKernelEntry* entry = types.operands != DataTypeSet() ? FindEntry(op, types) : nullptr;
  return entry != nullptr ? std::make_unique<CudaKernel>(*entry, types.first) : nullptr;
}

bool StaysOnGpu(const OpSpec& op) {
  if (IsBuiltIn(op)) return std::ranges::binary_search(OpsOnCuda(), op.name);
  if (op.foreign != nullptr && op.foreign->dtypes(DeviceKind::kCuda) != DataTypeSet()) return true;
  return !op.nodes.empty() &&
         std::ranges::all_of(FunctionsCalledBy(op.nodes), [](const std::string& name) {
           const OpSpec* callee = FindOp(name);
           return callee == nullptr || StaysOnGpu(*callee);
         });
}

}  // namespace skiff
