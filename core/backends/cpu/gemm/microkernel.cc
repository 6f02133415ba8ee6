#include "core/backends/cpu/gemm/microkernel.h"

#include <algorithm>
#include <array>
#include <utility>

#include "core/backends/cpu/simd/targets.h"
#include "core/base/arithmetic.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/backends/cpu/gemm/microkernel.cc"
#include "hwy/foreach_target.h"  // IWYU pragma: keep
// Compiled once for each instruction set from here on.
#include "core/backends/cpu/gemm/tile-inl.h"

HWY_BEFORE_NAMESPACE();
namespace skiff::HWY_NAMESPACE {
namespace {

// A tile's sums, one row of weights and one input element must fit in the registers together. With
// 16 of them that allows 6 x 2 or 4 x 3 vectors, and with 32, 8 x 3 or 6 x 4.
constexpr int TileRows(int vectors) {
  return (kHas32Registers ? 8 : 6) - (vectors == kMostVectors ? 2 : 0);
}

PanelLayout Layout(int64_t depth, int64_t columns) {
  const int64_t vectors = DivideRoundingUp(columns, kLanes);
  // A panel of one vector cannot keep the multipliers busy, so it joins its neighbour if it can.
  const bool merges =
      vectors > kUsualVectors && vectors % kUsualVectors + kUsualVectors <= kMostVectors;
  PanelLayout layout{depth, columns, vectors * kLanes, kUsualVectors * kLanes,
                     merges ? vectors / kUsualVectors : DivideRoundingUp(vectors, kUsualVectors)};
  layout.tile_rows = TileRows(static_cast<int>(layout.width(0) / kLanes));
  return layout;
}

// One panel's part of a block, for some of the depth.
struct Strip {
  const float* const* table;
  int64_t table_stride;
  int64_t taps;
  // The elements of each piece that are multiplied.
  int64_t first_k;
  int64_t end_k;
  const float* weights;
  // What the sums start from: the biases, with a stride of 0, or the sums so far.
  const float* initial;
  int64_t initial_stride;
  PanelOutput to;
  WeightsAhead ahead = {};
};

// Computes rows [begin, end) of a strip, kRows at a time.
template <int kRows, int kVectors>
HWY_FLATTEN HWY_NOINLINE void Tiles(Strip& strip, int64_t begin, int64_t end) {
  for (int64_t row = begin; row < end; row += kRows) {
    FetchTile<kRows, kVectors>(strip.to, row);
    Sums<kRows, kVectors> sums;
    ForEachSum(sums, strip.initial + row * strip.initial_stride, strip.initial_stride, AllLanes(),
               [](Vector& sum, const float* at, auto) HWY_ATTR { sum = hn::Load(kFloats, at); });
    WeightsAhead ahead = strip.ahead;
    const float* weights = strip.weights;
    const float* const* pieces = strip.table + row;
    for (int64_t taps = strip.taps; taps > 0; --taps, pieces += strip.table_stride) {
      const float* inputs[kRows];
      HWY_UNROLL(8)
      for (int r = 0; r < kRows; ++r) inputs[r] = pieces[r];
      for (int64_t k = strip.first_k; k < strip.end_k; ++k) {
        if constexpr (kVectors > 1) ahead.Step();
        KeepInOneRegister(weights);
        Vector weight[kVectors];
        HWY_UNROLL(4)
        for (int v = 0; v < kVectors; ++v, weights += kLanes)
          weight[v] = hn::Load(kFloats, weights);
        Unrolled<kRows>([&](auto r) HWY_ATTR {
          const Vector input = Splat(inputs[r][k]);
          Unrolled<kVectors>(
              [&](auto v) HWY_ATTR { sums[r][v] = hn::MulAdd(input, weight[v], sums[r][v]); });
        });
      }
    }
    strip.ahead.address = ahead.address;
    StoreTile(sums, strip.to, row);
  }
}

// Whole tiles, and then what is left in tiles of half the height, and so on.
template <int kVectors, int kRows = TileRows(kVectors)>
void MultiplyStrip(Strip& strip, int64_t begin, int64_t end) {
  const int64_t whole_end = end - (end - begin) % kRows;
  if (begin < whole_end) Tiles<kRows, kVectors>(strip, begin, whole_end);
  if constexpr (kRows > 1) {
    if (whole_end < end) MultiplyStrip<kVectors, kRows == 6 ? 4 : kRows / 2>(strip, whole_end, end);
  }
}

template <int kVectors = kMostVectors>
void MultiplyStripOfWidth(int64_t width, Strip& strip, int64_t rows) {
  if constexpr (kVectors > 1) {
    if (width < kVectors * kLanes) return MultiplyStripOfWidth<kVectors - 1>(width, strip, rows);
  }
  const int64_t floats = strip.taps * (strip.end_k - strip.first_k) * width;
  strip.ahead = WeightsAhead::Past(strip.weights + floats, sizeof(float) * kVectors * kLanes,
                                   DivideRoundingUp(rows, TileRows(kVectors)));
  MultiplyStrip<kVectors>(strip, 0, rows);
}

// A deep panel is taken a slice at a time, each of which meets every row while it is in the cache.
constexpr int64_t kSliceFloats = 32 << 10;

HWY_NOINLINE void MultiplyInSlices(int64_t width, const Strip& whole, int64_t rows) {
  static const CpuEpilogue kNone;
  HWY_ALIGN float sums[kMostBlockRows * kMostVectors * kLanes];
  const int64_t depth = whole.end_k;
  const int64_t k_step = DivideRoundingUp(depth, DivideRoundingUp(depth * width, kSliceFloats));
  const int64_t tap_step = std::max<int64_t>(kSliceFloats / (depth * width), 1);
  for (int64_t tap = 0; tap < whole.taps; tap += tap_step) {
    for (int64_t k = 0; k < depth; k += k_step) {
      Strip slice = whole;
      slice.table += tap * whole.table_stride;
      slice.taps = std::min(tap_step, whole.taps - tap);
      slice.first_k = k;
      slice.end_k = std::min(k + k_step, depth);
      slice.weights += (tap * depth + k) * width;
      if (slice.weights != whole.weights) {
        slice.initial = sums;
        slice.initial_stride = width;
      }
      if (tap + slice.taps < whole.taps || slice.end_k < depth) {
        slice.to = {{sums, nullptr, &kNone}, width, width, /*is_fetched=*/false};
      }
      MultiplyStripOfWidth(width, slice, rows);
    }
  }
}

void Multiply(const GemmBlock& block) {
  const PanelLayout& layout = *block.layout;
  const int64_t tap_depth = block.taps == 1 ? layout.depth : layout.depth / block.taps;
  for (int64_t panel = block.first_panel; panel < block.end_panel; ++panel) {
    const int64_t width = layout.width(panel);
    const float* biases = block.packed + layout.offset(panel);
    Strip strip{.table = block.table,
                .table_stride = block.rows,
                .taps = block.taps,
                .first_k = 0,
                .end_k = tap_depth,
                .weights = biases + width,
                .initial = biases,
                .initial_stride = 0,
                .to = PanelOutput::Of(block, panel)};
    if (layout.depth * width > kSliceFloats) {
      MultiplyInSlices(width, strip, block.rows);
    } else {
      MultiplyStripOfWidth(width, strip, block.rows);
    }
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

void MultiplyFloatBlock(const GemmBlock& block) { HWY_DYNAMIC_DISPATCH(Multiply)(block); }

void ApplyEpilogue(const float* results, int64_t count, const FusedOutput& out) {
  HWY_DYNAMIC_DISPATCH(Activate)(results, count, out);
  out.epilogue->ApplyTail(out.data, count);
}

}  // namespace skiff
#endif
