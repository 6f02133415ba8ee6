#include "core/compile/optimise.h"

#include "core/base/status.h"
#include "core/compile/lower.h"
#include "core/compile/ramp.h"
#include "core/compile/rewrites.h"

namespace skiff {

absl::Status Optimise(Graph& graph, const Target& target) {
  for (Node& node : graph.nodes) {
    for (Graph& body : node.bodies) {
      body.folding_budget = graph.folding_budget;
      SKIFF_RETURN_IF_ERROR(WithContext(Optimise(body, target), node.origin.ToString()));
      graph.folding_budget = body.folding_budget;
    }
  }
  SKIFF_RETURN_IF_ERROR(RemoveIdentities(graph));
  const auto apply = [&](RewriteStage stage) {
    LoweringRewriter rewriter(graph, target);
    return ApplyRewrites(rewriter, RewritesOf(stage));
  };
  SKIFF_RETURN_IF_ERROR(apply(RewriteStage::kLowered));
  SKIFF_RETURN_IF_ERROR(KeepChannelsLast(graph, target));
  ChooseArithmetic(graph, target);
  SKIFF_RETURN_IF_ERROR(FuseEpilogues(graph));
  return apply(RewriteStage::kOptimise);
}

absl::Status RemoveIdentities(Graph& graph) {
  Rewriter rewriter(graph);
  return rewriter.Apply([&](const Node& node) -> absl::StatusOr<Results> {
    // An attribute that the model computes must still be checked as it runs.
    if (!node.HasTensorAttrs() && IsIdentity(graph, node)) return Results{node.input(0)};
    return rewriter.Keep(node);
  });
}

bool IsIdentity(const Graph& graph, const Node& node) {
  const OpSpec& op = *node.op;
  // Ramps are real functions; integer arithmetic truncates.
  if (op.body != Body::kElementwise || op.inputs.size() != 1 ||
      !IsFloat(graph.values[node.output()].dtype)) {
    return false;
  }
  const absl::StatusOr<const Expression*> formula = SchemaExpression(op.formula);
  const std::optional<Ramp> ramp = formula.ok() ? AsRamp(node, **formula, {Ramp()}) : std::nullopt;
  return ramp && ramp->IsIdentity();
}

}  // namespace skiff
