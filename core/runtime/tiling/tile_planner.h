#ifndef SKIFF_CORE_RUNTIME_TILING_TILE_PLANNER_H_
#define SKIFF_CORE_RUNTIME_TILING_TILE_PLANNER_H_

#include <cstdint>
#include <vector>

#include "core/backends/common/region_kernel.h"
#include "core/ops/shapes/window.h"

namespace skiff {

// One op of a chain.
struct ChainLink {
  struct Input {
    // An earlier link, or else kAbsent and a tensor that has been computed.
    int link;
    TensorView tensor;
  };

  // How many rows of an input the link reads for `rows` of its own, away from the edges.
  int64_t RowsRead(size_t input, int64_t rows) const;

  const RegionKernel* kernel;
  Images size;
  std::vector<Input> inputs = {};
};

// Decides which ops are worth a chain, and how its images are cut, for `threads` cores that each
// have `cache_bytes` to themselves. No decision changes a bit of the result.
struct TilePlanner {
  // How each image is cut: bands lie above one another, and strips side by side.
  struct Cuts {
    int64_t bands;
    int64_t strips;
  };

  // Whether a result of this size would have left the caches before its reader came to it.
  bool IsLarge(int64_t bytes) const { return bytes > cache_bytes / 2 * threads; }

  // The most that a chain's kernels may read for every row, such as their weights.
  int64_t MostFixedBytes() const;

  // Strips that are narrow enough for the cache, and bands enough to share among the threads.
  Cuts Cut(absl::Span<const ChainLink> links) const;

  int64_t cache_bytes;
  int threads;
};

}  // namespace skiff

#endif  // SKIFF_CORE_RUNTIME_TILING_TILE_PLANNER_H_
