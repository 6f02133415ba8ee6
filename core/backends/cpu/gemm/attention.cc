// Each thread packs the keys and values of one head, and takes its queries a block at a time: their
// scores, the softmax of those, and the product with the values. A block has whole rows of scores,
// so nothing is rescaled on the way, and memory is still linear in the number of keys.
#include "core/ops/shapes/attention.h"

#include <algorithm>
#include <array>
#include <utility>

#include "core/backends/common/blocked_loop.h"
#include "core/backends/cpu/gemm/attention_weights.h"
#include "core/backends/cpu/gemm/gemm.h"

namespace skiff {
namespace {

// An operand as it is broadcast to [batch..., rows, columns].
class Matrices {
 public:
  Matrices(const TensorView* tensor, const Shape& batch, int64_t rows, int64_t columns)
      : batch_(batch) {
    if (tensor == nullptr) return;
    Shape shape = batch;
    shape.insert(shape.end(), {rows, columns});
    data_ = tensor->data<float>();
    strides_ = BroadcastStrides(tensor->shape(), shape);
  }

  // Matrix `head` of the flattened batch.
  const float* operator[](int64_t head) const {
    int64_t offset = 0;
    for (size_t axis = batch_.size(); axis-- > 0; head /= batch_[axis]) {
      offset += head % batch_[axis] * strides_[axis];
    }
    return data_ + offset;
  }
  int64_t row_stride() const { return strides_[batch_.size()]; }
  int64_t column_stride() const { return strides_.back(); }

 private:
  const Shape& batch_;
  const float* data_ = nullptr;
  Shape strides_;
};

constexpr int64_t kMostRows = 4 * kRowGranule;

// As many as keep a block's scores in the first-level cache, if a few register tiles' worth do.
int64_t BlockRows(int64_t keys) {
  constexpr int64_t kNearFloats = 6 << 10;
  return std::clamp(kNearFloats / keys / kRowGranule * kRowGranule, kRowGranule, kMostRows);
}

}  // namespace

absl::Status AttentionCpu(CpuContext& context, const AttentionArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const AttentionGeometry g, GeometryOf(args));
  float* const out = args.out.data<float>();
  if (g.keys == 0) {
    std::fill_n(out, args.out.size(), 0.0F);
    return absl::OkStatus();
  }
  const bool swaps = args.transpose_k;
  const Matrices q(&args.q, g.batch, g.queries, g.depth);
  const Matrices k(&args.k, g.batch, swaps ? g.keys : g.depth, swaps ? g.depth : g.keys);
  const Matrices v(&args.v, g.batch, g.keys, g.value_depth);
  const Matrices mask(args.mask, g.batch, g.queries, g.keys);
  const auto scale = ConvertElement<float>(args.scale);

  const int64_t block_rows = std::min(BlockRows(g.keys), g.queries);
  const int64_t blocks = DivideRoundingUp(g.queries, block_rows);
  const int threads = context.threads();
  SKIFF_ASSIGN_OR_RETURN(const auto keys,
                         PackedMatrices::InScratch(context, threads, g.depth, g.keys));
  SKIFF_ASSIGN_OR_RETURN(const auto values,
                         PackedMatrices::InScratch(context, threads, g.keys, g.value_depth));
  SKIFF_ASSIGN_OR_RETURN(const auto scores, context.ScratchPerThread<float>(block_rows * g.keys));
  SKIFF_ASSIGN_OR_RETURN(const auto packed_head, context.ScratchPerThread<int64_t>(1));
  for (int thread = 0; thread < threads; ++thread) *packed_head[thread] = kAbsent;

  const CpuEpilogue none;
  const auto attend = [&](int64_t head, int64_t first_row, int thread) {
    if (std::exchange(*packed_head[thread], head) != head) {
      keys.Pack(thread, {k[head], swaps ? k.column_stride() : k.row_stride(),
                         swaps ? k.row_stride() : k.column_stride()});
      values.Pack(thread, {v[head], v.row_stride(), v.column_stride()});
    }
    const int64_t rows = std::min(block_rows, g.queries - first_row);
    MultiplyRows(q[head] + first_row * q.row_stride(), rows, q.row_stride(), keys, thread,
                 {scores[thread], nullptr, &none}, g.keys);
    ScoreMask addend;
    if (args.mask != nullptr)
      addend = {mask[head] + first_row * mask.row_stride(), mask.column_stride()};
    std::array<float, kMostRows> totals;
    for (int64_t row = 0; row < rows; ++row) {
      totals[row] = ToAttentionWeights(scores[thread] + row * g.keys, g.keys, scale, addend);
      if (args.mask != nullptr) addend.values += mask.row_stride();
    }
    float* results = out + (head * g.queries + first_row) * g.value_depth;
    MultiplyRows(scores[thread], rows, g.keys, values, thread, {results, nullptr, &none},
                 g.value_depth);
    for (int64_t row = 0; row < rows; ++row, results += g.value_depth) {
      const float factor = 1 / totals[row];
      for (int64_t column = 0; column < g.value_depth; ++column) results[column] *= factor;
    }
  };
  const int64_t cycles =
      SaturatingProduct({block_rows, g.keys, (g.depth + g.value_depth) / 12 + 3});
  context.ParallelRanges(ElementCount(g.batch) * blocks, cycles,
                         [&](int64_t begin, int64_t end, int thread) {
                           for (int64_t task = begin; task < end; ++task)
                             attend(task / blocks, task % blocks * block_rows, thread);
                         });
  return absl::OkStatus();
}

}  // namespace skiff
