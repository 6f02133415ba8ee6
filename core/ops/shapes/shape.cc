#include "generated/args/shape.h"

#include <algorithm>

#include "core/base/arithmetic.h"
#include "core/base/text.h"
#include "core/ops/shapes/axes.h"

namespace skiff {
namespace {

// Gives the one -1 in `shape` the size that makes `count` elements. False if none does.
bool CompleteShape(Shape& shape, int64_t count) {
  int64_t known = 1;
  for (const int64_t size : shape) known = SaturatingProduct({known, size == -1 ? 1 : size});
  auto* unknown = std::ranges::find(shape, -1);
  if (unknown == shape.end()) return known == count;
  if (known == 0 || count % known != 0) return false;
  *unknown = count / known;
  return std::ranges::count(shape, -1) == 0;
}

absl::Status SetParts(const TensorView& x, int axis, IntList sizes, MutableTensorList parts) {
  if (sizes.size() != parts.size()) {
    return InvalidArgument(Counted(std::ssize(sizes), "part"), " cannot fill ",
                           Counted(std::ssize(parts), "output"));
  }
  Shape shape = x.shape();
  for (size_t i = 0; i < parts.size(); ++i) {
    shape[axis] = sizes[i];
    parts[i].set_shape(shape);
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status Shape64Shape(const Shape64Args& args) {
  return SetShape(args.out, Shape{args.x.rank()});
}

absl::Status ReshapeShape(const ReshapeArgs& args) {
  Shape literal(args.shape.begin(), args.shape.end());
  Shape shape = literal;
  for (size_t axis = 0; axis < std::min(shape.size(), args.x.shape().size()); ++axis) {
    if (shape[axis] == 0) shape[axis] = args.x.shape()[axis];
  }
  if (CompleteShape(shape, args.x.size())) return SetShape(args.out, shape);
  // For an empty tensor, a zero may also mean zero.
  if (CompleteShape(literal, args.x.size())) return SetShape(args.out, literal);
  return InvalidArgument(Counted(args.x.size(), "element"), " cannot take the shape ",
                         ToString(args.shape));
}

absl::Status ReshapeExactlyShape(const ReshapeExactlyArgs& args) {
  Shape shape(args.shape.begin(), args.shape.end());
  if (CompleteShape(shape, args.x.size())) return SetShape(args.out, shape);
  return InvalidArgument(Counted(args.x.size(), "element"), " cannot take the shape ",
                         ToString(args.shape));
}

absl::Status FlattenShape(const FlattenArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const int first, CheckedAxis(args.start_axis, args.x.rank()));
  SKIFF_ASSIGN_OR_RETURN(const int last, CheckedAxis(args.stop_axis, args.x.rank()));
  if (first > last) return InvalidArgument("start_axis ", first, " is after stop_axis ", last);
  if (args.x.rank() == 0) return SetShape(args.out, Shape{1});
  Shape shape = args.x.shape();
  shape[first] = ElementCount(IntList(shape).subspan(first, last - first + 1));
  shape.erase(shape.begin() + first + 1, shape.begin() + last + 1);
  return SetShape(args.out, shape);
}

absl::Status SqueezeShape(const SqueezeArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(AxisSet axes, AxisSet::OfOrAll(args.axis, args.x.rank()));
  for (int axis = 0; axis < args.x.rank(); ++axis) {
    if (args.x.dim(axis) != 1) axes.erase(axis);
  }
  return SetShape(args.out, axes.RemovedFrom(args.x.shape()));
}

absl::Status DropAxesShape(const DropAxesArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const AxisSet axes, AxisSet::Of(args.axes, args.x.rank()));
  const Shape kept = axes.RemovedFrom(args.x.shape());
  const auto is_one = [&](int64_t axis) { return args.x.dim(static_cast<int>(axis)) == 1; };
  if (kept.size() + args.axes.size() == args.x.shape().size() &&
      std::ranges::all_of(args.axes, is_one)) {
    return SetShape(args.out, kept);
  }
  return InvalidArgument("axes ", ToString(args.axes), " must be distinct, and of size one");
}

absl::Status UnsqueezeShape(const UnsqueezeArgs& args) {
  if (args.axis.size() > kMaxRank) return InvalidArgument("more than ", kMaxRank, " new axes");
  Shape shape = args.x.shape();
  for (const int64_t axis : args.axis) {
    SKIFF_ASSIGN_OR_RETURN(const int checked,
                           CheckedAxis(axis, static_cast<int>(shape.size()) + 1));
    shape.insert(shape.begin() + checked, 1);
  }
  return SetShape(args.out, shape);
}

absl::Status PadRankShape(const PadRankArgs& args) {
  const int rank = args.other.rank();
  if (args.x.rank() >= rank) return SetShape(args.out, args.x.shape());
  // Ones that would stick out at the end are dropped.
  IntList sizes = args.x.shape();
  while (!sizes.empty() && sizes.back() == 1) sizes.remove_suffix(1);
  if (args.axis < 0 || args.axis > rank - std::ssize(sizes)) {
    return InvalidArgument("shape ", ToString(args.x.shape()), " cannot start at axis ", args.axis,
                           " of rank ", rank);
  }
  Shape shape(rank, 1);
  std::ranges::copy(sizes, shape.begin() + args.axis);
  return SetShape(args.out, shape);
}

absl::Status AtLeast1dShape(const AtLeast1dArgs& args) {
  return SetShape(args.out, args.x.rank() == 0 ? Shape{1} : args.x.shape());
}

absl::Status ReshapeLikeShape(const ReshapeLikeArgs& args) {
  if (args.x.size() != args.other.size()) return InvalidArgument("the sizes must be equal");
  return SetShape(args.out, args.other.shape());
}

absl::Status FlattenToMatrixShape(const FlattenToMatrixArgs& args) {
  if (args.axis > args.x.rank()) return InvalidArgument("there is no axis ", args.axis);
  const IntList shape = args.x.shape();
  return SetShape(args.out, Shape{ElementCount(shape.first(args.axis)),
                                  ElementCount(shape.subspan(args.axis))});
}

absl::Status ConcatShape(const ConcatArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const int axis, ExistingAxis(args.axis, args.x[0]));
  Shape shape = args.x[0].shape();
  int64_t total = 0;
  for (const TensorView& part : args.x) {
    if (part.rank() == std::ssize(shape)) shape[axis] = part.dim(axis);
    if (part.shape() != shape) return InvalidArgument("the shapes may differ only on axis ", axis);
    total = std::min(total + shape[axis], 2 * kMaxElements);
  }
  shape[axis] = total;
  return SetShape(args.out, shape);
}

absl::Status StackShape(const StackArgs& args) {
  Shape shape = args.x[0].shape();
  SKIFF_ASSIGN_OR_RETURN(const int axis, CheckedAxis(args.axis, args.x[0].rank() + 1));
  for (const TensorView& part : args.x) {
    if (part.shape() != shape) return InvalidArgument("the shapes must be equal");
  }
  shape.insert(shape.begin() + axis, std::ssize(args.x));
  return SetShape(args.out, shape);
}

absl::Status SplitShape(const SplitArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const int axis, ExistingAxis(args.axis, args.x));
  Shape sizes(args.sections.begin(), args.sections.end());
  int64_t left = args.x.dim(axis);
  for (const int64_t size : sizes) left = left < 0 ? left : left - std::max<int64_t>(size, 0);
  const auto unknowns = std::ranges::count(sizes, -1);
  if (left < 0 || unknowns > 1 || (left > 0 && unknowns == 0)) {
    return InvalidArgument("sections ", ToString(args.sections), " do not add up to ",
                           args.x.dim(axis));
  }
  std::ranges::replace(sizes, int64_t{-1}, left);
  return SetParts(args.x, axis, sizes, args.out);
}

absl::Status SplitWithNumShape(const SplitWithNumArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const int axis, ExistingAxis(args.axis, args.x));
  if (args.x.dim(axis) % args.num != 0 || args.num != std::ssize(args.out)) {
    return InvalidArgument("size ", args.x.dim(axis), " cannot be cut into ",
                           Counted(args.num, "equal part"), " for ",
                           Counted(std::ssize(args.out), "output"));
  }
  return SetParts(args.x, axis, Shape(args.num, args.x.dim(axis) / args.num), args.out);
}

}  // namespace skiff
