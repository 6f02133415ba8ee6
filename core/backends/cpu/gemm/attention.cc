// Shares attention among the threads, a block of one head's queries at a time. A block holds all
// the scores of its queries, so nothing is rescaled on the way, and memory is linear in the keys.
#include "core/ops/shapes/attention.h"

#include <algorithm>
#include <atomic>
#include <utility>

#include "core/backends/common/blocked_loop.h"
#include "core/backends/cpu/gemm/attention_block.h"
#include "core/backends/cpu/movement/copy_block.h"
#include "core/base/os.h"
#include "core/device/cpu_context.h"

namespace skiff {
namespace {

// A tensor as matrices that are broadcast over a batch. The strides of its axes of size one are
// zero.
class Matrices {
 public:
  Matrices(const TensorView& tensor, Shape strides, const Shape& batch)
      : batch_(batch), data_(tensor.data<float>()), strides_(std::move(strides)) {
    strides_.insert(strides_.begin(), batch.size() + 2 - strides_.size(), 0);
  }

  // Matrix `head` of the flattened batch, from one of its rows on.
  StridedMatrix From(int64_t head, int64_t row = 0) const {
    int64_t offset = row * strides_[batch_.size()];
    for (size_t axis = batch_.size(); axis-- > 0; head /= batch_[axis]) {
      offset += head % batch_[axis] * strides_[axis];
    }
    return {data_ + offset, strides_[batch_.size()], strides_.back()};
  }

 private:
  const Shape& batch_;
  const float* data_;
  Shape strides_;
};

// A worker's copy of one head's keys and values, without the other heads between their rows.
class GatheredHead {
 public:
  // The floats that a copy takes, or 0 if it would not pay: rows that lie far apart crowd a few
  // sets of the cache, which matters only if they are read often and could otherwise stay there.
  static int64_t FloatsFor(const AttentionBlock& block, int64_t readers) {
    const int64_t floats = block.keys * (block.depth + block.value_depth);
    const bool pays = readers >= 8 && block.v.row_stride > block.value_depth &&
                      floats <= os::CoreCacheBytes() / 2 / int64_t{sizeof(float)};
    return pays ? floats : 0;
  }

  explicit GatheredHead(float* room) : room_(room) {}

  // Has the block read the copy, which is made anew unless it is of the same head.
  void Serve(AttentionBlock& block, int64_t head) {
    const bool is_new = std::exchange(head_, head) != head;
    const auto gather = [&](StridedMatrix& matrix, int64_t columns, float* to) {
      if (is_new)
        CopyFloats(block.keys, columns, matrix.data, {matrix.row_stride, matrix.column_stride}, to,
                   {columns, 1});
      matrix = {to, columns, 1};
    };
    gather(block.k, block.depth, room_);
    gather(block.v, block.value_depth, room_ + block.keys * block.depth);
  }

 private:
  float* room_;
  int64_t head_ = kAbsent;
};

}  // namespace

absl::Status AttentionFusedCpu(CpuContext& context, const AttentionFusedArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const AttentionGeometry g, GeometryOf(args));
  if (g.keys == 0) {
    std::fill_n(args.out.data<float>(), args.out.size(), 0.0F);
    return absl::OkStatus();
  }
  constexpr float kZero = 0;
  const auto strides_of = [](const TensorView& x) {
    return BroadcastStrides(x.shape(), x.shape());
  };
  const auto matrices_of = [&](const TensorView& x) {
    return Matrices(x, WithHeadsOutside(strides_of(x), args), g.batch);
  };
  const Matrices q = matrices_of(args.q);
  const Matrices k = matrices_of(args.k);
  const Matrices v = matrices_of(args.v);
  const Matrices out = matrices_of(args.out);
  const TensorView addend =
      args.mask != nullptr ? *args.mask : TensorView(DataType::kFloat32, {}, &kZero);
  const Matrices mask(addend, strides_of(addend), g.batch);

  const int64_t block_rows = AttentionBlock::MostQueries();
  const int64_t blocks_per_head = DivideRoundingUp(g.queries, block_rows);
  const auto block_at = [&](int64_t index) {
    const int64_t head = index / blocks_per_head;
    const int64_t row = index % blocks_per_head * block_rows;
    StridedMatrix keys = k.From(head);
    if (!args.transpose_k) std::swap(keys.row_stride, keys.column_stride);
    const StridedMatrix results = out.From(head, row);
    return AttentionBlock{.queries = std::min(block_rows, g.queries - row),
                          .depth = g.depth,
                          .keys = g.keys,
                          .value_depth = g.value_depth,
                          .scale = ConvertElement<float>(args.scale),
                          .q = q.From(head, row),
                          .k = keys,
                          .v = v.From(head),
                          .mask = mask.From(head, row),
                          .out = const_cast<float*>(results.data),
                          .out_stride = results.row_stride};
  };

  // Scratch is for each worker, of which there are no more than blocks.
  const int64_t blocks = ElementCount(g.batch) * blocks_per_head;
  const int64_t workers = std::min<int64_t>(blocks, context.threads());
  const int64_t block_floats = RoundUp(block_at(0).scratch_floats(), kAlignment);
  const int64_t head_floats =
      GatheredHead::FloatsFor(block_at(0), std::min(blocks_per_head, blocks / workers));
  const int64_t floats = block_floats + RoundUp(head_floats, kAlignment);
  SKIFF_ASSIGN_OR_RETURN(float* const scratch,
                         context.Scratch<float>(SaturatingProduct({workers, floats})));
  const int64_t cycles =
      SaturatingProduct({blocks / workers, block_rows, g.keys, (g.depth + g.value_depth) / 16 + 1});
  std::atomic<int64_t> next = 0;
  context.ParallelFor(workers, cycles, [&](int64_t worker) {
    float* const own = scratch + worker * floats;
    GatheredHead gathered(own + block_floats);
    for (int64_t first = next; first < blocks; first = next) {
      // A worker takes whole heads while there are many left, and then ever less, to end with the
      // rest.
      const int64_t share = std::max<int64_t>((blocks - first) / (2 * workers), 1);
      const int64_t end = std::min(first + share, RoundUp(first + 1, blocks_per_head));
      if (!next.compare_exchange_weak(first, end)) continue;
      for (int64_t index = first; index < end; ++index) {
        // No memory limit bounds the time that this op takes, so it looks for a stop as it goes.
        if (!context.stop().Check().ok()) return;
        AttentionBlock block = block_at(index);
        if (head_floats > 0) gathered.Serve(block, index / blocks_per_head);
        block.Run(own);
      }
    }
  });
  return context.stop().Check();
}

}  // namespace skiff
