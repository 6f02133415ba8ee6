#ifndef SKIFF_CORE_BACKENDS_CPU_CONVOLUTION_WINOGRAD_FILTERS_H_
#define SKIFF_CORE_BACKENDS_CPU_CONVOLUTION_WINOGRAD_FILTERS_H_

#include <string>
#include <utility>
#include <vector>

#include "core/backends/cpu/convolution/winograd_transforms.h"
#include "core/backends/cpu/gemm/packed_matrices.h"

namespace skiff::winograd {

// The transformed tiles of a block. At each point, they are `tile_stride` apart.
struct TileSpectra {
  Spectrum spectrum;
  int64_t tile_stride;
};

// The filters of a convolution, and their products with the tiles at each point.
class Filters {
 public:
  // `taps` is from PackFilters. Transformed, they take four times the memory.
  static absl::StatusOr<Filters> Transformed(const PackedMatrices& taps, bool allow_int16);
  // These stay as they are, and each block of tiles transforms them again, a part at a time.
  static Filters Untransformed(PackedMatrices taps) { return Filters(std::move(taps)); }

  bool are_transformed() const { return !rows_.empty(); }
  // That of the matrix at one point.
  const PanelLayout& layout() const { return layout_; }
  std::string DescribeLayout() const;
  int64_t byte_size() const;

  // A block's products come in this many independent parts.
  int64_t parts() const { return are_transformed() ? kPoints : kSpan * layout_.panels; }
  int64_t ScratchFloats(int64_t tiles) const;
  void Multiply(int64_t part, int64_t tiles, const TileSpectra& inputs, const TileSpectra& products,
                float* scratch) const;

 private:
  explicit Filters(PackedMatrices taps);

  // Writes one panel of the matrices at a row of points.
  void TransformPanel(int64_t panel, int row, Spectrum out) const;

  PackedMatrices taps_;
  // For each row of points, a matrix for each point.
  std::vector<PackedMatrices> rows_;
  PanelLayout layout_;
};

}  // namespace skiff::winograd

#endif  // SKIFF_CORE_BACKENDS_CPU_CONVOLUTION_WINOGRAD_FILTERS_H_
