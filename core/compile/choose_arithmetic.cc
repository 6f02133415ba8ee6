#include <string_view>
#include <vector>

#include "core/compile/optimise.h"
#include "core/graph/channel_order.h"
#include "core/graph/graph_environment.h"
#include "core/ops/registry.h"
#include "skiff/records.h"

namespace skiff {
namespace {

// The attributes by which an op says that it can multiply integers.
constexpr std::string_view kInputStep = "input_step";
constexpr std::string_view kAllowInt16 = "allow_int16";

// What each element of the node's result is a whole multiple of; 0 if nothing is known.
double StepOf(Graph& graph, const Node& node, const std::vector<double>& steps) {
  const OpSpec& op = *node.op;
  if (op.view_of != kAbsent) return steps[node.input(op.view_of)[0]];
  if (PermutationOf(op, node.arguments) != nullptr) return steps[node.input(0)[0]];
  if (op.level_step.empty()) return 0;
  GraphEnvironment scope(graph);
  scope.DefineArguments(op, node.arguments);
  return AsNumber(Evaluate(op.level_step, scope).value_or(Argument())).value_or(0).real();
}

}  // namespace

void ChooseArithmetic(Graph& graph, const Target& target) {
  if (!target.is_host()) return;
  std::vector<double> steps(graph.values.size());
  for (Node& node : graph.nodes) {
    if (node.is_control_flow() || !IsBuiltIn(*node.op)) continue;
    if (const double step = StepOf(graph, node, steps); step != 0) steps[node.output()] = step;
    if (IndexOf(node.op->attrs, kAllowInt16) == kAbsent || !HasConstantWeights(graph, node))
      continue;
    node.argument(kInputStep) = steps[node.input(0)[0]];
    if (target.precision == Precision::kFast) node.argument(kAllowInt16) = true;
  }
}

}  // namespace skiff
