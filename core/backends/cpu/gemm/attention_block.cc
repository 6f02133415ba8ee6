#include "core/backends/cpu/gemm/attention_block.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "core/backends/common/softmax_rules.h"
#include "core/backends/cpu/movement/copy_block.h"
#include "core/backends/cpu/normalization/softmax.h"
#include "core/backends/cpu/simd/targets.h"
#include "core/base/arithmetic.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/backends/cpu/gemm/attention_block.cc"
#include "hwy/foreach_target.h"  // IWYU pragma: keep
// Compiled once for each instruction set from here on.
#include "core/backends/cpu/simd/math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace skiff::HWY_NAMESPACE {
namespace {

constexpr int kMostVectors = 3;

// A tile's sums, one row of the panel and one element of the matrix must fit in the registers.
constexpr int TileRows(int vectors) { return kHas32Registers || vectors == 1 ? 8 : 4; }

// Replaces each x with e^x. It lies from softmax::kLeastExponent to 0, so nothing can overflow or
// become subnormal. The vectors go through each step together, which hides its latency.
template <int kVectors>
HWY_INLINE void ExpOfDistances(Vector (&x)[kVectors]) {
  const Vector log2e = Splat(std::numbers::log2e_v<float>);
  // Adding this rounds to a whole number, which the low bits then hold with an exponent's bias.
  const Vector shifter = Splat(0x1.8p23F + 127);
  // A minimax fit to 2^f for f from -1/2 to 1/2, within 1e-7, from the highest power down.
  constexpr int kTerms = 6;
  constexpr float kFit[kTerms] = {0.00132647272F, 0.00967151281F, 0.0555073374F,
                                  0.240222421F,   0.693146978F,   1};
  Vector shifted[kVectors];
  Vector power[kVectors];
  HWY_UNROLL(3)
  for (int v = 0; v < kVectors; ++v) shifted[v] = hn::MulAdd(x[v], log2e, shifter);
  HWY_UNROLL(3)
  for (int v = 0; v < kVectors; ++v) {
    x[v] = hn::MulAdd(x[v], log2e, hn::Sub(shifter, shifted[v]));
    power[v] = Splat(kFit[0]);
  }
  HWY_UNROLL(15)
  for (int i = kVectors; i < kTerms * kVectors; ++i) {
    power[i % kVectors] =
        hn::MulAdd(power[i % kVectors], x[i % kVectors], Splat(kFit[i / kVectors]));
  }
  const hn::RebindToSigned<FloatTag> integers;
  HWY_UNROLL(3)
  for (int v = 0; v < kVectors; ++v) {
    const auto exponent = hn::ShiftLeft<23>(hn::BitCast(integers, shifted[v]));
    x[v] = hn::Mul(power[v], hn::BitCast(kFloats, exponent));
  }
}

// Multiplies rows [row, end) of `left` by a panel of `depth` rows, each of kVectors vectors. The
// sums start from `start(row, vector)`. `finish(row, vector, sums)` takes a column of each tile.
template <int kVectors, int kRows = TileRows(kVectors), class Start, class Finish>
HWY_INLINE void Multiply(const StridedMatrix& left, int64_t row, int64_t end, int64_t depth,
                         const float* panel, const Start& start, const Finish& finish) {
  const int64_t row_stride = left.row_stride;
  const int64_t column_stride = left.column_stride;
  for (; row + kRows <= end; row += kRows) {
    Vector sums[kVectors][kRows];
    HWY_UNROLL(24)
    for (int i = 0; i < kRows * kVectors; ++i) {
      sums[i % kVectors][i / kVectors] = start(row + i / kVectors, i % kVectors);
    }
    const float* column = left.at(row, 0);
    const float* const last = panel + depth * kVectors * kLanes;
    HWY_UNROLL(2)
    for (const float* right = panel; right != last;
         right += kVectors * kLanes, column += column_stride) {
      KeepInOneRegister(column);
      Vector factors[kVectors];
      HWY_UNROLL(3)
      for (int v = 0; v < kVectors; ++v) factors[v] = hn::Load(kFloats, right + v * kLanes);
      HWY_UNROLL(8)
      for (int r = 0; r < kRows; ++r) {
        const Vector element = Splat(column[r * row_stride]);
        HWY_UNROLL(3)
        for (int v = 0; v < kVectors; ++v) sums[v][r] = hn::MulAdd(element, factors[v], sums[v][r]);
      }
    }
    HWY_UNROLL(3)
    for (int v = 0; v < kVectors; ++v) finish(row, v, sums[v]);
  }
  if constexpr (kRows > 1)
    Multiply<kVectors, kRows / 2>(left, row, end, depth, panel, start, finish);
}

// The queries, the scores and the results are panels: transposed, with a column for each query.
template <int kVectors>
class Panels {
 public:
  Panels(const AttentionBlock& block, float* scratch)
      : block_(block),
        queries_(scratch),
        scores_(queries_ + block.depth * kWidth),
        results_(scores_ + block.keys * kWidth),
        line_(results_ + block.value_depth * kWidth) {}

  void Run() {
    const AttentionBlock& b = block_;
    if (b.queries < kWidth) std::fill(queries_, results_, 0.0F);
    Transpose(b.q, b.depth, queries_);
    for (float* q = queries_; q != scores_; q += kLanes) {
      hn::Store(hn::Mul(hn::Load(kFloats, q), Splat(b.scale)), kFloats, q);
    }
    Score();
    for (int v = 0; v < kVectors; ++v) hn::Store(Splat(0), kFloats, totals_ + v * kLanes);
    Mix(/*raises=*/true);
    const bool are_finite = Divide();
    CopyFloats(b.queries, b.value_depth, results_, {1, kWidth}, b.out, {b.out_stride, 1});
    if (!are_finite) RedoWhatIsNotFinite();
  }

 private:
  static constexpr int64_t kWidth = kVectors * kLanes;

  static float* At(float* panel, int64_t row, int vector) {
    return panel + row * kWidth + vector * kLanes;
  }

  void Transpose(const StridedMatrix& from, int64_t columns, float* panel) const {
    if (columns == 0) return;
    CopyFloats(columns, block_.queries, from.data, {from.column_stride, from.row_stride}, panel,
               {kWidth, 1});
  }

  // Fills the scores, and finds each query's largest.
  HWY_FLATTEN HWY_NOINLINE void Score() {
    const AttentionBlock& b = block_;
    std::fill_n(largest_, kWidth, -std::numeric_limits<float>::infinity());
    float* const scores = scores_;
    const auto score_with = [&](const auto& mask) HWY_ATTR {
      Multiply<kVectors>(
          b.k, 0, b.keys, b.depth, queries_, [](int64_t, int) HWY_ATTR { return Splat(0); },
          [&]<int kRows>(int64_t key, int v, const Vector(&products)[kRows]) HWY_ATTR {
            Vector most = hn::Load(kFloats, At(largest_, 0, v));
            HWY_UNROLL(8)
            for (int r = 0; r < kRows; ++r) {
              const Vector score = hn::Add(products[r], mask(key + r, v));
              hn::Store(score, kFloats, At(scores, key + r, v));
              most = hn::Max(most, score);
            }
            hn::Store(most, kFloats, At(largest_, 0, v));
          });
    };
    if (const StridedMatrix mask = b.mask; mask.row_stride == 0) {
      score_with([&](int64_t key, int) HWY_ATTR { return Splat(*mask.at(0, key)); });
    } else {
      Transpose(mask, b.keys, scores);
      score_with([&](int64_t key, int v)
                     HWY_ATTR { return hn::Load(kFloats, At(scores, key, v)); });
    }
  }

  // Turns some keys' scores into weights, and adds those to the totals. A total becomes NaN if a
  // score is, or if the largest is infinite.
  HWY_FLATTEN HWY_NOINLINE void Raise(int64_t first, int64_t end) {
    Vector totals[kVectors];
    HWY_UNROLL(3)
    for (int v = 0; v < kVectors; ++v) totals[v] = Splat(0);
    float* const last = At(scores_, end, 0);
    for (float* row = At(scores_, first, 0); row != last; row += kWidth) {
      Vector x[kVectors];
      HWY_UNROLL(3)
      for (int v = 0; v < kVectors; ++v) {
        x[v] = hn::Sub(hn::Load(kFloats, At(row, 0, v)), hn::Load(kFloats, At(largest_, 0, v)));
        x[v] = SimdMath::Max(x[v], Splat(softmax::kLeastExponent));
      }
      ExpOfDistances(x);
      HWY_UNROLL(3)
      for (int v = 0; v < kVectors; ++v) {
        hn::Store(x[v], kFloats, At(row, 0, v));
        totals[v] = hn::Add(totals[v], x[v]);
      }
    }
    HWY_UNROLL(3)
    for (int v = 0; v < kVectors; ++v) {
      hn::Store(hn::Add(totals[v], hn::Load(kFloats, At(totals_, 0, v))), kFloats,
                At(totals_, 0, v));
    }
  }

  // Sums the values by their weights. If `raises`, the weights are still scores.
  HWY_FLATTEN HWY_NOINLINE void Mix(bool raises) {
    // So many keys' weights and values stay in the first-level cache.
    constexpr int64_t kSlice = 64;
    const AttentionBlock& b = block_;
    float* const results = results_;
    std::fill_n(results, b.value_depth * kWidth, 0.0F);
    for (int64_t first = 0; first < b.keys; first += kSlice) {
      const int64_t count = std::min(kSlice, b.keys - first);
      if (raises) Raise(first, first + count);
      Multiply<kVectors>(
          {b.v.at(first, 0), b.v.column_stride, b.v.row_stride}, 0, b.value_depth, count,
          At(scores_, first, 0),
          [&](int64_t row, int v) HWY_ATTR { return hn::Load(kFloats, At(results, row, v)); },
          [&]<int kRows>(int64_t row, int v, const Vector(&sums)[kRows]) HWY_ATTR {
            HWY_UNROLL(8)
            for (int r = 0; r < kRows; ++r) hn::Store(sums[r], kFloats, At(results, row + r, v));
          });
    }
  }

  // Divides the results by the totals. Returns whether all are finite, and leaves NaN as the total
  // of each query that has one that is not.
  bool Divide() {
    for (int v = 0; v < kVectors; ++v) {
      Vector total = hn::Load(kFloats, At(totals_, 0, v));
      const Vector factor = hn::Div(Splat(1), total);
      for (int64_t row = 0; row < block_.value_depth; ++row) {
        const Vector result = hn::Mul(hn::Load(kFloats, At(results_, row, v)), factor);
        hn::Store(result, kFloats, At(results_, row, v));
        total = hn::Add(total, hn::Sub(result, result));
      }
      hn::Store(total, kFloats, At(totals_, 0, v));
    }
    return std::none_of(totals_, totals_ + block_.queries,
                        [](float total) { return std::isnan(total); });
  }

  // The softmax op's own code knows what Paddle makes of NaN and the infinities, and weights that
  // sum to one cannot overflow.
  void RedoWhatIsNotFinite() {
    const AttentionBlock& b = block_;
    Score();
    for (int64_t query = 0; query < b.queries; ++query) {
      CopyFloats(1, b.keys, scores_ + query, {0, kWidth}, line_, {0, 1});
      SoftmaxInPlace(line_, b.keys);
      CopyFloats(1, b.keys, line_, {0, 1}, scores_ + query, {0, kWidth});
    }
    Mix(/*raises=*/false);
    for (int64_t query = 0; query < b.queries; ++query) {
      if (!std::isnan(totals_[query])) continue;
      CopyFloats(1, b.value_depth, results_ + query, {0, kWidth}, b.out + query * b.out_stride,
                 {0, 1});
    }
  }

  const AttentionBlock& block_;
  float* const queries_;
  float* const scores_;
  float* const results_;
  // Room for one query's scores.
  float* const line_;
  // For each query.
  HWY_ALIGN float largest_[kWidth];
  HWY_ALIGN float totals_[kWidth];
};

int64_t Lanes() { return kLanes; }

void Attend(const AttentionBlock& block, float* scratch) {
  if (block.queries <= kLanes) return Panels<1>(block, scratch).Run();
  if (block.queries <= 2 * kLanes) return Panels<2>(block, scratch).Run();
  Panels<kMostVectors>(block, scratch).Run();
}

int64_t MostQueriesInBlock() { return kMostVectors * kLanes; }

}  // namespace
}  // namespace skiff::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace skiff {
namespace {

HWY_EXPORT(Lanes);
HWY_EXPORT(MostQueriesInBlock);
HWY_EXPORT(Attend);

}  // namespace

int64_t AttentionBlock::MostQueries() { return HWY_DYNAMIC_DISPATCH(MostQueriesInBlock)(); }

int64_t AttentionBlock::scratch_floats() const {
  return (depth + keys + value_depth) * RoundUp(queries, HWY_DYNAMIC_DISPATCH(Lanes)()) + keys;
}

void AttentionBlock::Run(float* scratch) const { HWY_DYNAMIC_DISPATCH(Attend)(*this, scratch); }

}  // namespace skiff
#endif
