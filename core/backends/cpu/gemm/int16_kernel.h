// Matrix products in 16-bit integers, of which x86 multiplies twice as many at a time as floats.
#ifndef SKIFF_CORE_BACKENDS_CPU_GEMM_INT16_KERNEL_H_
#define SKIFF_CORE_BACKENDS_CPU_GEMM_INT16_KERNEL_H_

#include "core/backends/cpu/gemm/microkernel.h"

namespace skiff {

// A row is scaled to the first Euclidean length, and a column to at most the second. No sum of
// products exceeds the product of the lengths, so none leaves 32 bits.
inline constexpr float kRowLength = 32'000;
inline constexpr float kColumnLength = 64'000;
// The largest level of a quantised operand, and the depth at which their sums still fit.
inline constexpr int kLargestLevel = 255;
inline constexpr int64_t kMostInt16Depth = 1 << 15;

// Whether this instruction set multiplies integers faster than floats. If not, the functions below
// must not be called.
bool HasQuickInt16();

// The rows of a block's left operand, as integers, in memory that the caller lends.
struct Int16Rows {
  // A row has its scale, and then its pairs of integers, with room for a vector to run past them.
  static int64_t Stride(const PanelLayout& layout) {
    return RoundUp(layout.pairs(), kWidestVector) + 2 * kWidestVector;
  }

  float* data;
};

// A row that has NaN or infinity gives NaN in every column.
void RoundRows(const GemmBlock& block, Int16Rows rows);

// As MultiplyFloatBlock, for rows that RoundRows has made from the same block.
void MultiplyInt16Block(const GemmBlock& block, Int16Rows rows);

// Rounds a packed matrix of floats for kRoundedInt16. Returns false if it has a weight that is not
// finite, or nearly so.
bool RoundWeights(const PanelLayout& from, const float* floats, const PanelLayout& to,
                  float* integers);

}  // namespace skiff

#endif  // SKIFF_CORE_BACKENDS_CPU_GEMM_INT16_KERNEL_H_
