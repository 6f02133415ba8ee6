// The innermost loops of matrix multiplication, and the layout of the weights that they read.
#ifndef SKIFF_CORE_BACKENDS_CPU_GEMM_MICROKERNEL_H_
#define SKIFF_CORE_BACKENDS_CPU_GEMM_MICROKERNEL_H_

#include <cstdint>

#include "core/backends/cpu/gemm/epilogue.h"

namespace skiff {

// A packed matrix is cut into panels of a few vectors' width. A panel holds its columns' biases,
// and then their weights row by row, so the microkernel reads it straight through. The layout
// depends on the instruction set and on the matrix alone, never on the other operand.
struct PanelLayout {
  // The layout that suits the instruction set in use.
  static PanelLayout For(int64_t depth, int64_t columns);

  int64_t floats() const { return padded_columns * (depth + 1); }
  int64_t first_column(int64_t panel) const { return panel * usual_width; }
  // The last panel may be narrower or wider than the others.
  int64_t width(int64_t panel) const {
    return panel + 1 < panels ? usual_width : padded_columns - first_column(panel);
  }
  int64_t offset(int64_t panel) const { return first_column(panel) * (depth + 1); }

  int64_t depth = 0;
  int64_t columns = 0;
  // `columns`, rounded up to a whole number of vectors.
  int64_t padded_columns = 0;
  int64_t usual_width = 0;
  int64_t panels = 0;
  // The height of the first panel's register tiles.
  int64_t tile_rows = 1;
};

// A multiple of the height of every register tile.
inline constexpr int64_t kRowGranule = 24;
inline constexpr int64_t kMostBlockRows = 9 * kRowGranule;

// Some rows of a product, in the columns of some panels.
//
// Each row of the left operand comes in `taps` equal pieces, which a table points at. That is what
// lets a convolution be a product with no copy of its input.
struct GemmBlock {
  int64_t rows;
  int64_t taps;
  // Piece `tap` of row `row` is at table[tap * rows + row].
  const float* const* table;

  const PanelLayout* layout;
  const float* packed;
  int64_t first_panel;
  int64_t end_panel;

  // Points at the first row's column 0.
  FusedOutput out;
  int64_t out_stride;
};

// Each result sums its terms in order of depth, so it does not depend on how the work was cut.
void MultiplyBlock(const GemmBlock& block);

}  // namespace skiff

#endif  // SKIFF_CORE_BACKENDS_CPU_GEMM_MICROKERNEL_H_
