#include "core/compile/compile.h"

#include <utility>

#include "core/base/status.h"
#include "core/compile/constant_pool.h"
#include "core/compile/lower.h"
#include "core/compile/optimise.h"
#include "core/compile/place.h"
#include "core/compile/rewrites.h"

namespace skiff {
namespace {

int64_t ConstantBytesOf(const Graph& graph) {
  int64_t bytes = 0;
  for (const Value& value : graph.values) {
    if (value.constant) bytes += value.constant->byte_size();
  }
  for (const Node& node : graph.nodes) {
    for (const Graph& body : node.bodies) bytes += ConstantBytesOf(body);
  }
  return bytes;
}

// No stage then finds fault with an op that would never run, or counts it as a reader.
void RemoveDeadCodeWithin(Graph& graph) {
  RemoveDeadCode(graph);
  for (Node& node : graph.nodes) {
    for (Graph& body : node.bodies) RemoveDeadCodeWithin(body);
  }
}

// The pool goes before any weight is packed, since it keeps the originals alive.
absl::Status RunStagesOnAll(std::vector<Graph>& graphs, const CompileOptions& options) {
  ConstantPool pool;
  for (Graph& graph : graphs) {
    SKIFF_RETURN_IF_ERROR(RunStages(graph, options, CompileStage::kPlace));
    if (graphs.size() > 1) pool.Share(graph);
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status RunStages(Graph& graph, const CompileOptions& options, CompileStage last) {
  using enum CompileStage;
  graph.folding_budget = FoldingBudgetFor(ConstantBytesOf(graph));
  if (last > kImport) RemoveDeadCodeWithin(graph);
  if (last >= kRecognise && options.optimize) SKIFF_RETURN_IF_ERROR(Recognise(graph));
  if (last >= kLower) SKIFF_RETURN_IF_ERROR(Lower(graph, options.target));
  if (last >= kOptimise && options.optimize) SKIFF_RETURN_IF_ERROR(Optimise(graph, options.target));
  if (last >= kPlace) PlaceNodes(graph, options.target);
  return absl::OkStatus();
}

absl::StatusOr<std::vector<std::unique_ptr<const Plan>>> Compile(std::vector<Graph> graphs,
                                                                 const CompileOptions& options) {
  SKIFF_RETURN_IF_ERROR(RunStagesOnAll(graphs, options));
  return MakePlans(std::move(graphs), options.target);
}

absl::Status Simplify(Graph& graph) {
  SKIFF_RETURN_IF_ERROR(RunStages(graph, {.optimize = false}, CompileStage::kLower));
  return RemoveIdentities(graph);
}

}  // namespace skiff
