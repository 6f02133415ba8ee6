#ifndef SKIFF_CORE_COMPILE_PLAN_H_
#define SKIFF_CORE_COMPILE_PLAN_H_

#include <memory>
#include <vector>

#include "core/backends/common/kernel.h"
#include "core/base/holding.h"
#include "core/compile/lifetimes.h"
#include "core/compile/target.h"
#include "core/graph/footprint.h"

namespace skiff {

struct Plan;

// How one node is run.
struct Step {
  enum class Action {
    kRunOnHost,
    // On the host, by a kernel that can join others to work on a large image tile by tile.
    kRunOrTile,
    // On the host, by a kernel that sizes and allocates its own results.
    kRunAndAdopt,
    kRunOnDevice,
    // Gives an input another shape.
    kView,
    kUpload,
    kDownload,
    kBranch,
    kLoop,
    kCall,
  };

  Action action = Action::kView;
  // Null unless the action runs one.
  std::unique_ptr<const Kernel> kernel;
  // Null unless the kernel has packed the node's weights, which then keep only their shapes.
  std::shared_ptr<const PackedWeights> packed;
  // The plans of a branch's or a loop's bodies.
  std::vector<std::unique_ptr<const Plan>> bodies;
};

// A graph that is ready to run, with inputs of any shape. A constant that a node reads on a device
// is in that device's memory.
struct Plan {
  Graph graph;
  // One for each node.
  std::vector<Step> steps = {};
  Lifetimes lifetimes = {};
  Holding holding{FootprintOf(graph)};
};

// The last stage, which binds kernels and packs weights. The graphs have been placed. Weights that
// they share are packed or uploaded once.
absl::StatusOr<std::vector<std::unique_ptr<const Plan>>> MakePlans(std::vector<Graph> graphs,
                                                                   const Target& target);

}  // namespace skiff

#endif  // SKIFF_CORE_COMPILE_PLAN_H_
