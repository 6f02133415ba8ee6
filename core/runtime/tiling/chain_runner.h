// Runs a chain of ops over large images together, a tile at a time, so that only the last one's
// result goes to memory.
#ifndef SKIFF_CORE_RUNTIME_TILING_CHAIN_RUNNER_H_
#define SKIFF_CORE_RUNTIME_TILING_CHAIN_RUNNER_H_

#include <chrono>
#include <deque>
#include <vector>

#include "core/runtime/tiling/tile_planner.h"

namespace skiff {

// The images are cut into a part for each thread, and into strips that are narrow enough for the
// cache. Where a window reaches across a cut, both sides compute what it needs.
class ChainRunner {
 public:
  explicit ChainRunner(CpuContext& context) : context_(context) {}

  // Every link leads to the last, whose result goes to `out`. If `shares` is not null, it is given
  // the share of the time that each link took.
  absl::Status Run(absl::Span<const ChainLink> links, TilePlanner::Cuts cuts, float* out,
                   std::vector<double>* shares);

 private:
  // What one thread works with.
  struct Lane {
    Lane(ThreadPool& pool, MemoryBudget& budget)
        : kernels(pool, 1, budget), buffers(pool, 1, budget) {}

    CpuContext kernels;
    // Holds the rows between links, in scratch that lasts for a whole strip.
    CpuContext buffers;
    absl::Status status;
    // The time of each link, if the run is profiled.
    std::vector<std::chrono::nanoseconds> times;
  };
  class Sweep;

  CpuContext& context_;
  ThreadPool no_workers_{1};
  std::deque<Lane> lanes_;
};

}  // namespace skiff

#endif  // SKIFF_CORE_RUNTIME_TILING_CHAIN_RUNNER_H_
