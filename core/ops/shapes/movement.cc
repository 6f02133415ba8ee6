#include "core/ops/shapes/movement.h"

#include <algorithm>

#include "core/base/arithmetic.h"
#include "core/base/text.h"
#include "core/ops/shapes/axes.h"
#include "core/ops/shapes/rules.h"

namespace skiff {
namespace {

absl::Status SetShapeOf(MutableTensorView& out, const absl::StatusOr<StridedView>& view) {
  return view.ok() ? SetShape(out, view->shape) : view.status();
}

absl::Status SetAll(MutableTensorList outputs, int64_t count, const Shape& shape) {
  if (std::ssize(outputs) != count) {
    return InvalidArgument(Counted(count, "result"), " cannot fill ",
                           Counted(std::ssize(outputs), "output"));
  }
  for (MutableTensorView& output : outputs) output.set_shape(shape);
  return absl::OkStatus();
}

// A negative padding crops.
absl::StatusOr<Shape> Padded(const TensorView& x, IntList paddings, PadMode mode) {
  if (std::ssize(paddings) != 2 * x.rank()) {
    return InvalidArgument("paddings ", ToString(paddings), " are not two for each of ", x.rank(),
                           " axes");
  }
  Shape shape = x.shape();
  for (size_t i = 0; i < paddings.size(); ++i) {
    const int64_t size = x.shape()[i / 2];
    const int64_t most = mode == PadMode::kReflect                ? std::max<int64_t>(size - 1, 0)
                         : mode == PadMode::kConstant || size > 0 ? kMaxElements
                                                                  : 0;
    if (paddings[i] < -size || paddings[i] > most) {
      return InvalidArgument("an axis of size ", size, " cannot take ", NameOf(mode),
                             " padding of ", paddings[i]);
    }
    shape[i / 2] += paddings[i];
  }
  return shape;
}

absl::Status SetMatrices(MutableTensorView& out, const TensorView& x) {
  return x.rank() < 2 ? InvalidArgument("a matrix needs two axes") : SetShape(out, x.shape());
}

}  // namespace

StridedView ViewOf(const TransposeArgs& args) { return StridedView(args.x).Permuted(args.perm); }

absl::StatusOr<StridedView> ViewOf(const SliceArgs& args) {
  return StridedView(args.x).Slice(args.axes, args.starts, args.ends, Shape(args.axes.size(), 1),
                                   args.decrease_axis);
}

absl::StatusOr<StridedView> ViewOf(const ExpandAsArgs& args) {
  return StridedView(args.x).BroadcastTo(args.y.shape());
}

absl::StatusOr<StridedView> ViewOf(const DiagonalArgs& args) {
  return StridedView(args.x).Diagonal(args.offset, args.axis1, args.axis2);
}

absl::StatusOr<StridedView> ViewOf(const ExpandArgs& args) {
  Shape target(args.shape.begin(), args.shape.end());
  for (int back = 1; back <= std::min<int64_t>(std::ssize(target), args.x.rank()); ++back) {
    int64_t& size = target.end()[-back];
    if (size == -1) size = args.x.dim(-back);
  }
  return StridedView(args.x).BroadcastTo(target);
}

absl::StatusOr<StridedView> ViewOf(const StridedSliceArgs& args) {
  return StridedView(args.x).Slice(args.axes, args.starts, args.ends, args.strides,
                                   args.decrease_axis);
}

absl::StatusOr<StridedView> ViewOf(const CropArgs& args) {
  StridedView view(args.x);
  bool fits = args.shape.size() == view.shape.size() &&
              (args.offsets.empty() || args.offsets.size() == view.shape.size());
  for (int axis = 0; fits && axis < view.rank(); ++axis) {
    const int64_t first = args.offsets.empty() ? 0 : args.offsets[axis];
    const int64_t room = view.shape[axis] - first;
    view.shape[axis] = args.shape[axis] == -1 ? room : args.shape[axis];
    fits = room >= 0 && view.shape[axis] <= room;
    if (fits) view.offset += first * view.strides[axis];
  }
  if (fits) return view;
  return InvalidArgument("a box of ", ToString(args.shape), " at ", ToString(args.offsets),
                         " does not fit");
}

absl::StatusOr<StridedView> ViewOf(const FlipArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const AxisSet axes, AxisSet::Of(args.axis, args.x.rank()));
  StridedView view(args.x);
  for (int axis = 0; axis < view.rank(); ++axis) {
    if (axes.contains(axis)) view.Reverse(axis);
  }
  return view;
}

absl::StatusOr<StridedView> ViewOf(const FrameArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const int axis, ExistingAxis(args.axis, args.x));
  StridedView view(args.x);
  const int64_t room = std::exchange(view.shape[axis], args.frame_length) - args.frame_length;
  if (room < 0) return InvalidArgument("the signal is shorter than a frame of ", args.frame_length);
  view.InsertAxis(args.axis == 0 ? 0 : axis + 1, room / args.hop_length + 1,
                  std::min(args.hop_length, room) * view.strides[axis]);
  return view;
}

StridedView ViewOf(const TileArgs& args) {
  StridedView view(args.x);
  while (view.rank() < args.out.rank()) view.InsertAxis(0, 1, 0);
  for (int axis = args.out.rank(); axis-- > 0;)
    view.InsertAxis(axis, args.out.dim(axis) / view.shape[axis], 0);
  return view;
}

Shape PaddingsOf(const Pad3dArgs& args) {
  const IntList p = args.paddings;
  if (args.data_format == DataFormat::kNdhwc)
    return {0, 0, p[4], p[5], p[2], p[3], p[0], p[1], 0, 0};
  return {0, 0, 0, 0, p[4], p[5], p[2], p[3], p[0], p[1]};
}

absl::Status SliceShape(const SliceArgs& args) { return SetShapeOf(args.out, ViewOf(args)); }
absl::Status ExpandShape(const ExpandArgs& args) { return SetShapeOf(args.out, ViewOf(args)); }
absl::Status CropShape(const CropArgs& args) { return SetShapeOf(args.out, ViewOf(args)); }
absl::Status FlipShape(const FlipArgs& args) { return SetShapeOf(args.out, ViewOf(args)); }
absl::Status FrameShape(const FrameArgs& args) { return SetShapeOf(args.out, ViewOf(args)); }
absl::Status TrilShape(const TrilArgs& args) { return SetMatrices(args.out, args.x); }
absl::Status TriuShape(const TriuArgs& args) { return SetMatrices(args.out, args.x); }

absl::Status StridedSliceShape(const StridedSliceArgs& args) {
  return SetShapeOf(args.out, ViewOf(args));
}

absl::Status ExpandAsShape(const ExpandAsArgs& args) { return SetShapeOf(args.out, ViewOf(args)); }

absl::Status DiagonalShape(const DiagonalArgs& args) { return SetShapeOf(args.out, ViewOf(args)); }

absl::Status DiagShape(const DiagArgs& args) {
  if (args.x.rank() > 2) return InvalidArgument("that is neither a vector nor a matrix");
  if (args.x.rank() == 2)
    return SetShapeOf(args.out, StridedView(args.x).Diagonal(args.offset, 0, 1));
  return SetShape(
      args.out,
      Shape(2, args.x.size() + std::abs(std::clamp(args.offset, -kMaxElements, kMaxElements))));
}

absl::Status BroadcastTensorsShape(const BroadcastTensorsArgs& args) {
  Shape shape;
  for (const TensorView& x : args.x) {
    SKIFF_ASSIGN_OR_RETURN(shape, shapes::Broadcast(shape, x.shape()));
  }
  return SetAll(args.out, std::ssize(args.x), shape);
}

absl::Status MeshgridShape(const MeshgridArgs& args) {
  Shape shape;
  for (const TensorView& x : args.x) {
    if (x.rank() > 1) return InvalidArgument("coordinates must be vectors");
    shape.push_back(x.size());
  }
  return SetAll(args.out, std::ssize(args.x), shape);
}

absl::Status UnstackShape(const UnstackArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const int axis, ExistingAxis(args.axis, args.x));
  Shape shape = args.x.shape();
  shape.erase(shape.begin() + axis);
  return SetAll(args.out, args.x.dim(axis), shape);
}

absl::Status TileShape(const TileArgs& args) {
  Shape shape = args.x.shape();
  if (args.repeat_times.size() > shape.size())
    shape.insert(shape.begin(), args.repeat_times.size() - shape.size(), 1);
  auto* size = shape.end() - args.repeat_times.size();
  for (const int64_t times : args.repeat_times) {
    *size = SaturatingProduct({*size, times});
    ++size;
  }
  return SetShape(args.out, shape);
}

absl::Status RollShape(const RollArgs& args) {
  if (args.shifts.size() != std::max<size_t>(args.axis.size(), 1)) {
    return InvalidArgument("shifts ", ToString(args.shifts), " do not match axes ",
                           ToString(args.axis));
  }
  SKIFF_RETURN_IF_ERROR(AxisSet::Of(args.axis, args.x.rank()).status());
  return SetShape(args.out, args.x.shape());
}

absl::Status PadShape(const PadArgs& args) {
  return SetShape(args.out, Padded(args.x, args.paddings, args.mode));
}

absl::Status Pad3dShape(const Pad3dArgs& args) {
  return SetShape(args.out, Padded(args.x, PaddingsOf(args), args.mode));
}

absl::Status RepeatInterleaveShape(const RepeatInterleaveArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const int axis, ExistingAxis(args.axis, args.x));
  Shape shape = args.x.shape();
  if (args.repeats.size() != 1 && std::ssize(args.repeats) != shape[axis]) {
    return InvalidArgument(args.repeats.size(), " repeats do not match ",
                           Counted(shape[axis], "slice"));
  }
  int64_t total = 0;
  for (const int64_t times : args.repeats) total += std::min(times, 2 * kMaxElements - total);
  shape[axis] = args.repeats.size() == 1 ? SaturatingProduct({shape[axis], total}) : total;
  return SetShape(args.out, shape);
}

absl::Status DiagEmbedShape(const DiagEmbedArgs& args) {
  if (args.x.rank() == 0) return InvalidArgument("a 0-D tensor is no vector");
  SKIFF_ASSIGN_OR_RETURN(const int rows, CheckedAxis(args.dim1, args.x.rank() + 1));
  SKIFF_ASSIGN_OR_RETURN(const int columns, CheckedAxis(args.dim2, args.x.rank() + 1));
  if (rows == columns) return InvalidArgument("a diagonal needs two different axes");
  Shape shape = args.x.shape();
  const int64_t side =
      shape.back() + std::abs(std::clamp(args.offset, -kMaxElements, kMaxElements));
  shape.pop_back();
  for (const int axis : {std::min(rows, columns), std::max(rows, columns)})
    shape.insert(shape.begin() + axis, side);
  return SetShape(args.out, shape);
}

absl::Status OverlapAddShape(const OverlapAddArgs& args) {
  if (args.x.rank() < 2) return InvalidArgument("windows need two axes");
  const int64_t frames = args.x.dim(args.axis == 0 ? 0 : -1);
  const int64_t length = args.x.dim(args.axis == 0 ? 1 : -2);
  if (frames == 0) return InvalidArgument("there are no windows");
  Shape shape = args.x.shape();
  shape.erase(args.axis == 0 ? shape.begin() : shape.end() - 1);
  (args.axis == 0 ? shape.front() : shape.back()) =
      std::min(SaturatingProduct({frames - 1, args.hop_length}), kMaxElements + 1) + length;
  return SetShape(args.out, shape);
}

}  // namespace skiff
