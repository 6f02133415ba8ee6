// The innermost loops of matrix multiplication, and the layout of the weights that they read.
#ifndef SKIFF_CORE_BACKENDS_CPU_GEMM_MICROKERNEL_H_
#define SKIFF_CORE_BACKENDS_CPU_GEMM_MICROKERNEL_H_

#include <cstdint>

#include "core/backends/cpu/gemm/epilogue.h"
#include "core/base/arithmetic.h"

namespace skiff {

// In floats.
inline constexpr int64_t kWidestVector = 16;

enum class Arithmetic {
  kFloat32,
  // Each row on the left and each column on the right is scaled, and rounded to 16-bit integers.
  kRoundedInt16,
  // Both operands are quantised, and their levels are multiplied.
  kExactInt16,
};

// A packed matrix is cut into panels of a few vectors' width. A panel holds its columns' biases,
// and then their weights row by row, so the microkernel reads it straight through. The layout
// depends on the instruction set and on the matrix alone, never on the other operand.
//
// With integers, the columns' scales follow the biases, and two rows share the room of one. After
// the last panel comes a gain for each row, by which the left operand is multiplied, and then
// zeros.
struct PanelLayout {
  // The layout that suits the instruction set in use.
  static PanelLayout For(int64_t depth, int64_t columns);

  bool has_integers() const { return arithmetic != Arithmetic::kFloat32; }
  // An even number.
  int64_t pairs() const { return RoundUp(depth, 4) / 2; }
  int64_t panel_rows() const { return has_integers() ? pairs() + 2 : depth + 1; }
  int64_t gains_offset() const { return padded_columns * panel_rows(); }
  int64_t floats() const {
    return gains_offset() + (has_integers() ? RoundUp(depth, kWidestVector) + kWidestVector : 0);
  }
  int64_t first_column(int64_t panel) const { return panel * usual_width; }
  // The last panel may be narrower or wider than the others.
  int64_t width(int64_t panel) const {
    return panel + 1 < panels ? usual_width : padded_columns - first_column(panel);
  }
  int64_t offset(int64_t panel) const { return first_column(panel) * panel_rows(); }

  int64_t depth = 0;
  int64_t columns = 0;
  // `columns`, rounded up to a whole number of vectors.
  int64_t padded_columns = 0;
  int64_t usual_width = 0;
  int64_t panels = 0;
  // The height of the first panel's register tiles.
  int64_t tile_rows = 1;
  Arithmetic arithmetic = Arithmetic::kFloat32;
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

// Each result sums its terms in order of depth, so it does not depend on how the work was cut. The
// epilogue's tail is left to the caller.
void MultiplyFloatBlock(const GemmBlock& block);

}  // namespace skiff

#endif  // SKIFF_CORE_BACKENDS_CPU_GEMM_MICROKERNEL_H_
