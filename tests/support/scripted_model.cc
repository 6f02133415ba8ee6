#include "tests/support/scripted_model.h"

#include <deque>

#include "core/api/access.h"
#include "core/api/errors.h"
#include "core/graph/graph_environment.h"
#include "core/graph/make_node.h"

namespace skiff::testing {

Model ScriptedModel(const std::vector<std::string>& nodes, const NamedTensors& inputs,
                    const NamedTensors& weights, const LoadOptions& options) {
  Graph graph;
  GraphEnvironment scope(graph, [&](const OpSpec& op, Arguments arguments) {
    return AppendNode(graph, op, std::move(arguments), {std::string(op.name)});
  });
  for (const auto& [name, tensor] : inputs) {
    graph.inputs.push_back({name, {}, graph.AddValue(tensor.dtype(), tensor.rank())});
    scope.Define(name, ValueList{graph.inputs.back().value});
  }
  for (const auto& [name, tensor] : weights) {
    scope.Define(name, ValueList{graph.AddConstant(TensorAccess::Dense(tensor))});
  }
  std::deque<Assignment> assignments;
  for (const std::string& text : nodes) {
    const Assignment& node = assignments.emplace_back(ValueOrThrow(ParseAssignment(text)));
    const Argument value = ValueOrThrow(Evaluate(node.value, scope));
    for (size_t i = 0; i < node.targets.size(); ++i) {
      const std::string& name = node.targets[i];
      const ValueId id = std::get<ValueList>(value).at(i);
      scope.Define(name, node.targets.size() == 1 ? value : ValueList{id});
      if (name.starts_with("out")) graph.outputs.push_back({name, {}, id});
    }
  }
  return ModelAccess::Compile(std::move(graph), options);
}

Inputs InputsOf(const NamedTensors& tensors) {
  Inputs inputs;
  for (const auto& [name, tensor] : tensors) inputs.Add(name, tensor);
  return inputs;
}

std::vector<std::string> OpsRun(const Model& model, const NamedTensors& inputs) {
  std::vector<OpTime> profile;
  model.Run(InputsOf(inputs), {.profile = &profile});
  std::vector<std::string> labels;
  labels.reserve(profile.size());
  for (const OpTime& op : profile) labels.push_back(op.op);
  return labels;
}

}  // namespace skiff::testing
