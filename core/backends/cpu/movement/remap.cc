// The ops that map each axis's indices on their own: padding, rolling and repeating.
#include <algorithm>
#include <cstring>

#include "core/backends/common/padding.h"
#include "core/backends/cpu/elementwise/convert.h"
#include "core/backends/cpu/movement/copy_view.h"
#include "core/ops/shapes/movement.h"

namespace skiff {
namespace {

// Element (i, j, ...) of the result is that of the input at (source(0, i), source(1, j), ...). The
// result is left alone where any of those is kInBorder.
class Remapping {
 public:
  using Source = absl::FunctionRef<int64_t(int axis, int64_t index)>;

  Remapping(const TensorView& x, const MutableTensorView& out)
      : x_(x), out_(out), strides_(RowMajorStrides(x.shape())) {}

  // Calls `source` in order.
  absl::Status Run(CpuContext& context, Source source) {
    int last = -1;
    for (int axis = 0; axis < x_.rank(); ++axis) {
      SKIFF_ASSIGN_OR_RETURN(maps_[axis], context.Scratch<int64_t>(out_.dim(axis)));
      for (int64_t i = 0; i < out_.dim(axis); ++i) {
        maps_[axis][i] = source(axis, i);
        if (maps_[axis][i] != i || out_.dim(axis) != x_.dim(axis)) last = axis;
      }
    }
    if (last < 0) {
      CopyAll(context, x_, out_);
      return absl::OkStatus();
    }
    const AxisSplit split = SplitAtAxis(out_.shape(), last);
    context.ParallelFor(split.outer, split.size * split.inner,
                        [&](int64_t row) { CopyRow(row, last, split); });
    return absl::OkStatus();
  }

 private:
  // The axes after `last` are unchanged, so consecutive indices on it move in one copy.
  void CopyRow(int64_t row, int last, const AxisSplit& split) const {
    int64_t offset = 0;
    for (int64_t axis = last - 1, rest = row; axis >= 0; rest /= out_.shape()[axis--]) {
      const int64_t index = maps_[axis][rest % out_.shape()[axis]];
      if (index == kInBorder) return;
      offset += index * strides_[axis];
    }
    const int64_t* map = maps_[last];
    const int64_t bytes = split.inner * x_.element_size();
    const std::byte* from = x_.bytes() + offset * x_.element_size();
    std::byte* to = out_.bytes() + row * split.size * bytes;
    for (int64_t begin = 0, end = 1; begin < split.size; begin = end++) {
      if (map[begin] == kInBorder) continue;
      while (end < split.size && map[end] == map[end - 1] + 1) ++end;
      std::memcpy(to + begin * bytes, from + map[begin] * bytes, (end - begin) * bytes);
    }
  }

  const TensorView& x_;
  const MutableTensorView& out_;
  Shape strides_;
  int64_t* maps_[kMaxRank] = {};
};

int64_t Wrapped(int64_t index, int64_t size) { return (index % size + size) % size; }

absl::Status Pad(CpuContext& context, const TensorView& x, IntList paddings, PadMode mode,
                 Scalar value, const MutableTensorView& out) {
  if (mode == PadMode::kConstant) Fill(out, value);
  return Remapping(x, out).Run(context, [&](int axis, int64_t index) {
    return PaddedSource(index - paddings[2 * axis], x.dim(axis), mode);
  });
}

}  // namespace

absl::Status PadCpu(CpuContext& context, const PadArgs& args) {
  return Pad(context, args.x, args.paddings, args.mode, args.pad_value, args.out);
}

absl::Status Pad3dCpu(CpuContext& context, const Pad3dArgs& args) {
  return Pad(context, args.x, PaddingsOf(args), args.mode, args.pad_value, args.out);
}

absl::Status RollCpu(CpuContext& context, const RollArgs& args) {
  const Shape shape =
      args.axis.empty() || args.x.rank() == 0 ? Shape{args.x.size()} : args.x.shape();
  Shape shifts(shape.size(), 0);
  for (size_t i = 0; i < args.shifts.size(); ++i) {
    const int axis = args.axis.empty() ? 0 : WrappedAxis(args.axis[i], args.x.rank());
    shifts[axis] += args.shifts[i] % shape[axis];
  }
  const TensorView x(args.x.dtype(), shape, args.x.bytes());
  const MutableTensorView out(args.x.dtype(), shape, args.out.bytes());
  return Remapping(x, out).Run(
      context, [&](int axis, int64_t index) { return Wrapped(index - shifts[axis], shape[axis]); });
}

absl::Status RepeatInterleaveCpu(CpuContext& context, const RepeatInterleaveArgs& args) {
  const int repeated = WrappedAxis(args.axis, args.x.rank());
  int64_t slice = -1;
  int64_t end = 0;
  return Remapping(args.x, args.out).Run(context, [&](int axis, int64_t index) {
    if (axis != repeated) return index;
    while (index >= end) end += args.repeats[++slice % args.repeats.size()];
    return slice;
  });
}

}  // namespace skiff
