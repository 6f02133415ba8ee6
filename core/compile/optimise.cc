#include "core/compile/optimise.h"

#include "core/base/status.h"
#include "core/compile/ramp.h"
#include "core/graph/rewriter.h"

namespace skiff {
namespace {

absl::Status Optimize(Graph& graph) {
  for (Node& node : graph.nodes) {
    for (Graph& body : node.bodies) {
      body.folding_budget = graph.folding_budget;
      SKIFF_RETURN_IF_ERROR(WithContext(Optimize(body), node.origin.ToString()));
      graph.folding_budget = body.folding_budget;
    }
  }
  SKIFF_RETURN_IF_ERROR(RemoveIdentities(graph));
  SKIFF_RETURN_IF_ERROR(KeepChannelsLast(graph));
  SKIFF_RETURN_IF_ERROR(FuseEpilogues(graph));
  AllowWinograd(graph);
  return AverageBeforeWidening(graph);
}

}  // namespace

absl::Status RunPasses(Graph& graph, bool optimize) {
  // Enough to widen, rescale and rearrange every weight, and no way to fill memory from a small
  // file.
  graph.folding_budget = 64 << 20;
  for (const Value& value : graph.values) {
    if (value.constant) graph.folding_budget += 32 * value.constant->byte_size();
  }
  SKIFF_RETURN_IF_ERROR(Lower(graph));
  return optimize ? Optimize(graph) : absl::OkStatus();
}

absl::Status Lower(Graph& graph) {
  const auto emit = [](Rewriter& rewriter, const Node& node) {
    return rewriter.EmitLike(node, node.arguments);
  };
  return Rewriter::Apply(graph, emit, /*lower_bodies=*/true);
}

absl::Status RemoveIdentities(Graph& graph) {
  return Rewriter::Apply(
      graph, [](Rewriter& rewriter, const Node& node) -> absl::StatusOr<Results> {
        const OpSpec& op = *node.op;
        // Ramps are real functions; integer arithmetic truncates.
        if (op.body == Body::kElementwise && op.inputs.size() == 1 && !node.HasTensorAttrs() &&
            IsFloat(rewriter.graph().values[node.output()].dtype)) {
          SKIFF_ASSIGN_OR_RETURN(const Expression* formula, SchemaExpression(op.formula));
          const std::optional<Ramp> ramp = AsRamp(node, *formula, {Ramp()});
          if (ramp && ramp->IsIdentity()) return Results{node.input(0)};
        }
        return rewriter.Keep(node);
      });
}

}  // namespace skiff
