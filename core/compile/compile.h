// Takes graphs and a target to plans.
#ifndef SKIFF_CORE_COMPILE_COMPILE_H_
#define SKIFF_CORE_COMPILE_COMPILE_H_

#include <memory>
#include <vector>

#include "core/compile/plan.h"
#include "core/compile/target.h"
#include "skiff/compile_stage.h"

namespace skiff {

struct CompileOptions {
  Target target = {};
  // False skips the stages that only make a graph faster: Recognise and Optimise.
  bool optimize = true;
};

// A plan for each graph. They hold one copy of the weights that the graphs share, and of whatever
// is derived from those alike.
absl::StatusOr<std::vector<std::unique_ptr<const Plan>>> Compile(std::vector<Graph> graphs,
                                                                 const CompileOptions& options);

// Runs the stages up to `last` on a graph as it was imported or built.
absl::Status RunStages(Graph& graph, const CompileOptions& options, CompileStage last);

// Lowers a graph for the host and drops the ops that change nothing, so that two spellings of one
// function come out alike.
absl::Status Simplify(Graph& graph);

}  // namespace skiff

#endif  // SKIFF_CORE_COMPILE_COMPILE_H_
