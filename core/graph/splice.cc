#include "core/graph/splice.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "core/graph/inline_nodes.h"

namespace skiff {

absl::StatusOr<ValueList> Splice(Graph& graph, Graph part, const ValueList& arguments,
                                 const std::map<std::string, ValueId>& weights) {
  RemoveDeadCode(part);
  std::vector<ValueId> ids_here(part.values.size(), kAbsent);
  for (size_t i = 0; i < arguments.size(); ++i) ids_here[part.inputs[i].value] = arguments[i];
  const auto carry_over = [&](ValueId id) {
    if (ids_here[id] != kAbsent) return ids_here[id];
    Value& value = part.values[id];
    if (const auto weight = weights.find(value.name); weight != weights.end())
      return weight->second;
    value.declared_shape.reset();  // The shape need not hold for these arguments.
    graph.values.push_back(std::move(value));
    return ids_here[id] = static_cast<ValueId>(graph.values.size() - 1);
  };

  for (Node& node : part.nodes) {
    for (Argument& argument : node.arguments) {
      if (auto* ids = std::get_if<ValueList>(&argument))
        std::ranges::transform(*ids, ids->begin(), carry_over);
    }
    if (node.is_control_flow()) {
      std::ranges::transform(node.outputs[0], node.outputs[0].begin(), carry_over);
      graph.nodes.push_back(std::move(node));
      continue;
    }
    const absl::StatusOr<Results> results =
        AppendRankedNode(graph, *node.op, std::move(node.arguments), node.origin, CountsOf(node));
    if (!results.ok()) return WithContext(results.status(), node.origin.ToString());
    for (size_t i = 0; i < node.outputs.size(); ++i) {
      for (size_t j = 0; j < node.outputs[i].size(); ++j)
        ids_here[node.outputs[i][j]] = (*results)[i][j];
    }
  }
  ValueList outputs;
  for (const Port& output : part.outputs) outputs.push_back(carry_over(output.value));
  return outputs;
}

}  // namespace skiff
