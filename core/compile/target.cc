#include "core/compile/target.h"

#include <algorithm>
#include <optional>

#include "core/base/status.h"

namespace skiff {
namespace {

KernelTypes TypesOf(const Graph& graph, const Node& node) {
  const OpSpec& op = *node.op;
  std::optional<DataType> first;
  DataTypeSet operands;
  for (size_t i = 0; i < op.inputs.size(); ++i) {
    if (op.inputs[i].type_var != 0) continue;
    for (const ValueId id : node.input(i)) {
      if (!first) first = graph.values[id].dtype;
      if (op.inputs[i].use == Use::kValues) operands.insert(graph.values[id].dtype);
    }
  }
  if (op.outputs[0].type_var != kAbsent) {
    for (const ValueId id : node.outputs[0]) operands.insert(graph.values[id].dtype);
  }
  return {first.value_or(DataType::kFloat32), operands};
}

}  // namespace

std::unique_ptr<const Kernel> FindKernel(const Backend& backend, const Graph& graph,
                                         const Node& node) {
  return backend.Bind(*node.op, TypesOf(graph, node));
}

absl::StatusOr<std::unique_ptr<const Kernel>> BindKernel(const Target& target, const Graph& graph,
                                                         const Node& node) {
  KernelTypes types = TypesOf(graph, node);
  types.precision = target.precision;
  if (auto kernel = target.backend->Bind(*node.op, types)) return kernel;
  return Unimplemented("there is no kernel for ", types.first, " on ",
                       target.backend->device().ToString());
}

ValueList PackedInputs(const Node& node) {
  ValueList weights;
  for (size_t i = 0; i < node.op->inputs.size(); ++i) {
    if (!node.op->inputs[i].packed) continue;
    weights.insert(weights.end(), node.input(i).begin(), node.input(i).end());
  }
  return weights;
}

bool HasConstantWeights(const Graph& graph, const Node& node) {
  return std::ranges::all_of(PackedInputs(node),
                             [&](ValueId id) { return graph.constant(id) != nullptr; });
}

}  // namespace skiff
