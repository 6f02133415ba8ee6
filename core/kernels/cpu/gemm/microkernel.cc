#include "core/kernels/cpu/gemm/microkernel.h"

#include <algorithm>
#include <array>
#include <utility>

#include "core/base/arithmetic.h"
#include "core/kernels/cpu/simd/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/cpu/gemm/microkernel.cc"
#include "hwy/foreach_target.h"  // IWYU pragma: keep
// Compiled once for each instruction set from here on.
#include "core/kernels/cpu/gemm/epilogue-inl.h"

HWY_BEFORE_NAMESPACE();
namespace skiff::HWY_NAMESPACE {
namespace {

// A tile's sums, one row of weights and one input element must fit in the registers together. With
// 16 of them that allows 6 x 2 or 4 x 3 vectors, and with 32, 6 x 4.
constexpr bool kHas32Registers = HWY_TARGET <= HWY_AVX3 || HWY_ARCH_ARM_A64;
constexpr int kUsualVectors = kHas32Registers ? 4 : 2;
constexpr int kMostVectors = kHas32Registers ? 4 : 3;
constexpr int TileRows(int vectors) { return kHas32Registers || vectors < 3 ? 6 : 4; }

PanelLayout Layout(int64_t depth, int64_t columns) {
  const int64_t vectors = DivideRoundingUp(columns, kLanes);
  // A panel of one vector cannot keep the multipliers busy, so it joins its neighbour if it can.
  const bool merges =
      vectors > kUsualVectors && vectors % kUsualVectors + kUsualVectors <= kMostVectors;
  return {depth, columns, vectors * kLanes, kUsualVectors * kLanes,
          merges ? vectors / kUsualVectors : DivideRoundingUp(vectors, kUsualVectors)};
}

// One panel's part of a block.
struct Strip {
  const float* const* table;
  int64_t table_stride;
  int64_t taps;
  int64_t tap_depth;
  const float* panel;
  // Fewer than the panel's width at the right edge of the matrix.
  int64_t columns;
  FusedOutput out;
  int64_t out_stride;
};

template <int kRows, int kVectors>
HWY_INLINE void StoreTile(Vector (&sums)[kRows][kVectors], const Strip& strip, int64_t first_row) {
  const FusedOutput out = strip.out.At(first_row * strip.out_stride);
  const int64_t stride = strip.out_stride;
  const auto for_each_sum = [&](const auto& visit) HWY_ATTR {
    HWY_UNROLL(8)
    for (int r = 0; r < kRows; ++r) {
      HWY_UNROLL(4)
      for (int v = 0; v < kVectors; ++v) visit(sums[r][v], r, v * kLanes);
    }
  };
  if (HWY_UNLIKELY(strip.columns < kVectors * kLanes)) {
    HWY_ALIGN float spilled[kRows][kVectors * kLanes];
    for_each_sum([&](Vector& sum, int r, int64_t c)
                     HWY_ATTR { hn::Store(sum, kFloats, &spilled[r][c]); });
    for (int r = 0; r < kRows; ++r) Activate(spilled[r], strip.columns, out.At(r * stride));
    return;
  }
  if (out.residual != nullptr) {
    for_each_sum([&](Vector& sum, int r, int64_t c) HWY_ATTR {
      sum = hn::Add(sum, hn::LoadU(kFloats, out.residual + r * stride + c));
    });
  }
  WithActivation(*out.epilogue, [&](const auto& activation) HWY_ATTR {
    for_each_sum([&](Vector& sum, int r, int64_t c)
                     HWY_ATTR { hn::StoreU(activation(sum), kFloats, out.data + r * stride + c); });
  });
}

// Computes rows [begin, end) of a strip, kRows at a time.
template <int kRows, int kVectors>
HWY_FLATTEN HWY_NOINLINE void Tiles(const Strip& strip, int64_t begin, int64_t end) {
  for (int64_t row = begin; row < end; row += kRows) {
    const float* weights = strip.panel;
    Vector sums[kRows][kVectors];
    HWY_UNROLL(4)
    for (int v = 0; v < kVectors; ++v, weights += kLanes) {
      HWY_UNROLL(8)
      for (int r = 0; r < kRows; ++r) sums[r][v] = hn::Load(kFloats, weights);
    }
    const float* const* pieces = strip.table + row;
    for (int64_t tap = 0; tap < strip.taps; ++tap, pieces += strip.table_stride) {
      const float* inputs[kRows];
      HWY_UNROLL(8)
      for (int r = 0; r < kRows; ++r) inputs[r] = pieces[r];
      for (int64_t k = 0; k < strip.tap_depth; ++k) {
        Vector weight[kVectors];
        HWY_UNROLL(4)
        for (int v = 0; v < kVectors; ++v, weights += kLanes)
          weight[v] = hn::Load(kFloats, weights);
        HWY_UNROLL(8)
        for (int r = 0; r < kRows; ++r) {
          const Vector input = Splat(inputs[r][k]);
          HWY_UNROLL(4)
          for (int v = 0; v < kVectors; ++v) sums[r][v] = hn::MulAdd(input, weight[v], sums[r][v]);
        }
      }
    }
    StoreTile(sums, strip, row);
  }
}

// Whole tiles, and then what is left in tiles of half the height, and so on.
template <int kVectors, int kRows = TileRows(kVectors)>
void MultiplyStrip(const Strip& strip, int64_t begin, int64_t end) {
  const int64_t whole_end = end - (end - begin) % kRows;
  if (begin < whole_end) Tiles<kRows, kVectors>(strip, begin, whole_end);
  if constexpr (kRows > 1) {
    if (whole_end < end) MultiplyStrip<kVectors, kRows == 6 ? 4 : kRows / 2>(strip, whole_end, end);
  }
}

template <int kVectors = kMostVectors>
void MultiplyStripOfWidth(int64_t width, const Strip& strip, int64_t rows) {
  if constexpr (kVectors > 1) {
    if (width < kVectors * kLanes) return MultiplyStripOfWidth<kVectors - 1>(width, strip, rows);
  }
  MultiplyStrip<kVectors>(strip, 0, rows);
}

void Multiply(const GemmBlock& block) {
  const PanelLayout& layout = *block.layout;
  const int64_t tap_depth = layout.depth / block.taps;
  const int64_t first_column = layout.first_column(block.first_panel);
  int64_t column = first_column;
  for (int64_t panel = block.first_panel; panel < block.end_panel; ++panel) {
    const int64_t columns = std::min(layout.width(panel), layout.columns - column);
    MultiplyStripOfWidth(
        layout.width(panel),
        {block.table, block.rows, block.taps, tap_depth, block.packed + layout.offset(panel),
         columns, block.out.At(column), block.out_stride},
        block.rows);
    column += columns;
  }
  const Epilogue& epilogue = *block.out.epilogue;
  if (epilogue.tail == nullptr) return;
  const int64_t columns = column - first_column;
  if (columns == block.out_stride) return epilogue.ApplyTail(block.out.data, block.rows * columns);
  for (int64_t row = 0; row < block.rows; ++row) {
    epilogue.ApplyTail(block.out.data + row * block.out_stride + first_column, columns);
  }
}

}  // namespace
}  // namespace skiff::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace skiff {

HWY_EXPORT(Layout);
HWY_EXPORT(Multiply);
HWY_EXPORT(Activate);

PanelLayout PanelLayout::For(int64_t depth, int64_t columns) {
  return HWY_DYNAMIC_DISPATCH(Layout)(depth, columns);
}

void MultiplyBlock(const GemmBlock& block) { HWY_DYNAMIC_DISPATCH(Multiply)(block); }

void ApplyEpilogue(const float* results, int64_t count, const FusedOutput& out) {
  HWY_DYNAMIC_DISPATCH(Activate)(results, count, out);
  out.epilogue->ApplyTail(out.data, count);
}

}  // namespace skiff
#endif
