// The ops whose result is a strided view of their input, and their reverses.
#include <algorithm>

#include "core/backends/common/scalar_math.h"
#include "core/backends/cpu/elementwise/convert.h"
#include "core/backends/cpu/movement/copy_view.h"
#include "core/backends/cpu/reduction/lines.h"
#include "core/ops/shapes/movement.h"

namespace skiff {
namespace {

// Zeroes the columns [begin(row), end(row)) of each row of each matrix.
template <class Args, class Columns>
absl::Status ClearTriangle(CpuContext& context, const Args& args, const Columns& cleared) {
  const TensorView& x = args.x;
  const int64_t rows = x.dim(-2);
  const int64_t columns = x.dim(-1);
  const int64_t diagonal = std::clamp(args.diagonal, -rows, columns);
  CopyAll(context, x, args.out);
  context.ParallelFor(x.size() / columns, columns, [&](int64_t row) {
    const auto [begin, end] = cleared(row % rows + diagonal, columns);
    const auto address = [&](int64_t column) {
      return args.out.bytes() +
             (row * columns + std::clamp<int64_t>(column, 0, columns)) * x.element_size();
    };
    std::fill(address(begin), address(end), std::byte{0});
  });
  return absl::OkStatus();
}

// Writes all of `x` to the elements of `out` that `view` picks.
absl::Status CopyInto(const TensorView& x, const absl::StatusOr<StridedView>& view,
                      const MutableTensorView& out) {
  if (!view.ok()) return view.status();
  const int64_t width = x.element_size();
  StridedCopy(view->shape, width, {x.bytes()}, {out.bytes() + view->offset * width, view->strides})
      .Run();
  return absl::OkStatus();
}

}  // namespace

absl::Status ExpandCpu(CpuContext& context, const ExpandArgs& args) {
  return CopyView(context, args.x, ViewOf(args), args.out);
}

absl::Status StridedSliceCpu(CpuContext& context, const StridedSliceArgs& args) {
  return CopyView(context, args.x, ViewOf(args), args.out);
}

absl::Status CropCpu(CpuContext& context, const CropArgs& args) {
  return CopyView(context, args.x, ViewOf(args), args.out);
}

absl::Status FlipCpu(CpuContext& context, const FlipArgs& args) {
  return CopyView(context, args.x, ViewOf(args), args.out);
}

absl::Status FrameCpu(CpuContext& context, const FrameArgs& args) {
  return CopyView(context, args.x, ViewOf(args), args.out);
}

absl::Status ExpandAsCpu(CpuContext& context, const ExpandAsArgs& args) {
  return CopyView(context, args.x, ViewOf(args), args.out);
}

absl::Status BroadcastTensorsCpu(CpuContext& context, const BroadcastTensorsArgs& args) {
  for (size_t i = 0; i < args.x.size(); ++i) {
    SKIFF_RETURN_IF_ERROR(CopyView(
        context, args.x[i], StridedView(args.x[i]).BroadcastTo(args.out[i].shape()), args.out[i]));
  }
  return absl::OkStatus();
}

absl::Status MeshgridCpu(CpuContext& context, const MeshgridArgs& args) {
  for (size_t i = 0; i < args.x.size(); ++i) {
    StridedView view(args.out[i]);
    std::ranges::fill(view.strides, 0);
    view.strides[i] = 1;
    SKIFF_RETURN_IF_ERROR(CopyView(context, args.x[i], view, args.out[i]));
  }
  return absl::OkStatus();
}

absl::Status UnstackCpu(CpuContext& context, const UnstackArgs& args) {
  const int axis = WrappedAxis(args.axis, args.x.rank());
  StridedView view(args.x);
  const int64_t stride = view.strides[axis];
  view.RemoveAxis(axis);
  for (const MutableTensorView& out : args.out) {
    SKIFF_RETURN_IF_ERROR(CopyView(context, args.x, view, out));
    view.offset += stride;
  }
  return absl::OkStatus();
}

absl::Status TileCpu(CpuContext& context, const TileArgs& args) {
  return CopyView(context, args.x, ViewOf(args), args.out);
}

absl::Status DiagonalCpu(CpuContext& context, const DiagonalArgs& args) {
  return CopyView(context, args.x, ViewOf(args), args.out);
}

absl::Status DiagCpu(CpuContext& context, const DiagArgs& args) {
  if (args.x.rank() == 2)
    return CopyView(context, args.x, StridedView(args.x).Diagonal(args.offset, 0, 1), args.out);
  Fill(args.out, args.padding_value);
  return CopyInto(args.x, StridedView(args.out).Diagonal(args.offset, 0, 1), args.out);
}

absl::Status DiagEmbedCpu(CpuContext&, const DiagEmbedArgs& args) {
  Fill(args.out, 0);
  return CopyInto(args.x, StridedView(args.out).Diagonal(args.offset, args.dim1, args.dim2),
                  args.out);
}

absl::Status OverlapAddCpu(CpuContext& context, const OverlapAddArgs& args) {
  const AxisSplit signals = SplitAtAxis(args.out.shape(), args.axis);
  const int64_t frames = args.x.dim(args.axis == 0 ? 0 : -1);
  const int64_t length = args.x.dim(args.axis == 0 ? 1 : -2);
  Fill(args.out, 0);
  VisitAmong<float, double, int32_t, int64_t>(args.x.dtype(), [&]<class T> {
    ForEachLine(context, signals, 4, [&](const Line& line, int) {
      for (int64_t i = 0; i < frames * length; ++i) {
        const int64_t time = args.axis == 0 ? i / length * args.hop_length + i % length
                                            : i % frames * args.hop_length + i / frames;
        T& sum = args.out.data<T>()[line.offset(time, signals.size)];
        sum = ScalarMath<T>::Add(sum, args.x.data<T>()[line.offset(i, frames * length)]);
      }
    });
  });
  return absl::OkStatus();
}

absl::Status TrilCpu(CpuContext& context, const TrilArgs& args) {
  return ClearTriangle(context, args, [](int64_t diagonal, int64_t columns) {
    return std::pair(diagonal + 1, columns);
  });
}

absl::Status TriuCpu(CpuContext& context, const TriuArgs& args) {
  return ClearTriangle(context, args,
                       [](int64_t diagonal, int64_t) { return std::pair(int64_t{0}, diagonal); });
}

}  // namespace skiff
