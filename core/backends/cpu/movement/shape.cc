#include <algorithm>

#include "core/backends/cpu/movement/copy_block.h"
#include "core/backends/cpu/movement/copy_view.h"
#include "core/backends/cpu/movement/strided_copy.h"
#include "core/ops/shapes/movement.h"
#include "generated/args/gradient.h"
#include "generated/args/shape.h"

namespace skiff {
namespace {

// Concatenation in either direction. With the axes before `axis` as rows, each part is a band of
// the whole's columns. `copy(part, rows, columns, part_offset, whole_offset, whole_columns)` moves
// some rows of one part; offsets are in bytes.
template <class Parts, class Copy>
void ForEachBand(CpuContext& context, const TensorView& whole, int64_t axis, Parts parts,
                 const Copy& copy) {
  const int64_t rows = SplitAtAxis(whole.shape(), axis).outer;
  const int64_t columns = whole.size() / rows;
  const int64_t width = whole.element_size();
  // Few enough rows that the whole's stay in cache from one part to the next.
  const int64_t step = std::max<int64_t>(4096 / columns, 1);
  context.ParallelFor(DivideRoundingUp(rows, step), step * columns, [&](int64_t index) {
    const int64_t row = index * step;
    int64_t column = 0;
    for (auto& part : parts) {
      const int64_t part_columns = part.size() / rows;
      if (part_columns == 0) continue;
      copy(part, std::min(step, rows - row), part_columns, row * part_columns * width,
           (row * columns + column) * width, columns);
      column += part_columns;
    }
  });
}

absl::Status Join(CpuContext& context, TensorList parts, int64_t axis,
                  const MutableTensorView& whole) {
  ForEachBand(context, whole, axis, parts,
              [&](const TensorView& part, int64_t rows, int64_t columns, int64_t part_offset,
                  int64_t whole_offset, int64_t whole_columns) {
                CopyBlock(rows, columns, whole.element_size(), part.bytes() + part_offset,
                          {columns, 1}, whole.bytes() + whole_offset, {whole_columns, 1});
              });
  return absl::OkStatus();
}

absl::Status Cut(CpuContext& context, const TensorView& whole, int64_t axis,
                 MutableTensorList parts) {
  ForEachBand(context, whole, axis, parts,
              [&](const MutableTensorView& part, int64_t rows, int64_t columns, int64_t part_offset,
                  int64_t whole_offset, int64_t whole_columns) {
                CopyBlock(rows, columns, whole.element_size(), whole.bytes() + whole_offset,
                          {whole_columns, 1}, part.bytes() + part_offset, {columns, 1});
              });
  return absl::OkStatus();
}

}  // namespace

absl::Status Shape64Cpu(CpuContext&, const Shape64Args& args) {
  std::ranges::copy(args.x.shape(), args.out.data<int64_t>());
  return absl::OkStatus();
}

absl::Status TransposeCpu(CpuContext& context, const TransposeArgs& args) {
  return CopyView(context, args.x, ViewOf(args), args.out);
}

absl::Status SliceCpu(CpuContext& context, const SliceArgs& args) {
  return CopyView(context, args.x, ViewOf(args), args.out);
}

absl::Status ConcatCpu(CpuContext& context, const ConcatArgs& args) {
  return Join(context, args.x, args.axis, args.out);
}

absl::Status StackCpu(CpuContext& context, const StackArgs& args) {
  return Join(context, args.x, args.axis, args.out);
}

absl::Status SplitCpu(CpuContext& context, const SplitArgs& args) {
  return Cut(context, args.x, args.axis, args.out);
}

absl::Status SplitLikeCpu(CpuContext& context, const SplitLikeArgs& args) {
  return Cut(context, args.x, args.axis, args.out);
}

absl::Status SplitWithNumCpu(CpuContext& context, const SplitWithNumArgs& args) {
  return Cut(context, args.x, args.axis, args.out);
}

}  // namespace skiff
