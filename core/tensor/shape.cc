#include "core/tensor/shape.h"

#include <algorithm>

#include "absl/strings/str_join.h"
#include "core/base/arithmetic.h"
#include "core/base/status.h"

namespace skiff {

absl::Status CheckShape(IntList shape) {
  if (shape.size() > kMaxRank) {
    return InvalidArgument("a shape has ", shape.size(), " dimensions; the limit is ", kMaxRank);
  }
  int64_t count = 1;
  for (const int64_t size : shape) {
    if (size < 0) return InvalidArgument("shape ", ToString(shape), " has a negative size");
    count = SaturatingProduct({count, std::max<int64_t>(size, 1)});
  }
  if (count > kMaxElements) return ResourceExhausted("shape ", ToString(shape), " is too large");
  return absl::OkStatus();
}

Shape RowMajorStrides(IntList shape) {
  Shape strides(shape.size());
  int64_t stride = 1;
  for (size_t axis = shape.size(); axis-- > 0;) {
    strides[axis] = stride;
    stride *= shape[axis];
  }
  return strides;
}

std::string ToString(IntList list) { return absl::StrCat("[", absl::StrJoin(list, ", "), "]"); }

absl::StatusOr<int> CheckedAxis(int64_t axis, int rank) {
  const int axes = std::max(rank, 1);
  if (axis < -axes || axis >= axes) {
    return InvalidArgument("axis ", axis, " is out of range for rank ", rank);
  }
  return WrappedAxis(axis, rank);
}

AxisSplit SplitAtAxis(IntList shape, int64_t checked_axis) {
  if (shape.empty()) return {};
  const int axis = WrappedAxis(checked_axis, static_cast<int>(shape.size()));
  return {ElementCount(shape.first(axis)), shape[axis], ElementCount(shape.subspan(axis + 1))};
}

}  // namespace skiff
