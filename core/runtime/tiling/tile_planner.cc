#include "core/runtime/tiling/tile_planner.h"

#include <algorithm>
#include <numeric>

namespace skiff {
namespace {

// With shorter sides than these, too much of a strip would be computed twice.
constexpr int64_t kLeastColumns = 40;
constexpr int64_t kLeastRows = 8;

}  // namespace

int64_t ChainLink::RowsRead(size_t input, int64_t rows) const {
  const int64_t top = std::max<int64_t>(size.height - rows, 0) / 2;
  const Interval middle{top, std::min(top + rows, size.height)};
  return kernel->Needs(input, {middle, {0, 1}}).rows.size();
}

int64_t TilePlanner::MostFixedBytes() const {
  return std::max<int64_t>(cache_bytes * 3 / 4, 768 << 10);
}

TilePlanner::Cuts TilePlanner::Cut(absl::Span<const ChainLink> links) const {
  const ChainLink& last = links.back();
  int64_t row_bytes = 0;
  int64_t fixed_bytes = 0;
  int64_t most_bands = last.size.height / last.kernel->granule;
  int64_t most_strips = last.size.width / last.kernel->granule;
  for (const ChainLink& link : links) {
    fixed_bytes += link.kernel->fixed_bytes;
    most_bands = std::min(most_bands, link.size.height / kLeastRows);
    most_strips = std::min(most_strips, link.size.width / kLeastColumns);
    for (size_t i = 0; i < link.inputs.size(); ++i) {
      if (link.kernel->access(i) == RegionKernel::Access::kWhole) continue;
      const TensorView& input = link.inputs[i].tensor;
      const int64_t rows = link.RowsRead(i, link.kernel->granule);
      row_bytes += rows * input.dim(2) * input.dim(3) * sizeof(float);
    }
  }
  most_bands = std::max<int64_t>(most_bands, 1);
  most_strips = std::max<int64_t>(most_strips, 1);
  const int64_t room = std::max(cache_bytes * 3 / 4 - fixed_bytes, cache_bytes / 4);
  Cuts cuts{1, std::clamp<int64_t>(DivideRoundingUp(row_bytes, room), 1, most_strips)};

  // Each thread gets as many sweeps, unless there are too many for that to matter.
  if (last.size.count * cuts.strips >= 8 * threads) return cuts;
  const int64_t factor = threads / std::gcd(last.size.count, threads);
  cuts.bands = std::min(factor, most_bands);
  cuts.strips = std::min(RoundUp(cuts.strips, DivideRoundingUp(factor, cuts.bands)), most_strips);
  return cuts;
}

}  // namespace skiff
