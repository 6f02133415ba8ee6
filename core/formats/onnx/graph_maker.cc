#include "core/formats/onnx/graph_maker.h"

#include <algorithm>

#include "core/base/status.h"
#include "core/graph/inline_nodes.h"
#include "core/graph/make_node.h"
#include "generated/args/math.h"

namespace skiff::onnx {
namespace {

// A caller may put a tensor of its own in the place of such a weight. So it stays in the model's
// own graph, and so do the ops that read it.
bool IsTrained(const Value& value) {
  return !value.name.empty() && IsFloat(value.dtype) && value.rank > 0;
}

}  // namespace

absl::StatusOr<Results> GraphMaker::Emit(const OpSpec& op, Arguments arguments) {
  if (const auto* x = &op == &kCastOp ? std::get_if<ValueList>(arguments.data()) : nullptr;
      x != nullptr && x->size() == 1 && AreEqual(graph_.values[x->front()].dtype, arguments[1])) {
    return Results{*x};
  }
  return widener_.Emit(op, std::move(arguments), std::bind_front(&GraphMaker::EmitAsItIs, this));
}

absl::StatusOr<Results> GraphMaker::EmitAsItIs(const OpSpec& op, Arguments arguments) {
  SKIFF_ASSIGN_OR_RETURN(Node node, MakeNode(graph_, op, std::move(arguments)));
  // A rewrite must find its op whole.
  if (op.internal && op.body == Body::kComposite && op.rewrites.empty()) {
    SKIFF_RETURN_IF_ERROR(RunChecks(graph_, node));
    return InlineNodes(graph_, node, op.nodes, emitter());
  }
  if (TryToFold(node)) return node.outputs;
  ProveRanks(graph_, node);
  node.origin = origin_;
  return graph_.nodes.emplace_back(std::move(node)).outputs;
}

// Whatever fails here is left for lowering to report, if an output needs it.
bool GraphMaker::TryToFold(const Node& node) {
  if (!node.op->nodes.empty() || !RunChecks(graph_, node).ok()) return false;
  const auto is_trained = [&](ValueId id) { return IsTrained(graph_.values[id]); };
  for (size_t i = 0; i < node.op->inputs.size(); ++i) {
    const bool reads_elements = node.op->inputs[i].use != Use::kShape;
    if (reads_elements && std::ranges::any_of(node.input(i), is_trained)) return false;
  }
  graph_.folding_budget = folding_budget_;
  const bool folded = fold_(graph_, node).value_or(false);
  folding_budget_ = std::exchange(graph_.folding_budget, 0);
  return folded;
}

absl::StatusOr<ValueId> GraphMaker::Compute(
    std::string_view expression,
    std::initializer_list<std::pair<std::string_view, Argument>> names) {
  GraphEnvironment scope(graph_, emitter());
  for (const auto& [name, value] : names) scope.Define(name, value);
  SKIFF_ASSIGN_OR_RETURN(const Argument result, Evaluate(expression, scope));
  return std::get<ValueList>(result)[0];
}

ValueId GraphMaker::Capture(const Graph& outer, ValueId id) {
  const auto [capture, is_new] = captures_.try_emplace(id, std::ssize(graph_.values));
  if (!is_new) return capture->second;
  Value& value = graph_.values.emplace_back(outer.values[id]);
  if (IsTrained(value)) {
    value.proven_shape = outer.ShapeOf(id);
    value.constant.reset();
  }
  value.name.clear();
  if (!value.constant) arguments_.push_back(id);
  return capture->second;
}

ValueList GraphMaker::AddCapturesAsInputs() {
  for (const ValueId id : arguments_) graph_.inputs.emplace_back("", Ints(), captures_[id]);
  return arguments_;
}

}  // namespace skiff::onnx
