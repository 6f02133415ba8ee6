#include "core/ops/shapes/strided_view.h"

#include <algorithm>

#include "core/base/arithmetic.h"
#include "core/ops/shapes/axes.h"

namespace skiff {
namespace {

struct Range {
  int64_t first;
  int64_t count;
};

Range RangeOf(int64_t size, int64_t start, int64_t end, int64_t step) {
  const int64_t lowest = step > 0 ? 0 : -1;
  const auto bound = [&](int64_t index) {
    return std::clamp(index < 0 ? index + size : index, lowest, size + lowest);
  };
  const int64_t first = bound(start);
  const int64_t length = step > 0 ? bound(end) - first : first - (end == -1 ? -1 : bound(end));
  if (length <= 0) return {0, 0};
  return {first, DivideRoundingUp(length, std::abs(step))};
}

}  // namespace

void StridedView::InsertAxis(int axis, int64_t size, int64_t stride) {
  shape.insert(shape.begin() + axis, size);
  strides.insert(strides.begin() + axis, stride);
}

void StridedView::RemoveAxis(int axis) {
  shape.erase(shape.begin() + axis);
  strides.erase(strides.begin() + axis);
}

void StridedView::Reverse(int axis) {
  offset += std::max<int64_t>(shape[axis] - 1, 0) * strides[axis];
  strides[axis] = -strides[axis];
}

StridedView StridedView::Permuted(IntList perm) const {
  StridedView view = *this;
  for (int axis = 0; axis < rank(); ++axis) {
    view.shape[axis] = shape[WrappedAxis(perm[axis], rank())];
    view.strides[axis] = strides[WrappedAxis(perm[axis], rank())];
  }
  return view;
}

absl::StatusOr<StridedView> StridedView::Slice(IntList axes, IntList starts, IntList ends,
                                               IntList steps, IntList removed) const {
  if (starts.size() != axes.size() || ends.size() != axes.size() || steps.size() != axes.size()) {
    return InvalidArgument("axes ", ToString(axes), ", starts ", ToString(starts), ", ends ",
                           ToString(ends), " and steps ", ToString(steps), " differ in length");
  }
  if (rank() == 0 && axes.size() + removed.size() > 0)
    return InvalidArgument("a 0-D tensor has no axes");
  SKIFF_ASSIGN_OR_RETURN(const AxisSet gone, AxisSet::Of(removed, rank()));
  StridedView view = *this;
  for (size_t i = 0; i < axes.size(); ++i) {
    SKIFF_ASSIGN_OR_RETURN(const int axis, CheckedAxis(axes[i], rank()));
    if (steps[i] == 0) return InvalidArgument("a step cannot be zero");
    const int64_t size = view.shape[axis];
    const int64_t step = std::clamp(steps[i], -size - 1, size + 1);
    // x[i] is exported as the range [i, i + 1), which for i = -1 must mean the last element.
    const bool is_last = starts[i] == -1 && ends[i] == 0 && gone.contains(axis);
    const Range range = RangeOf(size, starts[i], is_last ? size : ends[i], step);
    view.offset += range.first * view.strides[axis];
    view.shape[axis] = range.count;
    if (range.count > 1) view.strides[axis] *= step;
  }
  for (int axis = rank(); axis-- > 0;) {
    if (!gone.contains(axis)) continue;
    if (view.shape[axis] != 1) {
      return InvalidArgument("starts ", ToString(starts), " and ends ", ToString(ends),
                             " do not pick one index of axis ", axis, " to remove");
    }
    view.RemoveAxis(axis);
  }
  return view;
}

absl::StatusOr<StridedView> StridedView::BroadcastTo(IntList target) const {
  StridedView view = *this;
  while (view.shape.size() < target.size()) view.InsertAxis(0, 1, 0);
  for (size_t axis = 0; axis < target.size(); ++axis) {
    if (view.shape[axis] != 1) continue;
    view.shape[axis] = target[axis];
    view.strides[axis] = 0;
  }
  if (view.shape == target) return view;
  return InvalidArgument("shape ", ToString(shape), " cannot be broadcast to ", ToString(target));
}

absl::StatusOr<StridedView> StridedView::Diagonal(int64_t above, int64_t row_axis,
                                                  int64_t column_axis) const {
  SKIFF_ASSIGN_OR_RETURN(const int rows, CheckedAxis(row_axis, rank()));
  SKIFF_ASSIGN_OR_RETURN(const int columns, CheckedAxis(column_axis, rank()));
  if (rows == columns) return InvalidArgument("a diagonal needs two different axes");
  const int64_t first_row = -std::clamp<int64_t>(above, -shape[rows], 0);
  const int64_t first_column = std::clamp<int64_t>(above, 0, shape[columns]);
  const int64_t length = std::min(shape[rows] - first_row, shape[columns] - first_column);
  StridedView view = *this;
  if (length > 0) view.offset += first_row * strides[rows] + first_column * strides[columns];
  view.RemoveAxis(std::max(rows, columns));
  view.RemoveAxis(std::min(rows, columns));
  view.InsertAxis(view.rank(), length, strides[rows] + strides[columns]);
  return view;
}

}  // namespace skiff
