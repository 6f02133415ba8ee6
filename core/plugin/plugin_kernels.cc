#include "core/plugin/plugin_kernels.h"

#include <vector>

#include "core/backends/cuda/kernel_registry.h"
#include "core/base/status.h"
#include "core/base/text.h"
#include "core/device/cuda_context.h"
#include "core/ops/shapes/named_rule.h"
#include "core/plugin/plugin_call.h"

namespace skiff {
namespace {

class PluginKernels : public ForeignKernels {
 public:
  PluginKernels(const OpSpec& op, const SkiffOp& functions, DataTypeSet cuda_dtypes,
                std::vector<NamedShapeRule> rules)
      : op_(op), functions_(functions), cuda_kernel_{&op, cuda_dtypes}, rules_(std::move(rules)) {}

  absl::Status InferShapes(const OpCall& call) const override {
    for (size_t i = 0; i < rules_.size(); ++i) {
      for (MutableTensorView& output : call.outputs[i]) {
        SKIFF_RETURN_IF_ERROR(SetShape(output, rules_[i].Apply(call)));
      }
    }
    if (functions_.infer_shapes == nullptr) return absl::OkStatus();
    const bool sets_shapes = rules_.empty() && !op_.data_dependent_shape;
    return Named(PluginCall(op_, call, sets_shapes).Run(functions_.infer_shapes));
  }

  absl::Status RunOnCpu(CpuContext& context, const OpCall& call) const override {
    return Named(PluginCall(op_, call, op_.data_dependent_shape, &context).Run(functions_.cpu));
  }

  const CudaKernelEntry* cuda_kernel() const override {
    const bool has_one = functions_.cuda != nullptr && cuda_kernel_.dtypes != DataTypeSet() &&
                         !op_.data_dependent_shape;
    return has_one ? &cuda_kernel_ : nullptr;
  }

  absl::Status RunOnCuda(CudaContext& context, const OpCall& call) const override {
    PluginCall plugin_call(op_, call, /*sets_shapes=*/false, nullptr, &context);
    absl::Status status;
    context.stream().Lend([&](void* stream) {
      plugin_call.cuda_stream = stream;
      plugin_call.cuda_device = context.gpu().place().index;
      status = plugin_call.Run(functions_.cuda);
    });
    return Named(status);
  }

 private:
  absl::Status Named(const absl::Status& status) const {
    return status.ok() ? status : WithContext(status, "plug-in " + Quoted(op_.family));
  }

  const OpSpec& op_;
  const SkiffOp functions_;
  const CudaKernelEntry cuda_kernel_;
  // One for each output, or none.
  const std::vector<NamedShapeRule> rules_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<const ForeignKernels>> MakePluginKernels(const OpSpec& op,
                                                                        const SkiffOp& functions,
                                                                        DataTypeSet cuda_dtypes) {
  if (functions.cpu == nullptr) return InvalidArgument("op '", op.name, "' has no CPU kernel");
  std::vector<NamedShapeRule> rules;
  for (const OperandSpec& output : op.outputs) {
    if (output.shape.empty()) break;
    SKIFF_ASSIGN_OR_RETURN(const NamedShapeRule rule, NamedShapeRule::Parse(output.shape, op));
    rules.push_back(rule);
  }
  if (rules.empty() && functions.infer_shapes == nullptr && !op.data_dependent_shape) {
    return InvalidArgument("op '", op.name, "' has no `infer_shapes`, and its outputs no `shape`");
  }
  return std::make_unique<const PluginKernels>(op, functions, cuda_dtypes, std::move(rules));
}

}  // namespace skiff
