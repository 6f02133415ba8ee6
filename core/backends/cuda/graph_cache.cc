#include "core/backends/cuda/graph_cache.h"

#include <algorithm>

#include "absl/hash/hash.h"

namespace skiff {

const GpuGraph* GraphCache::GraphOf(const Segment& segment, GpuQueue& queue) {
  // A graph takes several times longer to make than its kernels do to launch.
  constexpr int kSightingsForGraph = 3;
  constexpr int kFewestKernels = 3;
  // Where more segments than this take turns, graphs would be dropped before they had paid.
  constexpr size_t kMostSighted = 4 * kMostGraphs;
  if (segment.size() < kFewestKernels) return nullptr;
  const size_t hash = absl::HashOf(segment);
  if (const auto known = graphs_.find(hash); known != graphs_.end()) {
    known->second.last_use = ++uses_;
    return known->second.segment == segment ? known->second.graph.get() : nullptr;
  }
  if (sightings_.size() >= kMostSighted) sightings_.clear();
  if (++sightings_[hash] < kSightingsForGraph) return nullptr;
  sightings_.erase(hash);

  if (graphs_.size() >= kMostGraphs) {
    graphs_.erase(
        std::ranges::min_element(graphs_, {}, [](const auto& one) { return one.second.last_use; }));
  }
  // If the graph cannot be made, for lack of memory or since the host program has spoilt the
  // capture, the kernels may still run.
  GpuGraph* graph = nullptr;
  if (queue.NewGraph(segment.launches(), graph) != nullptr) return nullptr;
  graphs_[hash] = {segment, std::unique_ptr<GpuGraph>(graph), ++uses_};
  return graph;
}

}  // namespace skiff
