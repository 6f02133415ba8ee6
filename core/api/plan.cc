#include <algorithm>

#include "core/api/access.h"
#include "core/api/errors.h"
#include "core/backends/common/packed_weights.h"
#include "core/compile/compile.h"
#include "core/graph/print.h"
#include "skiff/inspect.h"

namespace skiff {
namespace {

int64_t WeightBytes(const Graph& graph, const Node& node, const Step& step) {
  int64_t bytes = step.packed != nullptr ? step.packed->byte_size() : 0;
  for (size_t i = 0; i < node.op->inputs.size(); ++i) {
    if (step.packed != nullptr && node.op->inputs[i].packed) continue;
    for (const ValueId id : node.input(i)) {
      if (const DenseTensor* constant = graph.constant(id)) bytes += constant->byte_size();
    }
  }
  return bytes;
}

void AppendSteps(const Plan& plan, int depth, std::vector<PlanStep>& steps) {
  for (size_t position = 0; const Step& step : plan.steps) {
    const Node& node = plan.graph.nodes[position++];
    steps.push_back({.depth = depth,
                     .kernel = step.kernel != nullptr               ? step.kernel->name()
                               : step.action == Step::Action::kView ? "view"
                                                                    : std::string(node.op->name),
                     .ops = node.origin.label,
                     .origin = node.origin.location,
                     .channels_last = node.origin.reordered_inputs != 0,
                     .weight_layout = step.packed != nullptr ? step.packed->layout() : "",
                     .weight_bytes = WeightBytes(plan.graph, node, step),
                     .device = node.device});
    for (const auto& body : step.bodies) AppendSteps(*body, depth + 1, steps);
  }
}

}  // namespace

std::vector<PlanStep> PlanOf(const Model& model) {
  return Guarded([&] {
    std::vector<PlanStep> steps;
    AppendSteps(ModelAccess::FunctionOf(model).session->plan(), /*depth=*/0, steps);
    return steps;
  });
}

std::string GraphAfter(const Model& model, CompileStage stage) {
  return Guarded([&] {
    const CompiledFunction& function = ModelAccess::FunctionOf(model);
    if (function.graph_source == nullptr) {
      Throw(InvalidArgument("a model that was made without keep_source cannot show its graph"));
    }
    Graph graph = ValueOrThrow(function.graph_source());
    ThrowIfError(RunStages(graph, function.session->compile_options(), stage));
    return PrintGraph(graph);
  });
}

}  // namespace skiff
