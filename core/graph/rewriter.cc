#include "core/graph/rewriter.h"

#include <numeric>

#include "core/base/status.h"
#include "core/graph/make_node.h"

namespace skiff {

absl::Status Rewriter::Apply(Rule rule) {
  std::vector<ValueId> replacements(graph_.values.size());
  std::iota(replacements.begin(), replacements.end(), 0);

  producers_.clear();
  std::vector<Node> old_nodes = std::exchange(graph_.nodes, {});
  graph_.nodes.reserve(old_nodes.size());
  for (Node& old_node : old_nodes) {
    Node node = std::move(old_node);  // Its memory serves the nodes that follow, while in cache.
    for (Argument& argument : node.arguments) {
      if (auto* ids = std::get_if<ValueList>(&argument)) {
        for (ValueId& id : *ids) id = replacements[id];
      }
    }
    origin_ = node.origin;
    if (node.is_control_flow()) {
      SKIFF_RETURN_IF_ERROR(WithContext(VisitControlFlow(node), node.origin.ToString()));
      Keep(std::move(node));
      continue;
    }
    const absl::StatusOr<Results> results = rule(node);
    if (!results.ok()) return WithContext(results.status(), node.origin.ToString());
    for (size_t i = 0; i < node.outputs.size(); ++i) {
      for (size_t j = 0; j < node.outputs[i].size(); ++j) {
        replacements[node.outputs[i][j]] = (*results)[i][j];
      }
    }
  }
  for (Port& output : graph_.outputs) output.value = replacements[output.value];
  RemoveDeadCode(graph_);
  return absl::OkStatus();
}

const Node* Rewriter::Producer(ValueId id) const {
  const bool is_written = id < std::ssize(producers_) && producers_[id] != kAbsent;
  return is_written ? &graph_.nodes[producers_[id]] : nullptr;
}

absl::StatusOr<Results> Rewriter::EmitLike(const Node& node, Arguments arguments) {
  return Emit(*node.op, std::move(arguments), CountsOf(node));
}

absl::StatusOr<Results> Rewriter::Emit(const OpSpec& op, Arguments arguments, IntList counts) {
  SKIFF_ASSIGN_OR_RETURN(Node node, MakeNode(graph_, op, std::move(arguments), counts));
  return Accept(std::move(node));
}

Results Rewriter::Keep(Node node) {
  producers_.resize(graph_.values.size(), kAbsent);
  for (const ValueList& ids : node.outputs) {
    for (const ValueId id : ids) producers_[id] = static_cast<int>(graph_.nodes.size());
  }
  node.origin = origin_;
  return graph_.nodes.emplace_back(std::move(node)).outputs;
}

}  // namespace skiff
