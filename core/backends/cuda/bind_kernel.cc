#include "core/backends/cuda/bind_kernel.h"

#include <algorithm>
#include <utility>

#include "core/backends/cuda/kernel_table.h"
#include "core/backends/cuda/launch.h"
#include "core/ops/foreign_kernels.h"
#include "core/ops/formula.h"

namespace skiff {
namespace {

// What a kernel is bound to.
struct Binding {
  const Gpu& gpu;
  const OpSpec& op;
  KernelTypes types;
  // Null for a plug-in's op.
  const CudaKernelEntry* entry;
};

// `queue_work(context, call)` is called only if there is something to compute.
template <class QueueWork>
class CudaKernel final : public Kernel {
 public:
  CudaKernel(const Binding& binding, QueueWork queue_work)
      : binding_(binding), queue_work_(std::move(queue_work)) {}

  std::string name() const override {
    return KernelName(binding_.op, binding_.entry != nullptr ? binding_.entry->variant : "",
                      binding_.types.first);
  }

  absl::Status Run(KernelContext context, const OpCall& call) const override {
    auto& cuda = static_cast<CudaContext&>(*context.queue);
    cuda.BeginKernel(*this, binding_.types.precision);
    return HasNothingToCompute(binding_.op, call) ? absl::OkStatus() : queue_work_(cuda, call);
  }

  bool packs() const override {
    return binding_.entry != nullptr && binding_.entry->pack != nullptr;
  }
  PackResult Pack(const OpCall& call) const override {
    return packs() ? binding_.entry->pack(binding_.gpu, call) : nullptr;
  }

 private:
  const Binding binding_;
  const QueueWork queue_work_;
};

template <class QueueWork>
std::unique_ptr<const Kernel> MakeKernel(const Binding& binding, QueueWork queue_work) {
  return std::make_unique<CudaKernel<QueueWork>>(binding, std::move(queue_work));
}

// Queues an element-wise op.
struct QueueFormula {
  absl::Status operator()(CudaContext& context, const OpCall& call) const {
    cuda::Formula formula{number};
    std::ranges::transform(call.attrs, formula.attrs, FormulaValue);
    absl::InlinedVector<TensorView, cuda::Formula::kMostInputs> inputs;
    for (const TensorList input : call.inputs) inputs.push_back(input[0]);
    VisitAmong<float, int32_t, int64_t, bool>(
        dtype, [&]<class T> { LaunchFormula<T>(context, formula, inputs, call.outputs[0][0]); });
    return absl::OkStatus();
  }

  int number;
  // That of the op's type variable.
  DataType dtype;
};

// Lends the stream to a plug-in, which queues its op.
struct QueuePlugin {
  absl::Status operator()(CudaContext& context, const OpCall& call) const {
    const auto scratch = [&](int64_t bytes) -> absl::StatusOr<void*> {
      return context.Scratch<std::byte>(bytes);
    };
    absl::Status status;
    context.stream().Lend([&](void* stream) {
      status = kernels->RunOnStream({context.device(), stream, scratch}, call);
    });
    return status;
  }

  const ForeignKernels* kernels;
};

}  // namespace

std::unique_ptr<const Kernel> BindCudaKernel(const Gpu& gpu, const OpSpec& op,
                                             const KernelTypes& types) {
  if (types.operands == DataTypeSet()) return nullptr;
  if (op.foreign != nullptr && types.AreAmong(op.foreign->dtypes(DeviceKind::kCuda))) {
    return MakeKernel({gpu, op, types, nullptr}, QueuePlugin{op.foreign});
  }
  const CudaKernelEntry* entry = FindCudaEntry(op, types);
  if (entry == nullptr) return nullptr;
  const Binding binding{gpu, op, types, entry};
  return entry->run != nullptr ? MakeKernel(binding, entry->run)
                               : MakeKernel(binding, QueueFormula{entry->formula, types.first});
}

}  // namespace skiff
