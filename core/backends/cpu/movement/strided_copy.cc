#include "core/backends/cpu/movement/strided_copy.h"

#include <utility>

#include "core/backends/cpu/movement/copy_block.h"

namespace skiff {
namespace {

constexpr int kFrom = 0;
constexpr int kTo = 1;
constexpr int64_t kBlockElements = 4096;

}  // namespace

StridedCopy::StridedCopy(IntList shape, int64_t element_size, Source from, Target to)
    : width_(element_size), from_(from.data), to_(to.data) {
  if (ElementCount(shape) == 0) return;
  Shape strides[] = {std::move(from.strides), std::move(to.strides)};
  for (Shape& operand : strides) {
    if (operand.empty()) operand = RowMajorStrides(shape);
  }
  BlockedLoop& loop = loop_.emplace(shape, strides);
  // A transpose goes in blocks that are near square, so that both sides use whole cache lines.
  const bool transposes = loop.column_stride(kFrom) > 1 && loop.PreferRowsContiguousIn(kFrom);
  loop.Cut(kBlockElements,
           transposes ? std::max<int64_t>(32, kBlockElements / loop.rows()) : kBlockElements);
}

void StridedCopy::Run(const CpuContext& context) const {
  if (!loop_) return;
  context.ParallelFor(loop_->count(), std::min(kBlockElements, loop_->rows() * loop_->columns()),
                      [this](int64_t index) { CopyOneBlock(index); });
}

void StridedCopy::Run() const {
  for (int64_t index = 0; loop_ && index < loop_->count(); ++index) CopyOneBlock(index);
}

void StridedCopy::CopyOneBlock(int64_t index) const {
  const BlockedLoop& loop = *loop_;
  const BlockedLoop::Block block = loop.block(index);
  CopyBlock(block.rows, block.columns, width_, from_ + block.offsets[kFrom] * width_,
            {loop.row_stride(kFrom), loop.column_stride(kFrom)}, to_ + block.offsets[kTo] * width_,
            {loop.row_stride(kTo), loop.column_stride(kTo)});
}

}  // namespace skiff
