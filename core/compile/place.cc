#include "core/compile/place.h"

#include <algorithm>

namespace skiff {

Placement::Placement(const Graph& graph, const std::vector<bool>& data_inputs)
    : graph_(graph), is_data_(graph.values.size()) {
  for (size_t i = 0; i < data_inputs.size(); ++i) is_data_[graph.inputs[i].value] = data_inputs[i];
}

const CudaKernelEntry* Placement::Place(const Node& node) {
  bool is_data = node.is_control_flow();
  for (size_t i = 0; i < node.op->inputs.size(); ++i) {
    if (node.op->inputs[i].use != Use::kValues) continue;
    is_data |= std::ranges::any_of(node.input(i), [&](ValueId id) -> bool { return is_data_[id]; });
  }
  for (const ValueList& ids : node.outputs) {
    for (const ValueId id : ids)
      is_data |= IsFloat(graph_.values[id].dtype) && graph_.values[id].rank >= 2;
  }
  for (const ValueList& ids : node.outputs) {
    for (const ValueId id : ids) is_data_[id] = is_data;
  }
  return is_data && !node.is_control_flow() ? KernelFor(node) : nullptr;
}

std::vector<bool> Placement::DataAmong(const ValueList& arguments) const {
  std::vector<bool> flags;
  for (const ValueId id : arguments)
    flags.push_back(is_data_[id] || IsFloat(graph_.values[id].dtype));
  return flags;
}

const CudaKernelEntry* Placement::KernelFor(const Node& node) const {
  const OpSpec& op = *node.op;
  ValueList typed;
  for (size_t i = 0; i < op.inputs.size(); ++i) {
    const OperandSpec& input = op.inputs[i];
    if (input.type_var == 0 && input.use == Use::kValues)
      typed.insert(typed.end(), node.input(i).begin(), node.input(i).end());
  }
  if (op.outputs[0].type_var != kAbsent)
    typed.insert(typed.end(), node.outputs[0].begin(), node.outputs[0].end());
  const CudaKernelEntry* kernel = nullptr;
  for (const ValueId id : typed) {
    kernel = FindCudaKernel(op, graph_.values[id].dtype);
    if (kernel == nullptr) break;
  }
  return kernel;
}

}  // namespace skiff
