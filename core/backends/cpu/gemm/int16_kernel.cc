#include "core/backends/cpu/gemm/int16_kernel.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

#define SKIFF_WANTS_VNNI
#include "core/backends/cpu/simd/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/backends/cpu/gemm/int16_kernel.cc"
#include "hwy/foreach_target.h"  // IWYU pragma: keep
// Compiled once for each instruction set from here on.
#include "core/backends/cpu/gemm/tile-inl.h"

HWY_BEFORE_NAMESPACE();
namespace skiff::HWY_NAMESPACE {
namespace {

// AVX-512 without VNNI, and NEON, take as many instructions for integers as for floats.
constexpr bool kIsQuick = HWY_ARCH_X86 && HWY_TARGET != HWY_AVX3 && HWY_TARGET <= HWY_SSE2;

constexpr hn::RebindToSigned<FloatTag> kInt32s;
constexpr hn::Repartition<int16_t, FloatTag> kInt16s;
using Int32s = hn::Vec<decltype(kInt32s)>;
using Int16s = hn::Vec<decltype(kInt16s)>;

// Where the integers of a row begin.
constexpr int64_t kFirstPair = kWidestVector;

// Rounds each product, which must fit in 16 bits, into the lower half of its lane.
HWY_INLINE Int16s RoundedProducts(Vector a, Vector b) {
  return hn::BitCast(kInt16s, hn::MulAdd(a, b, Splat(0x1.8p23)));
}

// The rows of a block's left operand, times the gains.
struct GainedRows {
  explicit GainedRows(const GemmBlock& block)
      : table(block.table),
        rows(block.rows),
        depth(block.layout->depth),
        tap_depth(depth / block.taps),
        gains(block.packed + block.layout->gains_offset()) {}

  // Calls `visit(k, first, second)` for every two vectors. Zeros fill up the end of each piece.
  template <class Visit>
  HWY_INLINE void ForEachTwoVectors(int64_t row, const Visit& visit) const {
    const int64_t whole = tap_depth & -(2 * kLanes);
    const auto left = static_cast<size_t>(tap_depth - whole);
    for (int64_t first = 0; first < depth; first += tap_depth, row += rows) {
      const float* piece = table[row];
      const auto load = [&](int64_t k, auto lanes) HWY_ATTR {
        return hn::Mul(lanes.Load(piece + k), hn::LoadU(kFloats, gains + first + k));
      };
      for (int64_t k = 0; k < whole; k += 2 * kLanes) {
        visit(first + k, load(k, AllLanes()), load(k + kLanes, AllLanes()));
      }
      if (left > kLanes) {
        visit(first + whole, load(whole, AllLanes()),
              load(whole + kLanes, FirstLanes{left - kLanes}));
      } else if (left > 0) {
        visit(first + whole, load(whole, FirstLanes{left}), Splat(0));
      }
    }
  }

  HWY_INLINE float SumOfSquares(int64_t row) const {
    Vector a0 = Splat(0), a1 = a0, b0 = a0, b1 = a0;
    ForEachTwoVectors(row, [&](int64_t, Vector a, Vector b) HWY_ATTR {
      a0 = std::exchange(a1, hn::MulAdd(a, a, a0));
      b0 = std::exchange(b1, hn::MulAdd(b, b, b0));
    });
    return hn::ReduceSum(kFloats, hn::Add(hn::Add(a0, b0), hn::Add(a1, b1)));
  }

  const float* const* table;
  int64_t rows;
  int64_t depth;
  int64_t tap_depth;
  const float* gains;
};

// For a row whose squares overflow. NaN if it has a value that is not finite.
HWY_NOINLINE float LengthInDoubles(GainedRows x, int64_t row) {
  double squares = 0;
  for (int64_t k = 0; k < x.depth; ++k) {
    const double value = x.table[k / x.tap_depth * x.rows + row][k % x.tap_depth] * x.gains[k];
    squares += value * value;
  }
  const auto length = static_cast<float>(std::sqrt(squares));
  return std::isfinite(length) ? length : std::numeric_limits<float>::quiet_NaN();
}

HWY_FLATTEN void RoundRowsOf(const GemmBlock& block, Int16Rows out) {
  const GainedRows x(block);
  const int64_t stride = Int16Rows::Stride(*block.layout);
  const bool is_exact = block.layout->arithmetic == Arithmetic::kExactInt16;
  // What the squares that are too small for a float may come to.
  const Vector lost = Splat(static_cast<float>(x.depth) * std::numeric_limits<float>::min());
  for (int64_t first = 0; first < x.rows; first += kLanes) {
    // Each lane has one row's number.
    const int64_t count = std::min(kLanes, x.rows - first);
    HWY_ALIGN float numbers[kLanes] = {};
    for (int64_t i = 0; i < count; ++i) numbers[i] = x.SumOfSquares(first + i);
    Vector length = hn::Sqrt(hn::Add(hn::Load(kFloats, numbers), lost));
    if (!hn::AllTrue(kFloats, hn::IsFinite(length))) {
      hn::Store(length, kFloats, numbers);
      for (int64_t i = 0; i < count; ++i) {
        if (!std::isfinite(numbers[i])) numbers[i] = LengthInDoubles(x, first + i);
      }
      length = hn::Load(kFloats, numbers);
    }
    // Levels keep their size, but a NaN must still show.
    const Vector scale =
        is_exact ? hn::MulAdd(length, Splat(0), Splat(1)) : hn::Mul(length, Splat(1 / kRowLength));
    HWY_ALIGN float factors[kLanes];
    hn::Store(hn::Div(Splat(1), scale), kFloats, factors);
    hn::Store(scale, kFloats, numbers);

    for (int64_t i = 0; i < count; ++i) {
      float* row = out.data + (first + i) * stride;
      row[0] = numbers[i];
      auto* integers = reinterpret_cast<int16_t*>(row + kFirstPair);
      const Vector factor = Splat(factors[i]);
      x.ForEachTwoVectors(first + i, [&](int64_t k, Vector a, Vector b) HWY_ATTR {
        hn::StoreU(hn::ConcatEven(kInt16s, RoundedProducts(b, factor), RoundedProducts(a, factor)),
                   kInt16s, integers + k);
      });
    }
  }
}

// One panel's part of a block.
struct Strip {
  const float* rows;
  int64_t stride;
  int64_t pairs;
  const float* panel;
  PanelOutput to;
  WeightsAhead ahead = {};
};

// Without VNNI a product takes a register of its own.
constexpr int TileRows(int vectors) {
  return kHas32Registers ? (vectors == kMostVectors ? 6 : 8) : (vectors == kMostVectors ? 3 : 6);
}

// Left to itself, GCC takes a whole step's products first, and runs out of registers.
[[maybe_unused]] HWY_INLINE void AddProducts(Int16s input, Int16s weights, Int32s& sum) {
#if HWY_TARGET == HWY_AVX2 && HWY_COMPILER_GCC_ACTUAL
  Int32s products;
  asm("vpmaddwd %3, %2, %1\n\tvpaddd %1, %0, %0"
      : "+x"(sum.raw), "=&x"(products.raw)
      : "x"(input.raw), "x"(weights.raw));
#else
  Int32s unused = hn::Zero(kInt32s);  // x86 adds both products of a pair to the one sum.
  sum = hn::ReorderWidenMulAccumulate(kInt32s, input, weights, sum, unused);
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_SSE2 && HWY_COMPILER_GCC_ACTUAL
  asm volatile("" : "+v"(sum.raw));
#endif
#endif
}

// Computes rows [begin, end) of a strip, kRows at a time.
template <int kRows, int kVectors>
HWY_FLATTEN HWY_NOINLINE void Tiles(Strip& strip, int64_t begin, int64_t end) {
  constexpr int64_t kWidth = kVectors * kLanes;
  for (int64_t row = begin; row < end; row += kRows) {
    FetchTile<kRows, kVectors>(strip.to, row);
    Int32s totals[kRows][kVectors];
    const float* inputs[kRows];
    Unrolled<kRows>([&](auto r) HWY_ATTR {
      inputs[r] = strip.rows + (row + r) * strip.stride + kFirstPair;
      Unrolled<kVectors>([&](auto v) HWY_ATTR { totals[r][v] = hn::Zero(kInt32s); });
    });
    WeightsAhead ahead = strip.ahead;
    const float* weights = strip.panel + 2 * kWidth;
    const int64_t pairs = strip.pairs;
    int64_t k = 0;
    const auto add_pair = [&](auto which) HWY_ATTR {
      KeepInOneRegister(weights);
      Int16s weight[kVectors];
      Unrolled<kVectors>([&](auto v) HWY_ATTR {
        weight[v] = hn::BitCast(kInt16s, hn::Load(kFloats, weights + v * kLanes));
      });
      Unrolled<kRows>([&](auto r) HWY_ATTR {
        int32_t pair;
        hwy::CopyBytes<sizeof pair>(inputs[r] + k + which, &pair);
        const Int16s input = hn::BitCast(kInt16s, hn::Set(kInt32s, pair));
        Unrolled<kVectors>([&](auto v) HWY_ATTR { AddProducts(input, weight[v], totals[r][v]); });
      });
      weights += kWidth;
    };
    do {
      ahead.Step();
      Unrolled<2>(add_pair);
      k += 2;
    } while (k < pairs);
    strip.ahead.address = ahead.address;

    Sums<kRows, kVectors> sums;
    Unrolled<kRows>([&](auto r) HWY_ATTR {
      const Vector row_scale = Splat(inputs[r][-kFirstPair]);
      Unrolled<kVectors>([&](auto v) HWY_ATTR {
        const float* bias = strip.panel + v * kLanes;
        const Vector sum = hn::ConvertTo(kFloats, totals[r][v]);
        sums[r][v] = hn::MulAdd(hn::Mul(sum, hn::Load(kFloats, bias + kWidth)), row_scale,
                                hn::Load(kFloats, bias));
      });
    });
    StoreTile(sums, strip.to, row);
  }
}

// Whole tiles, and then what is left in lower ones.
template <int kVectors, int kRows = TileRows(kVectors)>
void MultiplyStrip(Strip& strip, int64_t begin, int64_t end) {
  const int64_t whole_end = end - (end - begin) % kRows;
  if (begin < whole_end) Tiles<kRows, kVectors>(strip, begin, whole_end);
  if constexpr (kRows > 1) {
    if (whole_end < end) MultiplyStrip<kVectors, (kRows > 3 ? 2 : 1)>(strip, whole_end, end);
  }
}

template <int kVectors = kMostVectors>
void MultiplyStripOfWidth(int64_t width, Strip& strip, int64_t rows) {
  if constexpr (kVectors > 1) {
    if (width < kVectors * kLanes) return MultiplyStripOfWidth<kVectors - 1>(width, strip, rows);
  }
  strip.ahead = WeightsAhead::Past(strip.panel + (strip.pairs + 2) * width,
                                   2 * sizeof(float) * kVectors * kLanes,
                                   DivideRoundingUp(rows, TileRows(kVectors)));
  MultiplyStrip<kVectors>(strip, 0, rows);
}

void Multiply(const GemmBlock& block, Int16Rows rows) {
  const PanelLayout& layout = *block.layout;
  for (int64_t panel = block.first_panel; panel < block.end_panel; ++panel) {
    Strip strip{rows.data, Int16Rows::Stride(layout), layout.pairs(),
                block.packed + layout.offset(panel), PanelOutput::Of(block, panel)};
    if constexpr (kIsQuick) MultiplyStripOfWidth(layout.width(panel), strip, block.rows);
  }
}

// A row's gain is its length. It moves to the left operand, where each element then is as large as
// its share in the results. So the error is the same however the channels of a model are scaled.
// `gains` start as zeros.
bool FindGains(const PanelLayout& layout, const float* floats, float* gains) {
  for (int64_t panel = 0; panel < layout.panels; ++panel) {
    const int64_t width = layout.width(panel);
    const float* weights = floats + layout.offset(panel) + width;
    for (int64_t k = 0; k < layout.depth; ++k, weights += width) {
      Vector squares = Splat(0);
      for (int64_t c = 0; c < width; c += kLanes) {
        const Vector weight = hn::Load(kFloats, weights + c);
        squares = hn::MulAdd(weight, weight, squares);
      }
      gains[k] += hn::ReduceSum(kFloats, squares);
    }
  }
  for (int64_t k = 0; k < layout.depth; ++k) gains[k] = std::sqrt(gains[k]);
  return std::all_of(gains, gains + layout.depth, [](float gain) { return std::isfinite(gain); });
}

HWY_FLATTEN bool RoundWeightsOf(const PanelLayout& from, const float* floats, const PanelLayout& to,
                                float* integers) {
  float* gains = integers + to.gains_offset();
  std::fill(gains, integers + to.floats(), 0.0F);
  if (!FindGains(from, floats, gains)) return false;
  std::vector<float> inverses(2 * to.pairs());
  for (int64_t k = 0; k < from.depth; ++k) inverses[k] = gains[k] > 0 ? 1 / gains[k] : 0;

  for (int64_t panel = 0; panel < from.panels; ++panel) {
    const int64_t width = from.width(panel);
    for (int64_t c = 0; c < width; c += kLanes) {
      const float* source = floats + from.offset(panel) + c;
      float* target = integers + to.offset(panel) + c;
      const auto weight = [&](int64_t k) HWY_ATTR {
        const int64_t row = 1 + std::min(k, from.depth - 1);
        return hn::Mul(hn::Load(kFloats, source + row * width), Splat(inverses[k]));
      };
      Vector squares = Splat(static_cast<float>(from.depth) * std::numeric_limits<float>::min());
      Vector largest = Splat(0);
      for (int64_t k = 0; k < from.depth; ++k) {
        squares = hn::MulAdd(weight(k), weight(k), squares);
        largest = hn::Max(largest, hn::Abs(weight(k)));
      }
      const Vector scale = hn::Max(hn::Div(hn::Sqrt(squares), Splat(kColumnLength)),
                                   hn::Div(largest, Splat(kRowLength)));
      const Vector factor = hn::Div(Splat(1), scale);
      hn::Store(hn::Load(kFloats, source), kFloats, target);
      hn::Store(scale, kFloats, target + width);
      for (int64_t pair = 0; pair < to.pairs(); ++pair) {
        const Int16s low = RoundedProducts(weight(2 * pair), factor);
        const Int32s high = hn::BitCast(kInt32s, RoundedProducts(weight(2 * pair + 1), factor));
        hn::Store(
            hn::BitCast(kFloats, hn::OddEven(hn::BitCast(kInt16s, hn::ShiftLeft<16>(high)), low)),
            kFloats, target + (2 + pair) * width);
      }
    }
  }
  return true;
}

bool IsQuick() { return kIsQuick; }

}  // namespace
}  // namespace skiff::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace skiff {

HWY_EXPORT(IsQuick);
HWY_EXPORT(RoundRowsOf);
HWY_EXPORT(Multiply);
HWY_EXPORT(RoundWeightsOf);

bool HasQuickInt16() { return HWY_DYNAMIC_DISPATCH(IsQuick)(); }

void RoundRows(const GemmBlock& block, Int16Rows rows) {
  HWY_DYNAMIC_DISPATCH(RoundRowsOf)(block, rows);
}

void MultiplyInt16Block(const GemmBlock& block, Int16Rows rows) {
  HWY_DYNAMIC_DISPATCH(Multiply)(block, rows);
}

bool RoundWeights(const PanelLayout& from, const float* floats, const PanelLayout& to,
                  float* integers) {
  return HWY_DYNAMIC_DISPATCH(RoundWeightsOf)(from, floats, to, integers);
}

}  // namespace skiff
#endif
