#include "core/graph/inline_nodes.h"

#include <algorithm>
#include <utility>

#include "core/base/status.h"
#include "core/base/text.h"

namespace skiff {

absl::StatusOr<Results> InlineNodes(Graph& graph, const Node& node, NameList nodes,
                                    OpEmitter emit) {
  const OpSpec& op = *node.op;
  GraphEnvironment scope(graph, std::move(emit));
  scope.DefineArguments(op, node.arguments);

  for (const std::string_view text : nodes) {
    SKIFF_ASSIGN_OR_RETURN(const Assignment* assignment, SchemaAssignment(text));
    SKIFF_ASSIGN_OR_RETURN(const Argument value, Evaluate(assignment->value, scope));
    const Strings& targets = assignment->targets;
    const auto* ids = std::get_if<ValueList>(&value);
    if (targets.size() > 1 && (ids == nullptr || ids->size() != targets.size())) {
      return InvalidArgument("\"", text, "\" does not give ", targets.size(), " tensors");
    }
    for (size_t j = 0; j < targets.size(); ++j) {
      scope.Define(targets[j], targets.size() == 1 ? value : ValueList{(*ids)[j]});
    }
  }

  Results results;
  for (size_t i = 0; i < op.outputs.size(); ++i) {
    SKIFF_ASSIGN_OR_RETURN(const Argument result, scope.Lookup(op.outputs[i].name));
    const auto* ids = std::get_if<ValueList>(&result);
    const auto has_dtype = [&](ValueId a, ValueId b) {
      return graph.values[a].dtype == graph.values[b].dtype;
    };
    if (ids == nullptr || !std::ranges::equal(*ids, node.outputs[i], has_dtype)) {
      return InvalidArgument("output '", op.outputs[i].name, "' is not the expected ",
                             Counted(std::ssize(node.outputs[i]), "tensor"));
    }
    results.push_back(*ids);
  }
  return results;
}

}  // namespace skiff
