#include "core/backends/cuda/bind_kernel.h"

#include <algorithm>
#include <utility>

#include "core/backends/common/blocked_loop.h"
#include "core/backends/cuda/kernel_table.h"
#include "core/backends/cuda/launch.h"
#include "core/ops/expression.h"
#include "core/ops/foreign_kernels.h"
#include "core/ops/registry.h"

namespace skiff {
namespace {

// `queue_work(context, call)` is called only if there is something to compute.
template <class QueueWork>
class CudaKernel final : public Kernel {
 public:
  CudaKernel(const OpSpec& op, std::string_view variant, DataType dtype, QueueWork queue_work)
      : op_(op), variant_(variant), dtype_(dtype), queue_work_(std::move(queue_work)) {}

  std::string name() const override { return KernelName(op_, variant_, dtype_); }

  absl::Status Run(KernelContext context, const OpCall& call) const override {
    if (HasNothingToCompute(op_, call)) return absl::OkStatus();
    return queue_work_(static_cast<CudaContext&>(*context.queue), call);
  }

 private:
  const OpSpec& op_;
  const std::string_view variant_;
  const DataType dtype_;
  const QueueWork queue_work_;
};

template <class QueueWork>
std::unique_ptr<const Kernel> MakeKernel(const OpSpec& op, std::string_view variant, DataType dtype,
                                         QueueWork queue_work) {
  return std::make_unique<CudaKernel<QueueWork>>(op, variant, dtype, std::move(queue_work));
}

// Queues an element-wise op whose type variable is T.
template <class T>
struct QueueFormula {
  absl::Status operator()(CudaContext& context, const OpCall& call) const {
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
    map.formula.number = number;
    std::ranges::transform(call.attrs, map.formula.attrs, FormulaValue);
    map.out = out.bytes();
    map.gives_condition = out.dtype() == DataType::kBool;
    Launch(context, out.size(), map);
    return absl::OkStatus();
  }

  int number;
};

// Lends the stream to a plug-in, which queues its op.
struct QueuePlugin {
  absl::Status operator()(CudaContext& context, const OpCall& call) const {
    const auto scratch = [&](int64_t bytes) -> absl::StatusOr<void*> {
      return context.Scratch<std::byte>(bytes);
    };
    absl::Status status;
    context.stream().Lend([&](void* stream) {
      status = kernels->RunOnStream({context.gpu().device(), stream, scratch}, call);
    });
    return status;
  }

  const ForeignKernels* kernels;
};

}  // namespace

std::unique_ptr<const Kernel> BindCudaKernel(const OpSpec& op, const KernelTypes& types) {
  if (types.operands == DataTypeSet()) return nullptr;
  if (op.foreign != nullptr && types.AreAmong(op.foreign->dtypes(DeviceKind::kCuda))) {
    return MakeKernel(op, "", types.first, QueuePlugin{op.foreign});
  }
  const CudaKernelEntry* entry = FindCudaEntry(op, types);
  if (entry == nullptr) return nullptr;
  if (entry->run != nullptr) return MakeKernel(op, entry->variant, types.first, entry->run);
  return VisitAmong<float, int32_t, int64_t, bool>(types.first, [&]<class T> {
    return MakeKernel(op, "", types.first, QueueFormula<T>{entry->formula});
  });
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
