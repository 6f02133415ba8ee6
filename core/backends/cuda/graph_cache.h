#ifndef SKIFF_CORE_BACKENDS_CUDA_GRAPH_CACHE_H_
#define SKIFF_CORE_BACKENDS_CUDA_GRAPH_CACHE_H_

#include <memory>

#include "absl/container/flat_hash_map.h"
#include "core/backends/cuda/segment.h"

namespace skiff {

// The graphs of the segments that one queue has been given again and again.
class GraphCache {
 public:
  // Past this, the one that has waited longest for a use makes room.
  static constexpr size_t kMostGraphs = 256;

  // Null if the segment's kernels are to be launched one by one. It is valid until the next call.
  const GpuGraph* GraphOf(const Segment& segment, GpuQueue& queue);

 private:
  struct Entry {
    Segment segment;
    std::unique_ptr<GpuGraph> graph;
    int64_t last_use;
  };

  // These two are by the hash of the segment.
  absl::flat_hash_map<size_t, Entry> graphs_;
  absl::flat_hash_map<size_t, int> sightings_;
  int64_t uses_ = 0;
};

}  // namespace skiff

#endif  // SKIFF_CORE_BACKENDS_CUDA_GRAPH_CACHE_H_
