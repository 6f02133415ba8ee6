#include "core/plugin/plugin_kernels.h"

#include <vector>

#include "core/base/status.h"
#include "core/base/text.h"
#include "core/ops/shapes/named_rule.h"
#include "core/plugin/plugin_call.h"

namespace skiff {
namespace {

class PluginKernels : public ForeignKernels {
 public:
  PluginKernels(const OpSpec& op, const SkiffOp& functions, const KernelVariant& declared,
                std::vector<NamedShapeRule> rules)
      : op_(op), functions_(functions), declared_(declared), rules_(std::move(rules)) {}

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

  DataTypeSet dtypes(DeviceKind kind) const override {
    if (kind == DeviceKind::kCpu) return declared_.cpu_dtypes;
    const bool has_one =
        kind == DeviceKind::kCuda && functions_.cuda != nullptr && !op_.data_dependent_shape;
    return has_one ? declared_.cuda_dtypes : DataTypeSet();
  }

  absl::Status RunOnHost(CpuContext& context, const OpCall& call) const override {
    return Named(PluginCall(op_, call, op_.data_dependent_shape, &context).Run(functions_.cpu));
  }

  absl::Status RunOnStream(const LentStream& stream, const OpCall& call) const override {
    PluginCall plugin_call(op_, call, /*sets_shapes=*/false, nullptr, &stream);
    plugin_call.cuda_stream = stream.handle;
    plugin_call.cuda_device = stream.device.index;
    return Named(plugin_call.Run(functions_.cuda));
  }

 private:
  absl::Status Named(const absl::Status& status) const {
    return status.ok() ? status : WithContext(status, "plug-in " + Quoted(op_.family));
  }

  const OpSpec& op_;
  const SkiffOp functions_;
  const KernelVariant declared_;
  // One for each output, or none.
  const std::vector<NamedShapeRule> rules_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<const ForeignKernels>> MakePluginKernels(
    const OpSpec& op, const SkiffOp& functions, const KernelVariant& declared) {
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
  return std::make_unique<const PluginKernels>(op, functions, declared, std::move(rules));
}

}  // namespace skiff
