#include "core/backends/cpu/elementwise/elementwise.h"

#include <algorithm>

#include "core/backends/common/blocked_loop.h"
#include "core/backends/cpu/movement/copy_block.h"

namespace skiff {
namespace {

// Small enough that a block of each operand stays in the first-level cache.
constexpr int64_t kBlockElements = 2048;
constexpr int64_t kLargestElement = 8;

// Hands a Row the elements of one input, block by block. Where broadcasting makes them other than
// consecutive, they are laid out in a buffer, which serves for as long as the blocks repeat.
class BlockReader {
 public:
  BlockReader(const TensorView& input, BlockStrides strides, std::byte* buffer)
      : data_(input.bytes()), width_(input.element_size()), strides_(strides), buffer_(buffer) {}

  const std::byte* Read(int64_t offset, int64_t rows, int64_t columns) {
    const std::byte* first = data_ + offset * width_;
    if (strides_.column == 1 && (rows == 1 || strides_.row == columns)) return first;
    if (offset != offset_ || rows > rows_ || columns != columns_) {
      CopyBlock(rows, columns, width_, first, strides_, buffer_, {columns, 1});
      offset_ = offset;
      rows_ = rows;
      columns_ = columns;
    }
    return buffer_;
  }

 private:
  const std::byte* data_;
  int64_t width_;
  BlockStrides strides_;
  std::byte* buffer_;
  // What the buffer holds.
  int64_t offset_ = 0;
  int64_t rows_ = 0;
  int64_t columns_ = 0;
};

}  // namespace

absl::Status ForEachBlock(CpuContext& context, TensorList inputs, const MutableTensorView& out,
                          BlockTask task) {
  const int count = static_cast<int>(inputs.size());
  absl::InlinedVector<Shape, 4> strides;
  for (const TensorView& input : inputs)
    strides.push_back(BroadcastStrides(input.shape(), out.shape()));
  strides.push_back(RowMajorStrides(out.shape()));
  BlockedLoop loop(out.shape(), strides);
  loop.Cut(kBlockElements, kBlockElements);

  const int64_t block_elements = std::min(kBlockElements, loop.rows() * loop.columns());
  const int64_t buffer_bytes = RoundUp(block_elements * kLargestElement, kAlignment);
  SKIFF_ASSIGN_OR_RETURN(const auto buffers,
                         context.ScratchPerThread<std::byte>(count * buffer_bytes));
  const int64_t width = out.element_size();
  context.ParallelRanges(loop.count(), block_elements, [&](int64_t begin, int64_t end, int thread) {
    absl::InlinedVector<BlockReader, 4> readers;
    for (int i = 0; i < count; ++i) {
      readers.emplace_back(inputs[i], BlockStrides{loop.row_stride(i), loop.column_stride(i)},
                           buffers[thread] + i * buffer_bytes);
    }
    absl::InlinedVector<const void*, 4> from(count);
    for (int64_t index = begin; index < end; ++index) {
      const BlockedLoop::Block block = loop.block(index);
      for (int i = 0; i < count; ++i)
        from[i] = readers[i].Read(block.offsets[i], block.rows, block.columns);
      task(from.data(), out.bytes() + block.offsets[count] * width, block.rows * block.columns,
           thread);
    }
  });
  return absl::OkStatus();
}

absl::Status ApplyRow(CpuContext& context, Row row, TensorList inputs, const Scalar* attrs,
                      const MutableTensorView& out) {
  // With nothing to broadcast, a thread's whole share is one row.
  if (std::ranges::all_of(inputs, [&](const TensorView& x) { return x.size() == out.size(); })) {
    const int64_t blocks = DivideRoundingUp(out.size(), kBlockElements);
    context.ParallelRanges(blocks, kBlockElements, [&](int64_t begin, int64_t end, int /*thread*/) {
      const int64_t first = begin * kBlockElements;
      absl::InlinedVector<const void*, 4> from;
      for (const TensorView& x : inputs) from.push_back(x.bytes() + first * x.element_size());
      row(from.data(), out.bytes() + first * out.element_size(),
          std::min(end * kBlockElements, out.size()) - first, attrs);
    });
    return absl::OkStatus();
  }
  return ForEachBlock(context, inputs, out,
                      [&](const void* const* from, std::byte* to, int64_t count, int /*thread*/) {
                        row(from, to, count, attrs);
                      });
}

}  // namespace skiff
