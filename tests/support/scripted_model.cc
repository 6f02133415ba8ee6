#include "tests/support/scripted_model.h"

#include <deque>

#include "core/api/access.h"
#include "core/api/errors.h"
#include "core/graph/graph_environment.h"
#include "core/graph/make_node.h"
#include "tests/support/testing.h"

namespace skiff::testing {

Model ScriptedModel(const std::vector<std::string>& nodes, const NamedTensors& inputs,
                    const NamedTensors& weights, const LoadOptions& options) {
  return ModelAccess::Compile(ScriptedGraph(nodes, inputs, weights), options);
}

Graph ScriptedGraph(const std::vector<std::string>& nodes, const NamedTensors& inputs,
                    const NamedTensors& weights) {
  Graph graph;
  GraphEnvironment scope(graph, [&](const OpSpec& op, Arguments arguments) {
    return AppendNode(graph, op, std::move(arguments), {std::string(op.name)});
  });
  // Like an added op, a script may call other added ones.
  static constexpr OpSpec kScript = {"script", "tests", ""};
  scope.SpeakFor(kScript);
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
  return graph;
}

Model PirLoop(std::string_view body, const LoadOptions& options) {
  std::string program = R"({"base_code": {"version": 1}, "program": {"regions": [{"blocks": [{
    "args": [], "ops": [
      {"#": "1.data", "I": [], "A": [{"N": "name", "AT": {"#": "0.a_str", "D": "go"}}],
       "O": [{"%": 1, "TT": {"#": "0.t_dtensor", "D": [{"#": "0.t_bool"}, []]}}]},
      {"#": "1.data", "I": [], "A": [{"N": "name", "AT": {"#": "0.a_str", "D": "x"}}],
       "O": [{"%": 2, "TT": VECTOR}]},
      {"#": "1.while", "I": [{"%": 1}, {"%": 2}], "A": [], "O": [{"%": 3, "TT": VECTOR}],
       "regions": [{"blocks": [{"args": [{"#": -1, "TT": VECTOR}], "ops": [BODY]}]}]},
      {"#": "1.fetch", "I": [{"%": 3}], "A": [{"N": "name", "AT": {"#": "0.a_str", "D": "out"}}],
       "O": [{"%": 6, "TT": VECTOR}]}]}]}]}})";
  program = Replaced(program, "BODY", body);
  while (program.find("VECTOR") != std::string::npos) {
    program = Replaced(program, "VECTOR", R"({"#": "0.t_dtensor", "D": [{"#": "0.t_f32"}, [-1]]})");
  }
  return Model::FromBytes(BytesOf(program), {}, options);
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
