#include "core/ops/shapes/indexing.h"

#include <algorithm>

#include "core/ops/shapes/axes.h"

namespace skiff {
namespace {

Shape Joined(IntList first, IntList second, IntList third = {}) {
  Shape shape;
  for (const IntList part : {first, second, third})
    shape.insert(shape.end(), part.begin(), part.end());
  return shape;
}

absl::StatusOr<Shape> Gathered(const TensorView& x, const TensorView& index, int64_t axis) {
  if (index.rank() > 2 || (index.rank() == 2 && index.dim(1) != 1)) {
    return InvalidArgument("the index must be a number, a vector or a column");
  }
  SKIFF_ASSIGN_OR_RETURN(const int checked, ExistingAxis(axis, x));
  const IntList shape = x.shape();
  return Joined(shape.first(checked), IntList(index.shape()).subspan(0, 1),
                shape.subspan(checked + 1));
}

absl::StatusOr<Shape> GatheredNd(const TensorView& x, const TensorView& index) {
  if (index.rank() == 0 || index.dim(-1) > x.rank()) {
    return InvalidArgument("the index's last axis must hold at most ", x.rank(), " coordinates");
  }
  return Joined(IntList(index.shape()).first(index.rank() - 1),
                IntList(x.shape()).subspan(index.dim(-1)));
}

absl::Status CheckAlongAxis(const TensorView& x, const TensorView& index, int64_t axis) {
  SKIFF_ASSIGN_OR_RETURN(const int along, ExistingAxis(axis, x));
  bool fits = index.rank() == x.rank();
  for (int i = 0; fits && i < x.rank(); ++i) fits = i == along || index.dim(i) <= x.dim(i);
  if (fits) return absl::OkStatus();
  return InvalidArgument("the index must have the tensor's rank, and be no larger off axis ", axis);
}

// The result is shaped like `x`, and the updates like `wanted`.
absl::Status SetUpdated(const auto& args, const TensorView& updates,
                        const absl::StatusOr<Shape>& wanted) {
  if (!wanted.ok()) return wanted.status();
  if (updates.shape() == *wanted) return SetShape(args.out, args.x.shape());
  return InvalidArgument("the updates must have the shape ", ToString(*wanted));
}

}  // namespace

absl::StatusOr<StridedView> TargetOf(const SetValueArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(
      StridedView view,
      StridedView(args.x).Slice(args.axes, args.starts, args.ends, args.steps, args.decrease_axes));
  if (args.none_axes.size() > kMaxRank) return InvalidArgument("more than ", kMaxRank, " new axes");
  for (int inserted = 0; const int64_t before : args.none_axes) {
    const auto removed =
        std::ranges::count_if(args.decrease_axes, [&](int64_t axis) { return axis < before; });
    const int64_t position = std::clamp<int64_t>(before, 0, args.x.rank()) - removed + inserted++;
    view.InsertAxis(static_cast<int>(std::clamp<int64_t>(position, 0, view.rank())), 1, 0);
  }
  return view;
}

absl::StatusOr<StridedView> ValuesFor(const TensorView& values, IntList shape) {
  StridedView view(values);
  while (view.shape.size() > shape.size() && view.shape[0] == 1) view.RemoveAxis(0);
  return view.BroadcastTo(shape);
}

absl::Status GatherShape(const GatherArgs& args) {
  return SetShape(args.out, Gathered(args.x, args.index, args.axis));
}

absl::Status GatherNdShape(const GatherNdArgs& args) {
  return SetShape(args.out, GatheredNd(args.x, args.index));
}

absl::Status TakeAlongAxisShape(const TakeAlongAxisArgs& args) {
  SKIFF_RETURN_IF_ERROR(CheckAlongAxis(args.x, args.index, args.axis));
  return SetShape(args.out, args.index.shape());
}

absl::Status EmbeddingShape(const EmbeddingArgs& args) {
  return SetShape(args.out, Joined(args.x.shape(), {args.weight.dim(1)}));
}

absl::Status OneHotShape(const OneHotArgs& args) {
  return SetShape(args.out, Joined(args.x.shape(), {args.num_classes}));
}

absl::Status ScatterShape(const ScatterArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(Shape wanted, Gathered(args.x, args.index, 0));
  // Paddle ignores updates past the last index.
  if (args.index.rank() > 0 && args.updates.rank() > 0)
    wanted[0] = std::max(wanted[0], args.updates.dim(0));
  return SetUpdated(args, args.updates, wanted);
}

absl::Status ScatterNdAddShape(const ScatterNdAddArgs& args) {
  return SetUpdated(args, args.updates, GatheredNd(args.x, args.index));
}

absl::Status IndexAddShape(const IndexAddArgs& args) {
  return SetUpdated(args, args.add_value, Gathered(args.x, args.index, args.axis));
}

// What the values must fit depends on the masks, so the kernel checks it.
absl::Status IndexPutShape(const IndexPutArgs& args) { return SetShape(args.out, args.x.shape()); }

absl::Status PutAlongAxisShape(const PutAlongAxisArgs& args) {
  SKIFF_RETURN_IF_ERROR(CheckAlongAxis(args.x, args.index, args.axis));
  if (!std::ranges::equal(args.index.shape(), args.values.shape(), std::less_equal())) {
    return InvalidArgument("the values must have the index's rank, and be no smaller");
  }
  return SetShape(args.out, args.x.shape());
}

absl::Status SetValueShape(const SetValueArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const StridedView target, TargetOf(args));
  if (ElementCount(target.shape) > 0)
    SKIFF_RETURN_IF_ERROR(ValuesFor(args.values, target.shape).status());
  return SetShape(args.out, args.x.shape());
}

// Only the table's own bytes tell its width, so the kernel sizes the result.
absl::Status SparseEmbeddingShape(const SparseEmbeddingArgs& args) {
  return args.x.rank() < kMaxRank ? absl::OkStatus()
                                  : InvalidArgument("the ids have too many axes");
}

}  // namespace skiff
