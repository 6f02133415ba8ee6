#include "core/graph/inline_nodes.h"

#include <algorithm>
#include <utility>

#include "core/base/text.h"
#include "core/graph/make_node.h"

namespace skiff {

absl::Status RunChecks(absl::Span<const CheckSpec> checks, Environment& scope) {
  for (const CheckSpec& check : checks) {
    SKIFF_ASSIGN_OR_RETURN(const Argument holds, Evaluate(check.that, scope));
    if (IsTruthy(holds)) continue;
    return check.unimplemented ? Unimplemented(check.message) : InvalidArgument(check.message);
  }
  return absl::OkStatus();
}

absl::Status RunChecks(Graph& graph, const Node& node) {
  if (node.op->checks.empty()) return absl::OkStatus();
  GraphEnvironment scope(graph);
  scope.DefineArguments(*node.op, node.arguments);
  return RunChecks(node.op->checks, scope);
}

absl::Status RunNodes(NameList nodes, GraphEnvironment& scope) {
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
  return absl::OkStatus();
}

absl::StatusOr<Results> InlineNodes(Graph& graph, const Node& node, NameList nodes,
                                    OpEmitter emit) {
  const OpSpec& op = *node.op;
  GraphEnvironment scope(graph, std::move(emit));
  scope.DefineArguments(op, node.arguments);
  SKIFF_RETURN_IF_ERROR(RunNodes(nodes, scope));

  Results results;
  for (size_t i = 0; i < op.outputs.size(); ++i) {
    SKIFF_ASSIGN_OR_RETURN(const Argument result, scope.Lookup(op.outputs[i].name));
    const auto* ids = std::get_if<ValueList>(&result);
    if (ids == nullptr || !HaveSameDataTypes(graph, *ids, node.outputs[i])) {
      return InvalidArgument("output '", op.outputs[i].name, "' is not the expected ",
                             Counted(std::ssize(node.outputs[i]), "tensor"));
    }
    results.push_back(*ids);
  }
  return results;
}

void ProveRanks(Graph& graph, const Node& node) {
  if (node.op->nodes.empty()) return;
  const absl::StatusOr<Results> inlined = InlineNodes(
      graph, node, node.op->nodes,
      [&](const OpSpec& op, Arguments arguments) -> absl::StatusOr<Results> {
        SKIFF_ASSIGN_OR_RETURN(const Node inner, MakeNode(graph, op, std::move(arguments)));
        ProveRanks(graph, inner);
        return inner.outputs;
      });
  for (size_t i = 0; inlined.ok() && i < node.outputs.size(); ++i) {
    for (size_t j = 0; j < node.outputs[i].size(); ++j) {
      Value& output = graph.values[node.outputs[i][j]];
      if (output.rank == kUnknownRank) output.rank = graph.values[(*inlined)[i][j]].rank;
      output.proven_shape = graph.ShapeOf((*inlined)[i][j]);
    }
  }
}

absl::StatusOr<Results> AppendRankedNode(Graph& graph, const OpSpec& op, Arguments arguments,
                                         const Origin& origin, IntList counts) {
  absl::StatusOr<Results> results = AppendNode(graph, op, std::move(arguments), origin, counts);
  if (results.ok()) ProveRanks(graph, graph.nodes.back());
  return results;
}

bool HaveSameDataTypes(const Graph& graph, const ValueList& a, const ValueList& b) {
  const auto dtype_of = [&](ValueId id) { return graph.values[id].dtype; };
  return std::ranges::equal(a, b, {}, dtype_of, dtype_of);
}

}  // namespace skiff
