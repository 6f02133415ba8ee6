#include "core/graph/rewriter.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/base/status.h"
#include "core/compile/fold_constants.h"
#include "core/compile/lower_bodies.h"
#include "core/graph/channel_order.h"
#include "core/graph/inline_nodes.h"
#include "core/graph/make_node.h"

namespace skiff {

absl::Status Rewriter::Apply(Graph& graph, Rule rule, bool lower_bodies) {
  std::vector<ValueId> replacements(graph.values.size());
  std::iota(replacements.begin(), replacements.end(), 0);

  Rewriter rewriter(graph);
  std::vector<Node> old_nodes = std::exchange(graph.nodes, {});
  graph.nodes.reserve(old_nodes.size());
  for (Node& old_node : old_nodes) {
    Node node = std::move(old_node);  // Its memory serves the nodes that follow, while in cache.
    for (Argument& argument : node.arguments) {
      if (auto* ids = std::get_if<ValueList>(&argument)) {
        for (ValueId& id : *ids) id = replacements[id];
      }
    }
    rewriter.origin_ = node.origin;
    if (node.is_control_flow()) {
      if (lower_bodies && !node.bodies.empty()) {
        SKIFF_RETURN_IF_ERROR(WithContext(LowerBodies(graph, node), node.origin.ToString()));
      }
      rewriter.Keep(std::move(node));
      continue;
    }
    const absl::StatusOr<Results> results = rule(rewriter, node);
    if (!results.ok()) return WithContext(results.status(), node.origin.ToString());
    for (size_t i = 0; i < node.outputs.size(); ++i) {
      for (size_t j = 0; j < node.outputs[i].size(); ++j) {
        replacements[node.outputs[i][j]] = (*results)[i][j];
      }
    }
  }
  for (Port& output : graph.outputs) output.value = replacements[output.value];
  RemoveDeadCode(graph);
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
  SKIFF_RETURN_IF_ERROR(RunChecks(node));
  if (op.body == Body::kComposite) return Inline(node);
  SKIFF_RETURN_IF_ERROR(ForgetWhatIsNotRead(node));
  SKIFF_ASSIGN_OR_RETURN(const bool folded, FoldConstants(graph_, node));
  return folded ? node.outputs : Keep(std::move(node));
}

Results Rewriter::Keep(Node node) {
  producers_.resize(graph_.values.size(), kAbsent);
  for (const ValueList& ids : node.outputs) {
    for (const ValueId id : ids) producers_[id] = static_cast<int>(graph_.nodes.size());
  }
  node.origin = origin_;
  return graph_.nodes.emplace_back(std::move(node)).outputs;
}

absl::Status Rewriter::RunChecks(const Node& node) {
  if (node.op->checks.empty()) return absl::OkStatus();
  GraphEnvironment scope(graph_);
  scope.DefineArguments(*node.op, node.arguments);
  for (const CheckSpec& check : node.op->checks) {
    SKIFF_ASSIGN_OR_RETURN(const Argument holds, Evaluate(check.that, scope));
    if (IsTruthy(holds)) continue;
    return check.unimplemented ? Unimplemented(check.message) : InvalidArgument(check.message);
  }
  return absl::OkStatus();
}

// A composite that has only a channels-last kernel transposes its image, and the result back. What
// lies between those two is reordered.
absl::StatusOr<Results> Rewriter::Inline(const Node& node) {
  const uint32_t outer = origin_.reordered_inputs;
  ValueList reordered;
  const auto emit = [&](const OpSpec& op, Arguments arguments) -> absl::StatusOr<Results> {
    const auto* first = op.inputs.empty() ? nullptr : std::get_if<ValueList>(&arguments[0]);
    const bool takes_it =
        first != nullptr && first->size() == 1 && std::ranges::count(reordered, first->front()) > 0;
    const bool gives_it = takes_it ? !IsTranspose(op, arguments, kToChannelsFirst)
                                   : IsTranspose(op, arguments, kToChannelsLast);
    TakeReordered(outer | (takes_it ? 1 : 0));
    SKIFF_ASSIGN_OR_RETURN(Results results, Emit(op, std::move(arguments)));
    TakeReordered(outer);
    if (gives_it) reordered.insert(reordered.end(), results[0].begin(), results[0].end());
    return results;
  };
  return InlineNodes(graph_, node, node.op->nodes, emit);
}

// An input of which only the rank is read gives way to an empty constant of that rank. The node
// can then be folded, and no longer keeps the input alive.
absl::Status Rewriter::ForgetWhatIsNotRead(Node& node) {
  for (size_t i = 0; i < node.op->inputs.size(); ++i) {
    if (node.op->inputs[i].use != Use::kRank) continue;
    for (ValueId& id : std::get<ValueList>(node.arguments[i])) {
      const Value& value = graph_.values[id];
      if (value.rank == kUnknownRank || value.constant) continue;
      SKIFF_ASSIGN_OR_RETURN(DenseTensor empty,
                             DenseTensor::Zeros(value.dtype, Shape(value.rank, 0)));
      id = graph_.AddConstant(std::move(empty));
    }
  }
  return absl::OkStatus();
}

}  // namespace skiff
