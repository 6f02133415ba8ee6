#include "core/backends/cpu/gemm/gemm.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "core/backends/cpu/gemm/int16_kernel.h"
#include "core/base/os.h"

namespace skiff {
namespace {

// Each panel of weights meets every row of a block before the next panel does. So the block's
// inputs must stay in the second-level cache, and when the weights are small, its outputs should
// stay in the first until all their columns are written.
int64_t BlockRows(const PanelLayout& layout) {
  constexpr int64_t kSmallWeights = 16 << 10;
  constexpr int64_t kNearFloats = 4 << 10;
  const bool is_small = layout.floats() <= kSmallWeights;
  const int64_t rows = is_small ? kNearFloats / (layout.depth + layout.columns)
                                : os::CoreCacheBytes() / 4 / (sizeof(float) * layout.panel_rows());
  return std::clamp(rows / kRowGranule * kRowGranule, (is_small ? 1 : 4) * kRowGranule,
                    kMostBlockRows);
}

// Into how many blocks the rows of each product are cut. Where there are enough, each thread gets
// the same share of them: it has those rows in its cache from the layer before.
int64_t CountRowBlocks(const Gemm& gemm, int threads) {
  // With fewer rows than this, a thread would wait for the weights, all of which it must read.
  constexpr int64_t kLeastRowsPerThread = 48;
  const PanelLayout& layout = gemm.weights.layout();
  const int64_t blocks =
      std::max(gemm.rows / BlockRows(layout), DivideRoundingUp(gemm.rows, kMostBlockRows));
  const int64_t least = layout.panels < 2 * threads ? layout.tile_rows : kLeastRowsPerThread;
  const int64_t sharers = threads / std::gcd(gemm.weights.count(), threads);
  return gemm.rows >= least * sharers ? RoundUp(blocks, sharers) : blocks;
}

void PointAtStridedRows(const float* x, int64_t rows, int64_t stride, const float** table) {
  for (int64_t row = 0; row < rows; ++row) table[row] = x + row * stride;
}

// With integers, the block's rows must have been rounded into `scratch`.
void MultiplyBlock(const GemmBlock& block, float* scratch) {
  const PanelLayout& layout = *block.layout;
  layout.has_integers() ? MultiplyInt16Block(block, {scratch}) : MultiplyFloatBlock(block);
  const CpuEpilogue& epilogue = *block.out.epilogue;
  if (epilogue.tail == nullptr) return;
  const int64_t first = layout.first_column(block.first_panel);
  const int64_t columns =
      (block.end_panel == layout.panels ? layout.columns : layout.first_column(block.end_panel)) -
      first;
  if (columns == block.out_stride) return epilogue.ApplyTail(block.out.data, block.rows * columns);
  for (int64_t row = 0; row < block.rows; ++row) {
    epilogue.ApplyTail(block.out.data + row * block.out_stride + first, columns);
  }
}

}  // namespace

int64_t ScratchFloats(const PanelLayout& layout, int64_t rows) {
  return layout.has_integers() ? std::min(rows, kMostBlockRows) * Int16Rows::Stride(layout) : 0;
}

absl::Status Gemm::Run(CpuContext& context, PointAtRows point) const {
  const PanelLayout& layout = weights.layout();
  if (rows == 0 || layout.panels == 0 || weights.count() == 0) return absl::OkStatus();
  const int64_t row_blocks = CountRowBlocks(*this, context.threads());
  // Blocks of nearly equal height: a last one of a few rows would read all the weights for little.
  // Whole granules suit the tiles of every panel, but would share a few rows unevenly.
  const bool is_short = context.threads() > 1 && rows < 8 * kRowGranule * context.threads();
  const int64_t unit = is_short ? layout.tile_rows : kRowGranule;
  const int64_t units = DivideRoundingUp(rows, unit);
  const auto first_row = [&](int64_t block) {
    return std::min(units * block / row_blocks * unit, rows);
  };
  const int64_t block_rows = DivideRoundingUp(units, row_blocks) * unit;
  // With too few blocks to balance the threads, the columns are cut as well.
  const int64_t wanted_tasks = context.threads() == 1 ? 1 : 8 * context.threads();
  const int64_t bands =
      std::min(layout.panels, DivideRoundingUp(wanted_tasks, row_blocks * weights.count()));

  SKIFF_ASSIGN_OR_RETURN(const auto tables,
                         context.ScratchPerThread<const float*>(taps * block_rows));
  SKIFF_ASSIGN_OR_RETURN(const auto scratch,
                         context.ScratchPerThread<float>(ScratchFloats(layout, block_rows)));
  // For each thread, the block whose rows are in its table and its scratch.
  std::array<int64_t, ThreadPool::kMaxThreads> prepared;
  std::fill_n(prepared.begin(), context.threads(), -1);
  const int64_t cycles = std::min(rows, block_rows) * (layout.floats() / bands) / 12;
  context.ParallelRanges(
      weights.count() * row_blocks * bands, cycles, [&](int64_t begin, int64_t end, int thread) {
        // A range may start and end within a block's bands; those it has of one block run together.
        for (int64_t task = begin; task < end;) {
          const int64_t first_band = task % bands;
          const int64_t end_band = std::min(bands, first_band + end - task);
          const int64_t number = task / bands;
          const int64_t index = number / row_blocks;
          const int64_t row = first_row(number % row_blocks);
          const int64_t count = first_row(number % row_blocks + 1) - row;
          task += end_band - first_band;
          if (count == 0) continue;
          const GemmBlock block{.rows = count,
                                .taps = taps,
                                .table = tables[thread],
                                .layout = &layout,
                                .packed = weights.matrix(index),
                                .first_panel = layout.panels * first_band / bands,
                                .end_panel = layout.panels * end_band / bands,
                                .out = out.At(index * out_batch_stride + row * out_stride),
                                .out_stride = out_stride};
          if (std::exchange(prepared[thread], number) != number) {
            point(index, row, count, thread, tables[thread]);
            if (layout.has_integers()) RoundRows(block, {scratch[thread]});
          }
          MultiplyBlock(block, scratch[thread]);
        }
      });
  return absl::OkStatus();
}

absl::Status Gemm::Run(CpuContext& context, const float* x, int64_t stride,
                       int64_t batch_stride) const {
  return Run(
      context, [&](int64_t index, int64_t first_row, int64_t count, int, const float** table) {
        PointAtStridedRows(x + index * batch_stride + first_row * stride, count, stride, table);
      });
}

void MultiplyRows(const float* x, int64_t rows, int64_t stride, const PackedMatrices& weights,
                  int64_t index, const FusedOutput& out, int64_t out_stride, float* scratch) {
  const PanelLayout& layout = weights.layout();
  const int64_t block_rows = BlockRows(layout);
  std::array<const float*, kMostBlockRows> table;
  for (int64_t row = 0; row < rows; row += block_rows) {
    const int64_t count = std::min(block_rows, rows - row);
    PointAtStridedRows(x + row * stride, count, stride, table.data());
    const GemmBlock block{count,
                          1,
                          table.data(),
                          &layout,
                          weights.matrix(index),
                          0,
                          layout.panels,
                          out.At(row * out_stride),
                          out_stride};
    if (layout.has_integers()) RoundRows(block, {scratch});
    MultiplyBlock(block, scratch);
  }
}

}  // namespace skiff
